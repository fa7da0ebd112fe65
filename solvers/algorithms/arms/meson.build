foreach method : ['pinv', 'svd-dls', 'sdls', 'halley', 'auto']
  methods += method
  lane_sources += files((method == 'auto' ? '..' : '../numerical') / method.underscorify() + '.c')
endforeach

methods += ['analytic-3r', 'analytic-6r', 'analytic-7r']
lane_sources += files('analytic.c', 'analytic_7r.c', 'branches.c', 'circles.c', 'families.c')
plain_sources += files('arm.c')
