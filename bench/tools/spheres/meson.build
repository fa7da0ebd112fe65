sources += files('draw.c', 'false_contacts.c', 'fit.c', 'measure.c', 'mesh_paths.c',
  'never_touch.c', 'save.c', 'shape_triangles.c', 'spheres.c', 'surface.c')

# Only Assimp's headers are used here. The library is loaded when a mesh is read.
assimp = dependency('assimp', required: get_option('meshes').disable_auto_if(get_option('lean')),
  include_type: 'system')
if assimp.found()
  configure_file(output: 'assimp_library.h',
    configuration: {'ASSIMP_LIBRARY': '"libassimp.so.@0@"'.format(assimp.version().split('.')[0])})
  harness_deps += assimp.partial_dependency(compile_args: true, includes: true)
endif
sources += files(assimp.found() ? 'assimp.c' : 'assimp_absent.c')
