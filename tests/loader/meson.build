foreach name : ['yaml', 'layers', 'rigs', 'controls', 'problems', 'labels']
  harness_tests += {'loader-' + name: files(name + '_test.c', 'fixtures.c')}
endforeach
