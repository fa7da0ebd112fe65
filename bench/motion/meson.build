bench_sources += files('anatomy.c', 'baking.c', 'crowd.c', 'figures.c', 'joints.c',
  'replay.c', 'sketch.c')
