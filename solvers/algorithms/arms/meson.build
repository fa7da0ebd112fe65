foreach method : ['auto']
  methods += method
  lane_sources += files('..' / method.underscorify() + '.c')
endforeach
