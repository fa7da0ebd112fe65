listed = {
  'test_tables.c': {},
  'test_motion.c': {'args': zlib.found() ? ['fbx'] : []},
  'test_urdf.py': {},
  'test_joint_tables.py': {},
  'test_bvh.py': {},
  'test_gltf.py': {},
  'test_public_rigs.py': {'args': zlib.found() ? ['fbx'] : []},
}
if zlib.found()
  listed += {'test_fbx.py': {}}
endif

list_geometry = executable('list_geometry', 'list_geometry.c', dependencies: harness_dep,
  kwargs: test_build)
listed += {'test_mjcf.py': {'args': [list_geometry]}, 'test_dh.py': {}}

# MuJoCo is the reference for MJCF. scripts/setup puts it in a prefix of its own.
foreach prefix : get_option('cmake_prefix_path')
  if import('fs').exists(prefix / 'include/mujoco/mujoco.h')
    mujoco_reference = executable('mujoco_reference', 'mujoco_reference.c',
      include_directories: include_directories(prefix / 'include', is_system: true),
      dependencies: cc.find_library('mujoco', dirs: prefix / 'lib'), build_rpath: prefix / 'lib',
      link_args: '-Wl,--allow-shlib-undefined', override_options: ['b_sanitize=none'])
    listed += {'test_mujoco.py': {'args': [mujoco_reference, list_geometry]}}
  endif
endforeach

subdir('fuzz')
