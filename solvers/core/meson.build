plain_sources += files('batch.c', 'blend.c', 'controls.c', 'error.c', 'options.c', 'pose.c',
  'registry.c', 'rig.c', 'soften.c', 'solver.c', 'suggest.c', 'task.c')
