/* What the figures share. */
#ifndef IKBENCH_REPORT_PARTS_H
#define IKBENCH_REPORT_PARTS_H

#include "bench/report/figures/figures.h"

look solver_look(const variant_result *result);
/* The shape tells the instruction set and threads, and is filled for f32. `seen` numbers them. */
look build_look(arena *memory, text_list *seen, const char *isa, const char *precision,
                double threads);

typedef struct line_group {
    const char *title; /* or NULL */
    variant_result_list variants;
} line_group;

typedef LIST(line_group) line_group_list;

/* Few enough lines for a panel each: all of them, or else parts of one league at a time.
 * `variants` has those with restarts last. */
line_group_list split_into_line_groups(arena *memory, variant_result_list variants);

/* The row for `ranks->shown.items[index]`, under its league's heading where there are two. */
int add_solver_row(chart *self, const ranking *ranks, int index, const char *note);

/* From 0 to 1, with room for the points at either end. */
axis share_axis(const char *label);
double position_tolerance(const scenario_result *scenario);

#endif
