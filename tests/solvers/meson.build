fixtures = static_library('solver_fixtures', 'fixtures.c', include_directories: includes,
  dependencies: cmocka, override_options: ['optimization=1'])

lane_checks = []
foreach variant, flags : variants
  lane_checks += static_library('lane_checks_' + variant, 'lane_checks.c', c_args: flags,
    include_directories: includes, dependencies: [cmocka] + solver_deps,
    override_options: ['optimization=1'])
endforeach

# Per program: what it tests, further libraries, and linker flags.
solver_tests = {
  'rig': [solvers_dep, [], []],
  'lanes': [solvers_dep, lane_checks, []],
  'redundancy': [solvers_dep, [], []],
  'search': [solvers_dep, [], ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc']],
}
if get_option('harness')
  solver_tests += {'hard_cases': [harness_dep, [], []]}
endif
foreach name, parts : solver_tests
  program = executable('test_' + name, 'test_' + name + '.c', link_with: parts[1] + [fixtures],
    dependencies: [parts[0], cmocka], link_args: parts[2], override_options: ['optimization=1'])
  test('solvers-' + name, program, env: test_env, timeout: 300,
    suite: name == 'hard_cases' ? 'harness' : 'library')
endforeach

if get_option('harness')
  foreach name : ['real_arms', 'documented']
    test('solvers-' + name, find_program('/usr/bin/python3', 'python3'),
      args: files('test_' + name + '.py'), env: test_env, depends: ikbench, suite: 'cli',
      timeout: 300)
  endforeach
endif
