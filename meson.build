project('ikbench', 'c', version: '0.1.0', meson_version: '>=1.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2',
    'b_pch=false', 'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')

# Contraction is off so that answers do not depend on what a compiler chooses to fuse.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', '-Wshadow', '-Wvla',
  '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wno-missing-field-initializers', language: 'c')
if cc.get_id() == 'clang'
  # UNROLLED is a wish, which an instrumented or unoptimised build need not grant.
  add_project_arguments('-Wno-pass-failed', language: 'c')
endif

# Includes name their file from the top of the tree, in the direction that .ci/layers.py checks.
includes = include_directories('.', 'solvers/include')

subdir('solvers')
if meson.is_subproject()
  subdir_done()
endif
if get_option('harness')
  add_languages('cpp', native: false)
  folders = {} # name: the sources of its static library
  harness_deps = []
  subdir('base')
  subdir('scenarios')
  subdir('bench')
  install_data('scripts/slurm', rename: 'ikbench-slurm', install_dir: get_option('bindir'),
    install_mode: 'rwxr-xr-x')
endif
cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
