sources = files('affine.c', 'animation.c', 'asset.c', 'bvh.c', 'bvh_write.c', 'cells.c',
  'describe.c', 'fields.c', 'forest.c', 'glb_write.c', 'gltf.c', 'gltf_data.c', 'gltf_json.c', 'motion_write.c',
  'name_index.c', 'notices.c', 'playback.c', 'pose_table.c', 'skeleton.c', 'table_layout.c', 'table_reader.c',
  'target_table.c', 'urdf.c', 'urdf_xml.c', 'xml_mend.c', 'vrm.c')

# Only Assimp's headers are used here; assimp.c opens the library when a file needs it.
assimp = dependency('assimp', required: get_option('fbx').disable_auto_if(get_option('lean')))
if assimp.found()
  assimp_library = 'libassimp.so.' + assimp.version().split('.')[0]
  sources += files('assimp.c', 'fbx.c')
  harness_deps += [assimp.partial_dependency(includes: true, compile_args: true), dependency('dl')]
  configure_file(output: 'assimp_library.h', configuration: {'ASSIMP_LIBRARY': f'"@assimp_library@"'})
else
  sources += files('fbx_absent.c')
endif
folders += {'formats': sources}
harness_deps += [dependency('expat'), dependency('jansson', version: '>=2.13')]
