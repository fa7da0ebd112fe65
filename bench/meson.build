bench_sources = []
bench_deps = [dependency('sqlite3'), dependency('openmp', language: 'c'), dependency('dl')]
foreach part : ['judge', 'motion', 'store', 'plugins', 'run', 'report', 'tune', 'micro']
  subdir(part)
endforeach

harness_lib = static_library('harness', scenario_sources, bench_sources,
  include_directories: includes, dependencies: scenario_deps + bench_deps + solver_deps,
  gnu_symbol_visibility: 'hidden')
# Everything but the command line, for the program and the tests.
harness_dep = declare_dependency(link_with: harness_lib,
  dependencies: [solvers_dep] + scenario_deps + bench_deps)

subdir('cli')
subdir('peers')

peer_targets = []
foreach name, plugin : peer_plugins
  peer_targets += plugin
endforeach
# What a run needs, without the tests.
alias_target('program', ikbench, peer_targets)
