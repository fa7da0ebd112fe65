lane_sources += files('refill.c', 'restart.c', 'search.c')
plain_sources += files('seeds.c', 'single_search.c', 'start_table.c')
