loader_fixtures = static_library('loader_fixtures', 'fixtures.c', kwargs: test_build,
  dependencies: cmocka)

listed = {
  'test_yaml.c': {'link': loader_fixtures},
  'test_layers.c': {'link': loader_fixtures},
  'test_rigs.c': {'link': loader_fixtures},
  'test_generated_scenes.c': {'link': loader_fixtures},
  'test_controls.c': {'link': loader_fixtures},
  'test_problems.c': {'link': loader_fixtures},
  'test_free_poses.c': {'link': loader_fixtures},
  'test_labels.c': {'link': loader_fixtures},
}
