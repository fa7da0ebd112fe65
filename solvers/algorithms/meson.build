foreach method : ['jt', 'dls', 'lm']
  methods += method
  lane_sources += files(method + '.c')
endforeach
subdir('characters')
subdir('arms')
