bench_sources += files('anatomy.c', 'baking.c', 'crowd.c', 'figures.c', 'joints.c', 'lineup.c',
  'replay.c', 'sketch.c')
