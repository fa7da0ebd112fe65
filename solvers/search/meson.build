lane_sources += {'search': files('refill.c', 'restart.c', 'search.c')}
plain_sources += {'search': files('filter.c', 'seeds.c', 'single_search.c', 'solver_create.c',
  'start_table.c')}
