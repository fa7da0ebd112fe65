lane_sources += {'search': files('collision_term.c', 'refill.c', 'restart.c', 'search.c')}
plain_sources += {'search': files('filter.c', 'filter_create.c', 'seeds.c', 'single_search.c',
  'solver_create.c', 'start_table.c')}
