sources = files('fabrik_links.c')
foreach method : ['ccd', 'fabrik', 'jt', 'dls', 'lm', 'pinv', 'svd-dls', 'sdls', 'halley']
  methods += method
  sources += files(method.underscorify() + '.c')
endforeach
lane_sources += {'numerical': sources}
