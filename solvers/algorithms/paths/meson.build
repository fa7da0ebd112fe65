methods += ['qp', 'whole-path']
lane_sources += {'paths': files('candidates.c', 'lattice.c', 'qp.c', 'whole_path.c')}
