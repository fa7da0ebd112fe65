crosses_formats = zlib.found() and assimp.found()
kinds = ['GltfCharacters'] + (zlib.found() ? ['FbxCharacters'] : [])
listed = {
  'test_new_files.py': {},
  'test_characters.py': {'args': kinds + (crosses_formats ? ['OtherFormat'] : [])},
}
if crosses_formats
  listed += {'test_worked_example.py': {}, 'test_blender.py': {'suite': 'blender', 'timeout': 900}}
endif
