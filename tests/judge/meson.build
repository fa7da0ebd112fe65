mover = shared_module('mover', 'mover.c', name_prefix: '', include_directories: includes)

listed = {
  'test_outcomes.c': {},
  'test_kinematics.c': {},
  'test_solve_and_judge.py': {},
  'test_agreement.py': {'needs': [mover]},
  'test_explain.py': {},
}
