modules = ['__init__.py', '__main__.py', '_arrays.py', '_core.pyi', 'py.typed', 'rig.py', 'task.py']
modules += ['_calling.py', '_declaring.py', '_host.py', '_serving.py', '_velocities.py',
  'options.py', 'plugin.py']
modules += ['_loading.py', '_parts.py', '_workers.py', 'answers.py', 'scenario.py', 'shapes.py']
modules += ['_columns.py', '_commands.py', 'runs.py']
foreach name : modules
  python_package += import('fs').copyfile(name, install: true, install_dir: package_dir)
endforeach

extension_sources = []
foreach name : ['describing', 'hosting', 'judging', 'kinematics', 'module', 'scenario', 'solving',
  'task']
  extension_sources += files(f'../extension/@name@.c')
endforeach

# NumPy brings a BLAS of its own, and crashes if another of that name is loaded first. These take
# the place of the library's members that would need one.
without_lapack = []
foreach variant, flags : has_lapack ? variants : {}
  without_lapack += static_library('without_lapack_' + variant, lapack_sources,
    c_args: flags + '-DWITHOUT_LAPACK', include_directories: includes,
    override_options: variant.startswith('portable') ? ['optimization=1'] : [],
    gnu_symbol_visibility: 'hidden')
endforeach

# On the stable ABI and without NumPy's headers, so that one build loads in any environment.
python_package += shared_module('_core', extension_sources, name_prefix: '', name_suffix: 'abi3.so',
  c_args: '-DPy_LIMITED_API=0x030B0000', include_directories: scenarios_includes,
  dependencies: python_headers.partial_dependency(compile_args: true, includes: true).as_system(),
  link_whole: without_lapack, link_with: [scenarios_static, solvers_lib],
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--as-needed'],
  gnu_symbol_visibility: 'hidden', install: true, install_dir: package_dir)
