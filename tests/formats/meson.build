listed = {
  'test_tables.c': {},
  'test_motion.c': {},
  'test_urdf.py': {},
  'test_joint_tables.py': {},
  'test_bvh.py': {},
  'test_gltf.py': {},
  'test_public_rigs.py': {'args': zlib.found() ? ['fbx'] : []},
}
if zlib.found()
  listed += {'test_fbx.py': {}}
endif

subdir('fuzz')
