harness_tests += {'judge-outcomes': files('outcomes.c'), 'judge-kinematics': files('kinematics.c')}
foreach name : ['solve_and_judge', 'explain']
  test(name, python, args: files(f'test_@name@.py'), env: test_env, depends: ikbench, suite: 'cli',
    timeout: 300)
endforeach
