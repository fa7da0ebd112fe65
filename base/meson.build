# The command of a custom_target that compiles files into the program; see embedded.h.
embed = [find_program('embed.sh'), '@OUTPUT@', '@INPUT@']

sources = files('csv.c', 'files.c', 'fresh_files.c', 'interrupts.c', 'list.c', 'memory.c',
  'numbers.c', 'or_exit.c', 'output_file.c', 'process.c', 'progress.c', 'sockets.c', 'text.c',
  'text_file.c', 'unicode.c', 'units.c', 'warnings.c')
folders += {'base': sources}
harness_deps += dependency('libutf8proc')
