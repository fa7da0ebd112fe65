/* A robot's collision model by itself, with no task that a user chose. */
#ifndef IKBENCH_LOADER_WHOLE_ROBOT_H
#define IKBENCH_LOADER_WHOLE_ROBOT_H

#include <stdio.h>

#include "scenarios/loader/scenario.h"

/* Appends the scenario of `overrides`, with a goal on every end of `robot`, their rig. So every
 * joint moves, and every pair of links that can collide counts. */
ikb_status whole_robot_load(scenario_list *list, const asset *robot, scenario_overrides overrides,
                            ikb_error *error);

/* For a person: the shapes of each link. Prints nothing for a rig that has none. */
void geometry_describe(FILE *out, const asset *robot);
/* And a scenario's model: its one line, its pairs and its obstacles. */
void collision_model_describe(FILE *out, const scenario *of);

#endif
