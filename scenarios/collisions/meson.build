folders += {'collisions': files('curobo_rig.c', 'curobo_scene.c', 'furniture.c', 'moveit_scene.c',
  'moveit_values.c', 'requests.c', 'robot_shapes.c', 'shapes.c', 'sphere_file.c', 'surroundings.c')}
