listed = {
  'test_recognition.c': {},
  'test_shape.c': {},
  'test_source_motion.c': {},
  'test_figures.c': {},
  'test_circling.c': {},
  'test_commands.py': {'args': zlib.found() ? ['fbx'] : []},
  'test_own_files.py': {},
}
