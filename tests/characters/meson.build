foreach name : ['recognition', 'source_motion', 'figures', 'circling']
  harness_tests += {'characters-' + name.replace('_', '-'): files(name + '_test.c')}
endforeach

test('characters-commands', python, env: test_env,
  args: [files('commands_test.py')] + (assimp.found() ? ['fbx'] : []),
  depends: ikbench, suite: 'cli', timeout: 300)
