listed = {
  'test_outcomes.c': {},
  'test_kinematics.c': {},
  'test_solve_and_judge.py': {},
  'test_explain.py': {},
}
