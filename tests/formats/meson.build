harness_tests += {'formats-tables': files('tables_test.c'), 'formats-motion': files('motion_test.c')}

foreach name : ['urdf', 'joint_tables', 'bvh', 'gltf', 'public_rigs'] + (assimp.found() ? ['fbx'] : [])
  test('formats-' + name.replace('_', '-'), python, args: files(name + '_test.py'), env: test_env,
    depends: ikbench, suite: 'cli', timeout: 300)
endforeach

subdir('fuzz')
