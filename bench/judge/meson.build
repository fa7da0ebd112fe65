bench_sources += files('curvature.c', 'descent.c', 'joints.c', 'judge.c', 'model.c',
  'normal_equations.c', 'posture.c')
