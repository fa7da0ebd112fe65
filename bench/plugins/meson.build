bench_sources += files('plugins.c')
