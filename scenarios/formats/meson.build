scenario_sources += files('collections.c', 'numbers.c', 'text.c')
scenario_sources += files('cells.c', 'csv.c', 'fields.c', 'pose_table.c', 'sheet.c',
  'sheet_layout.c', 'target_table.c')
scenario_sources += files('affine.c', 'animation.c', 'asset.c', 'bvh.c', 'gltf.c', 'gltf_data.c',
  'playback.c', 'skeleton.c', 'urdf.c', 'urdf_xml.c')
scenario_sources += files('bvh_write.c', 'glb_write.c', 'motion_write.c')
scenario_deps += [dependency('expat'), dependency('jansson', version: '>=2.13')]
scenario_sources += files('fbx_absent.c')
