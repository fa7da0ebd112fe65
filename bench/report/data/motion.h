/* A scenario's motion figures, and when one solver's motion is clearly worse than another's. */
#ifndef IKBENCH_REPORT_MOTION_H
#define IKBENCH_REPORT_MOTION_H

#include "bench/report/data/results.h"

/* A figure is clearly worse than another when it is over this many times as large, and larger by
 * its fault's margin too. */
#define CLEARLY_WORSE_FACTOR 2

typedef struct motion_fault {
    const char *column, *name;
    double margin;
    const char *share_of; /* NULL for a figure in degrees */
} motion_fault;

/* The gravest first. */
enum { MOTION_FAULTS = 4 };
extern const motion_fault motion_faults[MOTION_FAULTS];

/* Gives each variant its figures. They are of the whole recording if every variant has those. */
void motion_read(scenario_result *scenario);

/* Both are NaN if it was not measured. */
double motion_figure_of(const variant_result *result, const char *column);
double fault_size(const variant_result *result, const motion_fault *fault);
/* "3.7% of limb frames", "950 degrees". */
const char *fault_size_text(arena *memory, const motion_fault *fault, double size);
bool clearly_worse(const variant_result *result, const variant_result *other,
                   const motion_fault *fault);
/* The paired test of that figure, over independent clips. */
double fault_p(const variant_result *result, const variant_result *other,
               const motion_fault *fault);

#endif
