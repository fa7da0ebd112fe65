scenario_sources = []
scenario_deps = []
subdir('formats')
subdir('loader')
subdir('characters')
