modules = ['__init__.py', '__main__.py', '_arrays.py', '_core.pyi', 'py.typed', 'rig.py', 'task.py']
foreach name : modules
  python_package += import('fs').copyfile(name, install: true, install_dir: package_dir)
endforeach

extension_sources = []
foreach name : ['describing', 'judging', 'kinematics', 'module', 'solving', 'task']
  extension_sources += files(f'../extension/@name@.c')
endforeach
# On the stable ABI and without NumPy's headers, so that one build loads in any environment. It
# links the two public libraries, and so can reach nothing else.
python_package += shared_module('_core', extension_sources, name_prefix: '', name_suffix: 'abi3.so',
  c_args: '-DPy_LIMITED_API=0x030B0000', include_directories: scenarios_includes,
  dependencies: python_headers.partial_dependency(compile_args: true, includes: true).as_system(),
  link_with: [scenarios_static, public_static], link_args: '-Wl,--exclude-libs,ALL',
  gnu_symbol_visibility: 'hidden', install: true, install_dir: package_dir)
