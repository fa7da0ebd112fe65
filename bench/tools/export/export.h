/* Writes a scenario's rig and problems in open formats, for solvers that run elsewhere. */
#ifndef IKBENCH_EXPORT_EXPORT_H
#define IKBENCH_EXPORT_EXPORT_H

#include <stdio.h>

#include "scenarios/loader/problems.h"

ikb_status export_scenario(const char *folder, const scenario *from, ikb_error *error);

/* The rig, the goals and the tolerances, as JSON. */
ikb_status export_task(FILE *out, const scenario *from, ikb_error *error);

/* That file's `collisions`, for a task that has them. NULL on failure. */
struct json_t *export_collisions(const scenario *from);
/* obstacles.csv: a row for each obstacle that a problem brings of its own. */
void export_obstacles_header(FILE *out);
void export_obstacles(FILE *out, const problem_set *set, const scenario *from);

/* URDF has no ball joint, and no range with one end. */
bool urdf_can_hold(const ikb_rig *rig);
void export_urdf(FILE *out, const scenario *from);

#endif
