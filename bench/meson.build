foreach folder : ['judge', 'execute', 'playback', 'store', 'report', 'run', 'tools']
  subdir(folder)
endforeach

folder_libs = {}
foreach name, sources : folders
  folder_libs += {name: static_library(name, sources, include_directories: includes,
    dependencies: harness_deps + solver_deps, gnu_symbol_visibility: 'hidden')}
endforeach
harness_libs = []
foreach name, library : folder_libs
  harness_libs = [library] + harness_libs
endforeach
# Everything but the command line, for the program and the tests.
harness_dep = declare_dependency(link_with: harness_libs,
  dependencies: [solvers_dep] + harness_deps)

subdir('library')
subdir('cli')
subdir('peers')

peer_targets = []
foreach name, plugin : peer_plugins
  peer_targets += plugin
endforeach
# What a run needs, without the tests.
program_targets = [ikbench, peer_targets]
