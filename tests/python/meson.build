listed = {
  'test_task.py': {'needs': python_package},
}
