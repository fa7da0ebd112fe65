plain_sources += {'core': files('batch.c', 'blend.c', 'controls.c', 'defaults.c', 'error.c',
  'features.c', 'listing.c', 'options.c', 'pose.c', 'registry.c', 'rig.c', 'soften.c', 'solver.c',
  'suggest.c', 'task.c')}
