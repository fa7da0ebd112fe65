bench_sources += files('anatomy.c', 'figures.c', 'joints.c', 'replay.c', 'sketch.c')
