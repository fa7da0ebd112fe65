/* BLAS and LAPACK routines in this variant's precision, where the build has them. */
#ifndef IKBENCH_LINEAR_LAPACK_H
#define IKBENCH_LINEAR_LAPACK_H

#include "solvers/lanes/wide.h"

/* A plugin compiles the lane layer without our build's configuration, and so without LAPACK.
 * The Python package leaves it out too. */
#if __has_include("solvers/built.h") && !defined(WITHOUT_LAPACK)
#include "solvers/built.h"
#else
#define BUILT_LAPACK 0
#endif

#if BUILT_LAPACK
#include <cblas.h>
#include <lapacke.h>
#undef I

#define BLAS(name) BY_PRECISION(cblas_s##name, cblas_d##name)
/* The column-major _work forms neither allocate nor transpose. They report success on NaN. */
#define LAPACK(name) BY_PRECISION(LAPACKE_s##name##_work, LAPACKE_d##name##_work)
#endif

#endif
