/* A chart as a table of its points, and as a gnuplot script that draws that table. */
#ifndef IKBENCH_REPORT_SCRIPT_H
#define IKBENCH_REPORT_SCRIPT_H

#include <stdio.h>

#include "bench/report/charts/chart.h"

enum { DASH_COUNT = 7 };

bool layer_is_drawn(const chart *owner, const layer *self);
/* CSV, with two blank lines after each layer, which is how gnuplot tells them apart. */
void chart_write_data(FILE *out, const chart *self);
void chart_write_script(FILE *out, const chart *self, double width);

#endif
