sources = files('binding.c', 'bone_names.c', 'capsules.c', 'clip_instance.c', 'clip_player.c', 'describe.c', 'footing.c',
  'gait.c', 'humanoid.c', 'limb_names.c', 'shape.c', 'standing.c',
  'motion_generator.c', 'moves.c', 'options.c', 'pose_editor.c', 'poses.c', 'recording.c', 'roles.c', 'scene.c',
  'spaces.c', 'terrain.c')
sources += files('donor.c', 'landscape.c', 'retarget.c', 'scene_terrain.c', 'stepping.c',
  't_pose.c', 'target_track.c')
sources += files('creature.c', 'foot_lock.c', 'foot_track.c', 'footholds.c', 'legs.c',
  'scene_feet.c', 'walk_cycle.c')
folders += {'characters': sources}
