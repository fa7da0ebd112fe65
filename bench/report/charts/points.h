/* A chart as a table of its points. */
#ifndef IKBENCH_REPORT_POINTS_H
#define IKBENCH_REPORT_POINTS_H

#include <stdio.h>

#include "bench/report/charts/chart.h"

/* CSV, with two blank lines after each layer that is drawn, which is how gnuplot counts them. */
void chart_write_data(FILE *out, const chart *self);

#endif
