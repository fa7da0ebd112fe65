/* Controls that apply to every solver, because they change only what goes in and what comes out:
 * soft reach eases the targets, and IK/FK blending mixes the answers with another pose.
 * Targets are also moved here, for a method that works on a recentred task. */
#ifndef IKBENCH_CORE_CONTROLS_H
#define IKBENCH_CORE_CONTROLS_H

#include "solvers/core/geometry.h"

typedef struct controls controls;

/* `origin` is where the method's task has its origin, in the frame of `task`; NULL if they are one.
 * `soften` is for the goals that have none of their own. */
ikb_status controls_create(controls **out, const ikb_task *task, const vec3 *origin, double soften,
                           ikb_error *error);
void controls_destroy(controls *self);

/* Whether the method must be given other targets than the batch's. */
bool controls_change_targets(const controls *self);
/* One problem's targets in the frame of the method's task. They last until the next call. */
const ikb_target *controls_recentre(controls *self, const ikb_target *targets);
const struct ikb_shape *controls_recentre_obstacles(controls *self,
                                                    const struct ikb_shape *obstacles);
/* Whether some claims may be made afresh, from the goals alone. */
bool controls_make_claims(const controls *self, const ikb_batch *batch);

/* Solves a batch through `solve`, which sees no control. */
void controls_solve(controls *self, const ikb_batch *batch,
                    void (*solve)(void *context, const ikb_batch *batch), void *context);

#endif
