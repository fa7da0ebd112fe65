foreach name, suite : {'summary': 'cli', 'ranking': 'cli', 'figures': 'cli', 'compare': 'cli',
                       'browser': 'browser'}
  test(f'report_@name@', python, args: files(f'test_@name@.py'), env: test_env, depends: ikbench,
    suite: suite, timeout: 300)
endforeach
