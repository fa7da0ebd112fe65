# Installed folders as seen from the program's, so that an installation can be moved.
to_prefix = ''
foreach part : get_option('bindir').split('/')
  to_prefix += '../'
endforeach
places = configuration_data()
places.set_quoted('INSTALLED_PLUGINS', to_prefix + get_option('libdir') + '/ikbench')
places.set_quoted('INSTALLED_HEADERS', to_prefix + get_option('includedir'))
configure_file(output: 'places.h', configuration: places)

# How a program in the build tree finds its headers. It is not installed.
configure_file(input: 'source-root.in', output: 'source-root',
  configuration: {'ROOT': meson.project_source_root()})

bench_sources += files('checker.c', 'contract.c', 'declaration.c', 'export.c', 'export_task.c',
  'export_urdf.c', 'fresh_files.c', 'plugins.c', 'scaffold.c', 'trials.c')
bench_sources += custom_target(output: 'plugin_templates.c', command: embed,
  input: files('templates/entry.c.in', 'templates/lanes.c.in', 'templates/lanes.mk.in',
    'templates/plain.c.in', 'templates/plain.mk.in'))
