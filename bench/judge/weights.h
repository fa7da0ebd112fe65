/* The weights of the descent's merit, one pair per goal. The largest is always 1.
 *
 * A sum of squares trades one error against another, and the tolerances do not: its least value may
 * miss a strict tolerance for the sake of a loose one that is met with room to spare. */
#ifndef IKBENCH_JUDGE_WEIGHTS_H
#define IKBENCH_JUDGE_WEIGHTS_H

#include "bench/judge/posture.h"

void weights_from_goals(goal_weights *weights, const model *of);
/* Weighs each error against its tolerance. False if that is much as weights_from_goals() does. */
bool weights_from_tolerances(goal_weights *weights, const model *of);

/* No pose within tolerance has a greater merit, so none is in the basin of a minimum that has. */
double weights_most_solved_merit(const goal_weights *weights, const model *of);
/* Moves weight to the errors of `at` that are greatest beside their tolerances. */
void weights_rebalance(goal_weights *weights, const posture *at);

#endif
