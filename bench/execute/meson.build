# Installed folders as seen from the program's, so that an installation can be moved.
to_prefix = ''
foreach part : get_option('bindir').split('/')
  to_prefix += '../'
endforeach
places = configuration_data()
places.set_quoted('INSTALLED_PLUGINS', in_wheel ? '../peers' : to_prefix + peers_dir)
places.set_quoted('INSTALLED_HEADERS',
  in_wheel ? '../include' : to_prefix + get_option('includedir'))
places.set_quoted('INSTALLED_PACKAGE', in_wheel ? '..' : to_prefix + package_dir)
built_python = has_python ? interpreter.full_path() : ''
# A wheel's command names its own interpreter, and the one that built it may be gone.
places.set_quoted('BUILT_PYTHON', in_wheel ? 'python3' : built_python)
configure_file(output: 'places.h', configuration: places)

sources = files('clip_batch.c', 'cores.c', 'declaration.c', 'executor.c', 'judge_pool.c',
  'labels.c', 'plugins.c', 'pool.c', 'problem_iterator.c', 'split.c', 'unseen.c', 'variant.c')
sources += files('python/host.c', 'python/loading.c', 'python/methods.c', 'python/task_message.c')
sources += files('list_batch.c', 'list_judges.c')
folders += {'execute': sources}
harness_deps += [dependency('openmp', language: 'c'), dependency('dl'), dependency('threads')]
