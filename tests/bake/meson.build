listed = {
  'test_conversions.py': {},
  'test_whole_clips.py': {},
  'test_gltf_characters.py': {},
  'test_blender.py': {'suite': 'blender', 'timeout': 900},
}
if zlib.found()
  listed += {'test_fbx_characters.py': {'args': assimp.found() ? [] : ['OwnFormat']}}
endif
