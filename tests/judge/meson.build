mover = shared_module('mover', 'mover.c', name_prefix: '', include_directories: includes)

listed = {
  'test_outcomes.c': {},
  'test_extremes.c': {},
  'test_collisions.c': {},
  'test_tolerances.c': {},
  'test_reachability.c': {},
  'test_labels.py': {},
  'test_kinematics.c': {},
  'test_solve_and_judge.py': {},
  'test_agreement.py': {'needs': [mover]},
  'test_explain.py': {},
}
