foreach method : ['ccd', 'fabrik', 'jt', 'dls', 'lm']
  methods += method
  lane_sources += files(method + '.c')
endforeach
lane_sources += files('fabrik_links.c')
subdir('characters')
subdir('arms')
