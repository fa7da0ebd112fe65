harness_tests += {'restarts': files('restarts.c')}

flawed = shared_module('flawed', 'flawed.c', name_prefix: '', include_directories: includes,
  dependencies: libm, override_options: ['b_lundef=false'])
foreach name, needs : {'loading_and_check': [flawed], 'new_solver': [], 'export': [],
                       'tutorial': []}
  test(name, python, args: files(f'test_@name@.py'), env: test_env, depends: [ikbench] + needs,
    suite: 'cli', timeout: 300)
endforeach
peer_tests = {'kdl': 'KdlTest', 'pinocchio': 'PinocchioTest', 'textbook': 'TextbookTest'}
foreach name, plugin : peer_plugins
  test('peer-' + name, python, args: [files('test_peers.py'), peer_tests[name]], env: test_env,
    depends: [ikbench, plugin], suite: 'cli', timeout: 300)
endforeach
