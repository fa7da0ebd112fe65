builtin_rigs = custom_target(output: 'builtin_rigs.c', command: embed,
  input: files('biped.yaml', 'leg.yaml', 'offset-wrist-arm.yaml', 'panda.yaml',
    'ur5.yaml', 'wrist-arm.yaml'))
