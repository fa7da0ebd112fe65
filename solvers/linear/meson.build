lane_sources += {'linear': files('damped.c', 'damped_dense.c', 'damped_structured.c', 'svd.c')}
lane_sources += {'linear': lane_sources['linear'] + files('box_qp.c')}
