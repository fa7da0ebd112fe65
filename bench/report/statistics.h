/* Intervals and tests. Intervals are at 95%, and tests are two-sided. */
#ifndef IKBENCH_REPORT_STATISTICS_H
#define IKBENCH_REPORT_STATISTICS_H

#define SIGNIFICANCE 0.05

typedef struct estimate {
    double value, low, high;
} estimate;

/* The logarithm of a ratio, with its standard error and that error's degrees of freedom. */
typedef struct log_ratio {
    double value, error, freedoms;
} log_ratio;

/* Wilson's score interval. All NaN without trials. */
estimate wilson_interval(double successes, double trials);
/* The exact test, from the numbers of problems that only one of two solvers solved. */
double mcnemar_p(double only_first, double only_second);
/* Holm's step-down adjustment, in place. A NaN is no test, and stays as it is. */
void holm_adjust(double *p_values, int count);

typedef enum average { AVERAGE_MEAN, AVERAGE_MEDIAN } average;

/* The average of `over` over that of `under`, by resampling `count` pairs in runs of `cluster`
 * that stay together. The error is NaN with fewer than two runs. The draws are always the same. */
log_ratio paired_bootstrap(const double *over, const double *under, int count, int cluster,
                           average kind);
estimate ratio_interval(log_ratio ratio);
/* Against a true ratio of 1. */
double ratio_p(log_ratio ratio);

/* The chance that Student's t lies further than `t` from 0, and the inverse of that. */
double student_p(double t, double freedoms);
double student_critical(double p, double freedoms);

void sort_numbers(double *values, int count);
/* The least value that `share` of the values do not exceed. NaN if there are none. */
double sorted_percentile(const double *sorted, int count, double share);
/* The mean of the middle two where the count is even. */
double sorted_median(const double *sorted, int count);

#endif
