harness_tests += {'pool': files('pool_test.c')}

faulty = shared_module('faulty', 'faulty.c', name_prefix: '', include_directories: includes)
foreach name : ['run', 'faults', 'shards']
  test(name, python, args: files(f'test_@name@.py'), env: test_env, depends: [ikbench, faulty],
    suite: 'cli', timeout: 300)
endforeach
