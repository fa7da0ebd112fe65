sources = files('affine.c', 'animation.c', 'asset.c', 'bvh.c', 'cells.c',
  'describe.c', 'fields.c', 'forest.c', 'gltf.c', 'gltf_data.c', 'gltf_json.c',
  'name_index.c', 'notices.c', 'playback.c', 'pose_table.c', 'skeleton.c', 'table_layout.c', 'table_reader.c',
  'target_table.c', 'urdf.c', 'urdf_xml.c', 'xml.c', 'xml_mend.c', 'vrm.c')
sources += files('srdf.c', 'urdf_shapes.c')
sources += files('mjcf/attributes.c', 'mjcf/bodies.c', 'mjcf/builder.c', 'mjcf/contacts.c',
  'mjcf/couplings.c', 'mjcf/geoms.c', 'mjcf/joints.c', 'mjcf/model.c', 'mjcf/placement.c',
  'mjcf/read.c', 'mjcf/tree.c')
sources += files('writers/bvh.c', 'writers/glb.c', 'writers/glb_new.c', 'writers/glb_rewrite.c',
  'writers/motion.c', 'companions.c')

zlib = dependency('zlib', required: get_option('fbx').disable_auto_if(get_option('lean')))
if zlib.found()
  sources += files('fbx/binary.c', 'fbx/curve.c', 'fbx/curve_read.c', 'fbx/objects.c', 'fbx/play.c',
    'fbx/read.c', 'fbx/stacks.c', 'fbx/text.c', 'fbx/tree.c', 'fbx/euler.c',
    'fbx/skins.c')
  sources += files('writers/fbx_clip.c', 'writers/fbx_meshes.c', 'writers/fbx_new.c',
    'writers/fbx_records.c', 'writers/fbx_rewrite.c')
else
  sources += files('fbx/absent.c')
endif

wants_meshes = get_option('meshes').disable_auto_if(get_option('lean'))
# Only Assimp's headers are used here. The library is loaded when a mesh is read.
assimp = dependency('assimp', required: wants_meshes, include_type: 'system')
if assimp.found()
  configure_file(output: 'assimp_library.h',
    configuration: {'ASSIMP_LIBRARY': '"libassimp.so.@0@"'.format(assimp.version().split('.')[0])})
  harness_deps += assimp.partial_dependency(compile_args: true, includes: true)
endif
sources += assimp.found() ? files('figure_read.c', 'figure_materials.c') : files('figure_absent.c')
sources += files(assimp.found() ? 'mesh.c' : 'mesh_absent.c')
libpng = cc.find_library('png', has_headers: 'png.h', required: wants_meshes)
sources += files('height_map.c', libpng.found() ? 'png.c' : 'png_absent.c')
harness_deps += libpng

folders += {'formats': sources}
harness_deps += [dependency('expat'), dependency('jansson', version: '>=2.13'), zlib]
