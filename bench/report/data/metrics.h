/* Every column of summary.csv, declared once: its name, label, unit and definition. */
#ifndef IKBENCH_REPORT_METRICS_H
#define IKBENCH_REPORT_METRICS_H

#include "bench/report/data/results.h"
#include "bench/report/format.h"

typedef enum metric_source {
    FROM_VARIANT,
    FROM_DESCRIPTION,
    FROM_ESTIMATE, /* of the variant: a value with the two ends of its interval */
    FROM_SCENARIO,
    FROM_MACHINE,
    FROM_RUN,
    FROM_MOTION
} metric_source;

typedef struct metric {
    const char *column, *label;
    quantity kind;
    const char *unit; /* NULL where the kind implies it */
    metric_source source;
    size_t place; /* an offset into the source, or the index of a motion figure */
    const char *definition;
} metric;

/* The fixed metrics, and then the motion figures that the runs declare. */
int metric_count(const results *all);
metric metric_at(const results *all, int index);
/* Of the fixed ones. */
metric metric_named(const char *column);

bool metric_has_interval(metric which);
/* Its ends are NaN if it has no interval. */
estimate metric_value(metric which, const variant_result *result);
/* For QUANTITY_TEXT. */
const char *metric_text(metric which, const variant_result *result);

#endif
