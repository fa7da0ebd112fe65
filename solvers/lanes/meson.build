# The lane layer needs only the public library, so that a plugin can compile its own copy:
# `lane_layer` once per variant, and `lane_layer_support` once.
lane_layer = files('damped.c', 'damped_dense.c', 'damped_structured.c', 'jacobian.c', 'model.c',
  'poles.c', 'refill.c', 'restart.c', 'search.c', 'swivel.c', 'wave.c')
lane_layer_support = files('../kinematics/seeds.c', '../kinematics/start_table.c',
  '../support/error.c')
lane_sources += lane_layer
plain_sources += lane_layer_support
