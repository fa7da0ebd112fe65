/* Arms with chosen patterns of axes, for the tests of the closed forms. */
#ifndef IKBENCH_TESTS_ARMS_ARMS_H
#define IKBENCH_TESTS_ARMS_ARMS_H

#include "tests/solvers/fixtures.h"

/* A random arm with a goal on its tip: a position for three hinges, else a pose. The pattern has a
 * letter for each pair of neighbouring axes: s for skew, p for parallel, m if they meet, and M if
 * they meet where the pair before did. */
void sketch_pattern(sketch *self, const char *pattern, uint64_t seed, double scale);
/* An upright industrial arm with a spherical wrist, built from the given right angle. The wrist is
 * straight when joint 4 is zero, and its centre can reach the first axis. */
void sketch_wrist_arm(sketch *self, double right_angle);

/* Sets a problem's target to the tip of a pose. */
void trial_aim_at(trial *self, size_t problem, const double *pose);
void trial_start_at_random(trial *self);
/* Solves, and counts the answers that are right. Fails the test at a wrong claim. */
size_t count_solved(trial *self, const variant_walk *walk);
/* The largest difference in any joint, whole turns aside. */
double angles_apart(const double *a, const double *b, size_t count);

#endif
