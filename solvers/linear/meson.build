lane_sources += files('damped.c', 'damped_dense.c', 'damped_structured.c', 'svd.c')
