scenario_sources += files('controls.c', 'document_read.c', 'document_write.c', 'envelope.c',
  'generators.c', 'goals.c', 'how.c', 'humanoid.c', 'joints.c', 'labels.c', 'layers.c', 'paths.c',
  'pivots.c', 'poser.c', 'problems.c', 'problems_hash.c', 'recipe.c', 'rigs.c', 'scenario.c',
  'setting.c', 'singular.c', 'suites.c', 'sway.c', 'tree.c')
scenario_deps += dependency('yaml-0.1')
