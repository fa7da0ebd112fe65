no_answers = shared_module('no_answers', 'no_answers.c', name_prefix: '',
  include_directories: includes)
# test_abi.py compiles this itself; here it meets the project's warnings.
shared_module('plugin_interface', 'plugin_interface.c', include_directories: includes)

listed = {
  'test_problems.py': {'needs': [no_answers], 'repeats': true},
  'test_abi.py': {'suite': 'install'},
  'test_programs.py': {'suite': 'install'},
}
