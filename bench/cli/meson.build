# Each command is a file that defines NAME_command, in the order of the overview.
commands = ['run', 'report', 'compare', 'explain', 'solve', 'judge', 'export', 'fk', 'inspect',
  'list', 'budget', 'bake', 'tune', 'micro', 'merge', 'new_solver', 'check', 'worker', 'manual']

cli_sources = files('arguments.c', 'main.c', 'shared_flags.c')
command_list = []
foreach name : commands
  if fs.exists(name + '.c')
    cli_sources += files(name + '.c')
    command_list += f'X(@name@)'
  endif
endforeach
configure_file(output: 'commands.h', configuration: {'COMMANDS(X)': ' '.join(command_list)})

# Plugins call the program's own copy of the public functions.
ikbench = executable('ikbench', cli_sources, dependencies: harness_dep, export_dynamic: true,
  gnu_symbol_visibility: 'hidden', install: true)
