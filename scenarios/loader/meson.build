sources = files('clip_memory.c', 'clips.c', 'controls.c', 'generators.c', 'goals.c',
  'humanoid.c', 'joint_path.c', 'joints.c', 'labels.c', 'layers.c', 'pivots.c', 'poles.c',
  'pose_sampler.c', 'problem_config.c',
  'problems.c', 'problems_hash.c', 'reach_bound.c', 'rigs.c', 'run_options.c', 'scenario.c',
  'singular.c', 'suites.c', 'task_facts.c')
sources += files('witnesses.c')
sources += [builtin_rigs, builtin_suites]
folders += {'loader': sources}
