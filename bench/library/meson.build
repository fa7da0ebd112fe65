# libikbench-scenarios. It calls libikbench for all that is public, and has its own hidden copy of
# the solver library's helpers for messages.
scenarios_includes = [includes, include_directories('include')]
scenarios_api = static_library('scenarios_api', 'judging.c', 'loading.c', 'problems.c',
  files('../../solvers/core/error.c', '../../solvers/core/suggest.c',
    '../../solvers/core/goal_check.c'),
  include_directories: scenarios_includes, gnu_symbol_visibility: 'hidden')
scenarios_layers = []
foreach name : ['judge', 'loader', 'characters', 'collisions', 'settings', 'formats',
    'distance', 'base']
  scenarios_layers += folder_libs[name]
endforeach

# As for libikbench.a: one member, linked beforehand, in which only the public symbols are global.
# It takes from the layers only what it calls.
scenarios_prelinked = custom_target(input: [scenarios_api] + scenarios_layers,
  output: 'prelinked.o',
  command: cc.cmd_array() + ['-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT0@',
    '-Wl,--no-whole-archive', '@INPUT@', '-o', '@OUTPUT@'])
scenarios_object = custom_target(input: scenarios_prelinked, output: 'ikbench-scenarios.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'])

scenarios_deps = [dependency('libutf8proc'), dependency('expat'), dependency('jansson'),
  dependency('yaml-0.1'), zlib, libpng, libm]
scenarios_static = static_library('ikbench-scenarios', scenarios_object,
  dependencies: scenarios_deps, pic: true, install: not in_wheel)
scenarios_shared = shared_library('ikbench-scenarios', scenarios_object, link_with: public_shared,
  dependencies: scenarios_deps, version: meson.project_version(), soversion: 0,
  install_rpath: '$ORIGIN', install: not in_wheel)
scenarios_dep = declare_dependency(link_with: [scenarios_shared, public_shared],
  include_directories: scenarios_includes, dependencies: libm)

if not in_wheel
  import('pkgconfig').generate(name: 'ikbench-scenarios',
    description: 'Rigs, scenarios and a judge for inverse kinematics', requires: 'ikbench',
    libraries: ['-L${libdir}', '-likbench-scenarios'],
    libraries_private: ['-lutf8proc', '-lexpat', '-ljansson', '-lyaml',
      libpng.found() ? '-lpng' : [], zlib.found() ? '-lz' : []])
  install_headers('include/ikbench/scenarios.h', subdir: 'ikbench')
endif
