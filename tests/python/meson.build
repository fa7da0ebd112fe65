listed = {
  'test_plugins.py': {'needs': python_package},
  'test_plugin_faults.py': {'needs': python_package},
  'test_plugin_figures.py': {'needs': python_package},
  'test_wheel.py': {'suite': 'install', 'timeout': 1800},
  'test_runs.py': {'needs': python_package + [faulty]},
  'test_task.py': {'needs': python_package},
  'test_scenarios.py': {'needs': python_package},
}
if 'pink' in peer_plugins
  listed += {'test_pink.py': {'suite': 'pink', 'needs': [python_package, peer_plugins['pink']]}}
endif
