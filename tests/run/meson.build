faulty = shared_module('faulty', 'faulty.c', name_prefix: '', include_directories: includes)

listed = {
  'test_pool.c': {},
  'test_formats.py': {},
  'test_run.py': {'needs': [faulty]},
  'test_faults.py': {'needs': [faulty]},
  'test_shards.py': {'needs': [faulty]},
}
