flawed = shared_module('flawed', 'flawed.c', name_prefix: '', include_directories: includes,
  dependencies: libm, override_options: ['b_lundef=false'])

listed = {
  'test_restarts.c': {},
  'test_loading_and_check.py': {'needs': [flawed]},
  'test_new_solver.py': {},
  'test_export.py': {},
  'test_tutorial.py': {'needs': has_python ? python_package : [],
    'args': has_python ? [] : ['Tutorial'], 'repeats': true},
}
peer_cases = []
foreach name, cases : {'kdl': 'KdlTest', 'pinocchio': 'PinocchioTest', 'textbook': 'TextbookTest'}
  peer_cases += name in peer_plugins ? [cases] : []
endforeach
if peer_cases.length() > 0
  listed += {'test_peers.py': {'needs': peer_targets, 'args': peer_cases}}
endif
