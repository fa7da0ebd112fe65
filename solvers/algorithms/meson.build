foreach method : ['ccd', 'fabrik', 'jt', 'dls', 'lm']
  methods += method
  lane_sources += files('numerical' / method + '.c')
endforeach
lane_sources += files('numerical/fabrik_links.c')
subdir('characters')
subdir('arms')
