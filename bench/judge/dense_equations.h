/* The normal equations as one matrix, for a task whose relative goals tie branches together. */
#ifndef IKBENCH_JUDGE_DENSE_EQUATIONS_H
#define IKBENCH_JUDGE_DENSE_EQUATIONS_H

#include "bench/judge/posture.h"

/* A step takes the cube of this. */
enum { DENSE_FREEDOM_LIMIT = 1000 };

typedef struct dense_equations dense_equations;

/* NULL when memory runs out, which the arena notes. */
dense_equations *dense_equations_create(const model *of, arena *memory);

/* As equations_factor() and equations_solve(). */
void dense_equations_factor(dense_equations *self, const posture *at, const bool *held,
                            double per_load, double least);
void dense_equations_solve(const dense_equations *self, double *steps, const double *slopes,
                           double scale);

#endif
