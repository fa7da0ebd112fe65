/* Figures that score a solver's answers as motion, over the clips of a tracking scenario. */
#ifndef IKBENCH_MOTION_MOTION_H
#define IKBENCH_MOTION_MOTION_H

#include "scenarios/loader/problems.h"

typedef struct motion_figure {
    const char *column, *label, *unit, *definition; /* lower is better, but for `least_` columns */
} motion_figure;

/* A figure's value is sum / weight, so tallies of separate clips add up. With a weight of 0 the
 * figure does not apply to the scenario. */
typedef struct motion_tally {
    double sum, weight;
} motion_tally;

enum { MOTION_FIGURE_LIMIT = 32 };

int motion_figure_count(void);
const motion_figure *motion_figure_at(int index);

/* Adds the whole clips of `set` to one tally per figure. */
ikb_status motion_score(motion_tally *tallies, const scenario *from, const problem_set *set,
                        const double *answers, ikb_error *error);
/* The same for the one clip that starts at `first_row`, with its replay_severity(). */
ikb_status motion_score_clip(motion_tally *tallies, double *severity, const scenario *from,
                             const problem_set *set, const double *answers, size_t first_row,
                             ikb_error *error);

/* A row of the store's `sketches` table; see bench/store/schema.sql. */
typedef struct sketch_row {
    const char *kind;
    int frame, line;
    double x, y;
    const char *name;
} sketch_row;

typedef void sketch_sink(void *context, sketch_row row);
/* Draws the first clip of `set`: a robot's joints against time, or else strips of its poses. */
ikb_status motion_sketch(sketch_sink *sink, void *context, const scenario *from,
                         const problem_set *set, const double *answers, ikb_error *error);

#endif
