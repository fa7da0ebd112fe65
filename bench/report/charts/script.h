/* A chart as a gnuplot script, which draws the table of chart_write_data(). */
#ifndef IKBENCH_REPORT_SCRIPT_H
#define IKBENCH_REPORT_SCRIPT_H

#include <stdio.h>

#include "bench/report/charts/chart.h"

enum { DASH_COUNT = 7 };

void chart_write_script(FILE *out, const chart *self, double width);

#endif
