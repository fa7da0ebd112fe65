/* The options of one solver that tuning may turn. Each has a ladder of values, and a point of the
 * space stands on one rung of each. */
#ifndef IKBENCH_TUNE_SPACE_H
#define IKBENCH_TUNE_SPACE_H

#include "bench/run/sweep.h"
#include "solvers/core/options.h"
#include "solvers/core/random.h"

typedef struct rung {
    double value;
    const char *text; /* NULL for the default, which a spec leaves unsaid */
} rung;

typedef struct knob {
    const ikb_option *option;
    LIST(rung) rungs; /* rising */
    int start;
    bool is_typed; /* its values are the user's */
} knob;

typedef struct space {
    const char *name;
    LIST(knob) knobs;
} space;

typedef struct point {
    int rungs[OPTION_LIMIT];
} point;

/* An option that is typed takes only the values typed. Any other has its declared tuning range,
 * and `iterations` and `restarts` have one range for all solvers. */
space space_of(const sweep *typed, arena *memory);
const char *space_spec(const space *self, const point *at, arena *memory);

/* The defaults. */
point space_start(const space *self);
point space_random(const space *self, random_stream *stream);
/* Turns a knob or two, by up to `reach` of their ladders. */
point space_nearby(const space *self, point from, double reach, random_stream *stream);
/* With some rungs more of restarts, or where those are fixed of iterations. */
point space_harder(const space *self, point from, int rungs);
/* With some rungs fewer of both. */
point space_easier(const space *self, point from, int rungs);

#endif
