# Each area lists its cmocka programs in `library_tests` (the solver library alone, so that they
# also run when cross-built) or in `harness_tests`, as name: sources. Scripts call test() directly.
library_tests = {}
harness_tests = {}
test_env = environment({'IKBENCH_SOURCE': meson.project_source_root(),
  'IKBENCH_BUILD': meson.project_build_root(), 'OPENBLAS_NUM_THREADS': '1',
  'PYTHONPATH': meson.current_source_dir(), 'PYTHONDONTWRITEBYTECODE': '1'})

foreach area : ['solvers', 'limbs', 'arms']
  subdir(area)
endforeach
if get_option('harness')
  test_env.set('IKBENCH', ikbench.full_path())
  # Debian's interpreter is the one that sees Debian's NumPy and SciPy.
  python = find_program('/usr/bin/python3', 'python3')
  foreach area : ['formats', 'loader', 'judge', 'run', 'report', 'characters', 'plugins', 'tune',
                  'install']
    subdir(area)
  endforeach
endif

foreach name, sources : library_tests + harness_tests
  under_test = name in library_tests ? solvers_dep : harness_dep
  program = executable(name.underscorify(), sources, dependencies: [under_test, cmocka],
    override_options: ['optimization=1'])
  test(name, program, env: test_env, timeout: 300,
    suite: name in library_tests ? 'library' : 'harness')
endforeach
