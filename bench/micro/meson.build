bench_sources += files('micro.c')

# Without automatic vectorisation, so that the scalar build's peak is that of one lane.
micro_kernels = []
foreach variant, flags : variants
  micro_kernels += static_library('kernels_' + variant, 'kernels.c', include_directories: includes,
    c_args: flags + ['-fno-tree-vectorize', '-fno-tree-slp-vectorize'], dependencies: solver_deps,
    gnu_symbol_visibility: 'hidden')
endforeach
bench_deps += declare_dependency(link_with: micro_kernels)
