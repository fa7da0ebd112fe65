# The scenario library, through its shared object and its public header alone.
executable('judge_scenario', '../../examples/judge_scenario.c', dependencies: scenarios_dep)
library_client = executable('client', 'client.c', kwargs: test_build, dependencies: scenarios_dep)

listed = {
  'test_calls.c': {'dependency': scenarios_dep},
  'test_verdicts.py': {'needs': [library_client], 'args': [library_client, scenarios_shared]},
}
