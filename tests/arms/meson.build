arm_fixtures = static_library('arm_fixtures', 'arms.c', include_directories: includes,
  dependencies: cmocka, override_options: ['optimization=1'])

arm_tests = {'closed_forms': solvers_dep, 'singular': solvers_dep, 'steps': solvers_dep,
  'auto': solvers_dep}
if get_option('harness')
  arm_tests += {'robots': harness_dep}
endif
foreach name, under_test : arm_tests
  program = executable('test_' + name, 'test_' + name + '.c', link_with: [arm_fixtures, fixtures],
    dependencies: [under_test, cmocka], override_options: ['optimization=1'])
  test('arms-' + name, program, env: test_env, timeout: 300,
    suite: name == 'robots' ? 'harness' : 'library')
endforeach
