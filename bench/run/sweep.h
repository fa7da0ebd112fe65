/* A solver spec in which options take several values. A value is a list of items, joined by '/':
 *
 *     0.1          itself
 *     2..8         every whole number from 2 to 8
 *     0..1:5       five values in equal steps
 *     0.01..1:log5 five values in equal ratios */
#ifndef IKBENCH_RUN_SWEEP_H
#define IKBENCH_RUN_SWEEP_H

#include "base/text.h"
#include "bench/execute/plugins.h"

enum { SWEEP_LIMIT = 4096 }; /* of one option's values, and of the points that a run takes */

typedef struct sweep_setting {
    const ikb_option *option;
    text_list values;    /* distinct, valid, and as a spec spells them */
    number_list numbers; /* what each of them means */
    bool varies;         /* it was typed as a list or a range */
} sweep_setting;

typedef struct sweep {
    const char *name;
    const ikb_method *method;     /* any build of the solver */
    LIST(sweep_setting) settings; /* in the order typed */
    const char *keys;             /* of those that vary, comma-separated; NULL if none does */
} sweep;

ikb_status sweep_parse(sweep *self, arena *memory, const char *spec, const plugin_set *plugins,
                       ikb_error *error);
/* The number of combinations, which may be huge. */
double sweep_size(const sweep *self);
/* The plain spec of one combination. The last option changes fastest. */
const char *sweep_point(const sweep *self, arena *memory, int index);
/* The label of that point: the sweep's own, then the values that vary. */
const char *sweep_label(const sweep *self, arena *memory, const char *label, int index);

#endif
