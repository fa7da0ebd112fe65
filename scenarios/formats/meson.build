sources = files('affine.c', 'animation.c', 'asset.c', 'bvh.c', 'bvh_write.c', 'cells.c',
  'describe.c', 'fields.c', 'forest.c', 'glb_write.c', 'gltf.c', 'gltf_data.c', 'gltf_json.c', 'motion_write.c',
  'name_index.c', 'notices.c', 'playback.c', 'pose_table.c', 'skeleton.c', 'table_layout.c', 'table_reader.c',
  'target_table.c', 'urdf.c', 'urdf_xml.c', 'xml.c', 'xml_mend.c', 'vrm.c')
sources += files('srdf.c', 'urdf_shapes.c')
sources += files('mjcf/attributes.c', 'mjcf/bodies.c', 'mjcf/builder.c', 'mjcf/contacts.c',
  'mjcf/couplings.c', 'mjcf/geoms.c', 'mjcf/joints.c', 'mjcf/model.c', 'mjcf/placement.c',
  'mjcf/read.c', 'mjcf/tree.c')

zlib = dependency('zlib', required: get_option('fbx').disable_auto_if(get_option('lean')))
if zlib.found()
  sources += files('fbx/binary.c', 'fbx/curve.c', 'fbx/curve_read.c', 'fbx/objects.c', 'fbx/play.c',
    'fbx/read.c', 'fbx/stacks.c', 'fbx/text.c', 'fbx/tree.c')
else
  sources += files('fbx/absent.c')
endif
folders += {'formats': sources}
harness_deps += [dependency('expat'), dependency('jansson', version: '>=2.13'), zlib]
