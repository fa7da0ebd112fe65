listed = {
  'test_robots.py': {},
  'test_scenes.py': {},
  'test_benchmarks.py': {},
  'test_spheres.py': {'args': assimp.found() ? ['Shapes', 'Meshes'] : ['Shapes']},
}
