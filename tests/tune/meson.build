tune_env = test_env
tune_env.append('PYTHONPATH', meson.project_source_root() / 'tests/run')

bowl = shared_module('bowl', 'bowl.c', name_prefix: '', include_directories: includes)
foreach name, suite : {'sweeps': 'cli', 'tune': 'cli', 'slurm': 'slurm'}
  test(name, python, args: files(f'test_@name@.py'), env: tune_env,
    depends: [ikbench, faulty, bowl], suite: suite, timeout: 300)
endforeach
