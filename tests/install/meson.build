test('manual', python, args: files('test_manual.py'), env: test_env, depends: ikbench, suite: 'cli',
  timeout: 300)

foreach name : ['installed', 'packages']
  test(name, python, args: files(f'test_@name@.py'), env: test_env, suite: 'install', timeout: 1800)
endforeach

if host_machine.cpu_family() == 'x86_64' and 'avx2_f32' in variants and 'sse2_f32' in variants
  test('nehalem', python, args: files('test_nehalem.py'), env: test_env, depends: ikbench,
    suite: 'emulated', timeout: 300)
endif

if get_option('lean')
  test('lean', python, args: files('test_lean.py'), env: test_env, depends: ikbench, suite: 'lean',
    timeout: 300)
endif

executable('solve_batch', '../../examples/solve_batch.c', dependencies: ikbench_dep)
