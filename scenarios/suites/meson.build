suites = files('default.yaml', 'robots.yaml', 'haviland-corke.yaml', 'scaling.yaml')
if fs.exists('characters.yaml')
  suites += files('characters.yaml')
endif
scenario_sources += custom_target(output: 'builtin_suites.c', input: suites, command: embed)
