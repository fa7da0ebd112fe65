bench_sources += files('cores.c', 'pool.c', 'process.c', 'stopwatch.cc')
bench_deps += [dependency('benchmark'), dependency('jansson'), dependency('threads')]
