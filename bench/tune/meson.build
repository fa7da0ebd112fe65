bench_sources += files('account.c', 'hardware.c', 'preset.c', 'search.c', 'space.c', 'testbed.c',
  'trial.c', 'tune.c')
