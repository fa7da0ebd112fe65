lane_sources += files('jacobian.c', 'model.c', 'poles.c', 'swivel.c', 'wave.c')
