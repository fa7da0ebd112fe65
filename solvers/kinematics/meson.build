lane_sources += {'kinematics': files('goal_errors.c', 'jacobian.c', 'model.c', 'poles.c',
  'swivel.c', 'wave.c')}
plain_sources += {'kinematics': files('link_jacobian.c')}
