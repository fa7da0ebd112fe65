bench_sources += files('process.c')
