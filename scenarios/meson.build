# The command of a custom_target that compiles files into the program; see embedded.h.
embed = [find_program('embed.sh'), '@OUTPUT@', '@INPUT@']

scenario_sources = []
scenario_deps = []
subdir('formats')
subdir('loader')
subdir('characters')
subdir('rigs')
subdir('suites')
