foreach method : ['pinv', 'svd-dls', 'sdls', 'halley', 'auto']
  methods += method
  lane_sources += files('..' / method.underscorify() + '.c')
endforeach
lane_sources += files('../../lanes/svd.c')
