bench_sources += []
