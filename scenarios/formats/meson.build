scenario_sources += files('collections.c', 'numbers.c', 'text.c')
scenario_sources += files('cells.c', 'csv.c', 'fields.c', 'pose_table.c', 'sheet.c',
  'sheet_layout.c', 'target_table.c')
scenario_sources += files('affine.c', 'animation.c', 'asset.c', 'bvh.c', 'gltf.c', 'gltf_data.c',
  'playback.c', 'skeleton.c', 'urdf.c', 'urdf_xml.c')
scenario_sources += files('bvh_write.c', 'glb_write.c', 'describe.c', 'motion_write.c')
scenario_deps += [dependency('expat'), dependency('jansson', version: '>=2.13')]

# Only Assimp's headers are used here; assimp.c opens the library when a file needs it.
assimp = dependency('assimp', required: get_option('fbx').disable_auto_if(get_option('lean')))
if assimp.found()
  assimp_library = 'libassimp.so.' + assimp.version().split('.')[0]
  scenario_sources += files('assimp.c', 'fbx.c')
  scenario_deps += [assimp.partial_dependency(includes: true, compile_args: true), dependency('dl')]
  configure_file(output: 'assimp_library.h', configuration: {'ASSIMP_LIBRARY': f'"@assimp_library@"'})
else
  scenario_sources += files('fbx_absent.c')
endif
