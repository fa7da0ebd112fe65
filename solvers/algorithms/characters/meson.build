foreach method : ['two-bone', 'limb', 'aim', 'pbik', 'composed']
  methods += method
  lane_sources += files(method.underscorify() + '.c')
endforeach
lane_sources += files('bodies.c', 'bones.c', 'bones_shape.c', 'chain.c', 'limb_set.c', 'trunk.c')
