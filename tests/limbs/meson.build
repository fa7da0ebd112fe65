figures = static_library('limb_figures', 'figures.c', include_directories: includes,
  dependencies: cmocka, override_options: ['optimization=1'])

foreach name : ['two_bone', 'limb', 'aim', 'full_body', 'controls', 'batches']
  program = executable('test_' + name, 'test_' + name + '.c', link_with: [figures, fixtures],
    dependencies: [solvers_dep, cmocka], override_options: ['optimization=1'])
  test('limbs-' + name, program, env: test_env, timeout: 300, suite: 'library')
endforeach
