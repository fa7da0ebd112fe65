methods = ['auto']
lane_sources += {'algorithms': files('auto.c', 'auto_clear.c', 'auto_stages.c', 'last_resort.c')}
subdir('numerical')
subdir('characters')
subdir('arms')
subdir('paths')

# The order of `ikbench list solvers`. Solvers that are not named here follow.
listed_methods = ['ccd', 'fabrik', 'jt', 'dls', 'lm', 'two-bone', 'limb', 'aim', 'pbik', 'composed',
  'pinv', 'svd-dls', 'sdls', 'halley', 'auto']
foreach method : methods
  listed_methods += method in listed_methods ? [] : method
endforeach
