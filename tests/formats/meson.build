foreach name : ['public_rigs']
  test('formats-' + name.replace('_', '-'), python, args: files(name + '_test.py'), env: test_env,
    depends: ikbench, suite: 'cli', timeout: 300)
endforeach
