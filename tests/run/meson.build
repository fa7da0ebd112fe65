faulty = shared_module('faulty', 'faulty.c', name_prefix: '', include_directories: includes)
memo = shared_module('memo', 'memo.c', name_prefix: '', include_directories: includes)

listed = {
  'test_pool.c': {},
  'test_labels.py': {},
  'test_collisions.py': {},
  'test_excerpts.py': {},
  'test_formats.py': {},
  'test_run.py': {'needs': [faulty]},
  'test_lists.py': {'needs': [faulty]},
  'test_faults.py': {'needs': [faulty]},
  'test_recovery.py': {'needs': [faulty]},
  'test_fairness.py': {'needs': [faulty, memo]},
  'test_against.py': {},
  'test_replacing.py': {},
  'test_shards.py': {'needs': [faulty]},
}
