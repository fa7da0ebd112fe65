sources = files('lineup.c', 'bake/baking.c', 'budget/crowd.c', 'check/checker.c',
  'check/contract.c', 'check/trials.c', 'explain/explain.c', 'explain/picture.c', 'explain/rerun.c',
  'export/export.c', 'export/export_task.c', 'export/export_urdf.c', 'micro/micro.c',
  'scaffold/scaffold.c', 'tune/account.c', 'tune/hardware.c', 'tune/preset.c', 'tune/search.c',
  'tune/space.c', 'tune/testbed.c', 'tune/trial.c', 'tune/tune.c')
sources += custom_target(output: 'plugin_templates.c', command: embed,
  input: files('scaffold/templates/entry.c.in', 'scaffold/templates/lanes.c.in',
    'scaffold/templates/lanes.mk.in', 'scaffold/templates/plain.c.in',
    'scaffold/templates/plain.mk.in'))
folders += {'tools': sources}

# How a program in the build tree finds its headers. It is not installed.
configure_file(input: 'scaffold/source-root.in', output: 'source-root',
  configuration: {'ROOT': meson.project_source_root()})

# Without automatic vectorisation, so that the scalar build's peak is that of one lane.
micro_kernels = []
foreach variant, flags : variants
  micro_kernels += static_library('kernels_' + variant, 'micro/kernels.c',
    include_directories: includes,
    c_args: flags + ['-fno-tree-vectorize', '-fno-tree-slp-vectorize'], dependencies: solver_deps,
    gnu_symbol_visibility: 'hidden')
endforeach
harness_deps += declare_dependency(link_with: micro_kernels)
