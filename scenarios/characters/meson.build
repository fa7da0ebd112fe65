scenario_sources += files('actor.c', 'binding.c', 'bone_names.c', 'footing.c', 'gait.c',
  'humanoid.c', 'moves.c', 'poses.c', 'puppet.c', 'recording.c', 'roles.c', 'scene.c', 'script.c',
  'spaces.c', 'take.c', 'terrain.c', 'tracking.c')
