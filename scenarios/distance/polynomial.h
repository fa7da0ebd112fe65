/* Polynomials of low degree, and where they vanish. */
#ifndef IKBENCH_DISTANCE_POLYNOMIAL_H
#define IKBENCH_DISTANCE_POLYNOMIAL_H

enum { POLYNOMIAL_TERMS = 9 };

typedef struct polynomial {
    double at[POLYNOMIAL_TERMS]; /* by rising power */
} polynomial;

/* The product's degree must fit. */
polynomial polynomial_product(polynomial a, polynomial b);
/* a + factor * b */
polynomial polynomial_sum(polynomial a, double factor, polynomial b);
polynomial polynomial_derivative(polynomial a);
/* The places in [-1, 1] where it changes sign, in rising order. Returns how many. */
int polynomial_crossings(double places[POLYNOMIAL_TERMS], polynomial a);

#endif
