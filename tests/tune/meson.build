bowl = shared_module('bowl', 'bowl.c', name_prefix: '', include_directories: includes)

listed = {
  'test_sweeps.py': {'needs': [faulty, bowl]},
  'test_tune.py': {'needs': [faulty, bowl]},
  'test_slurm.py': {'needs': [faulty, bowl], 'suite': 'slurm'},
}
