/* Tolerances that the arithmetic cannot meet. */
#ifndef IKBENCH_JUDGE_ROUNDING_H
#define IKBENCH_JUDGE_ROUNDING_H

#include "scenarios/loader/scenario.h"

/* Warns if a tolerance that some goal uses is below what rounding in that precision allows, and
 * says whether it did. */
bool warn_of_rounding(const scenario *of, ikb_precision precision);
/* Whether the tolerances are so far above single precision's rounding that it costs no answers. */
bool rounding_spares_f32(const scenario *of);

#endif
