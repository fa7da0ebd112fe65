sources += files('draw.c', 'false_contacts.c', 'fit.c', 'measure.c', 'mesh_paths.c',
  'never_touch.c', 'save.c', 'shape_triangles.c', 'spheres.c', 'surface.c')
