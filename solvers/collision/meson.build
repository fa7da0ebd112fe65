lane_sources += {'collision': files('collider.c', 'contact.c', 'hierarchy.c', 'lane_checker.c',
  'obstacle.c')}
plain_sources += {'collision': files('solids.c')}
