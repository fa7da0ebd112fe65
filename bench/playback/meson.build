folders += {'playback': files('excerpt.c', 'figure.c', 'ground.c', 'kept.c', 'packing.c')}
