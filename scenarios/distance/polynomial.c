#include "scenarios/distance/polynomial.h"

#include <stdbool.h>

polynomial polynomial_product(polynomial a, polynomial b) {
    polynomial result = {0};
    for (int i = 0; i < POLYNOMIAL_TERMS; i++) {
        for (int j = 0; i + j < POLYNOMIAL_TERMS; j++) {
            result.at[i + j] += a.at[i] * b.at[j];
        }
    }
    return result;
}

polynomial polynomial_sum(polynomial a, double factor, polynomial b) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++) {
        a.at[i] += factor * b.at[i];
    }
    return a;
}

polynomial polynomial_derivative(polynomial a) {
    polynomial result = {0};
    for (int i = 1; i < POLYNOMIAL_TERMS; i++) {
        result.at[i - 1] = i * a.at[i];
    }
    return result;
}

static bool is_negative(const polynomial *a, int degree, double x) {
    double value = 0;
    for (int i = degree; i >= 0; i--) {
        value = value * x + a->at[i];
    }
    return value < 0;
}

/* Between the crossings of its derivative a polynomial is monotonic, and so crosses at most once.
 */
static int crossings(double *places, polynomial a, int degree) {
    if (degree == 0) {
        return 0;
    }
    double ends[POLYNOMIAL_TERMS + 1] = {-1};
    int pieces = crossings(ends + 1, polynomial_derivative(a), degree - 1) + 1;
    ends[pieces] = 1;
    int count = 0;
    for (int i = 0; i < pieces; i++) {
        double low = ends[i];
        double high = ends[i + 1];
        bool rises = is_negative(&a, degree, low);
        if (rises == is_negative(&a, degree, high)) {
            continue;
        }
        while (high - low > 1e-14) {
            double middle = (low + high) / 2;
            *(is_negative(&a, degree, middle) == rises ? &low : &high) = middle;
        }
        places[count++] = low;
    }
    return count;
}

int polynomial_crossings(double places[POLYNOMIAL_TERMS], polynomial a) {
    return crossings(places, a, POLYNOMIAL_TERMS - 1);
}
