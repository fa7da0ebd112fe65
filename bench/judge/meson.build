bench_sources += files('answer_sheet.c', 'curvature.c', 'descent.c', 'joints.c', 'judge.c', 'model.c',
  'normal_equations.c', 'posture.c', 'walk.c',
  'explain/explain.c', 'explain/picture.c', 'explain/rerun.c')
