/* An axis fitted to its data: the range, and round ticks with their text. */
#ifndef IKBENCH_REPORT_SCALE_H
#define IKBENCH_REPORT_SCALE_H

#include "bench/report/charts/chart.h"

typedef struct tick {
    double place;
    const char *text; /* "" for a minor tick */
} tick;

typedef struct scale {
    double least, most;
    bool log;
    LIST(tick) ticks;
} scale;

/* `which` is the chart's x, y or colour. */
scale scale_fit(const chart *self, const axis *which);
/* As many ticks as are legible along `length` points. */
void scale_add_ticks(scale *self, arena *memory, const axis *which, double length, bool level);
double widest_tick(const scale *self);

#endif
