/* Controls that apply to every solver, because they change only what goes in and what comes out:
 * soft reach eases the targets, and IK/FK blending mixes the answers with another pose. */
#ifndef IKBENCH_CORE_CONTROLS_H
#define IKBENCH_CORE_CONTROLS_H

#include <ikbench/ikbench.h>

typedef struct controls controls;

ikb_status controls_create(controls **out, const ikb_task *task, ikb_error *error);
void controls_destroy(controls *self);

/* Whether any goal of the task has a soft reach. */
bool controls_soften(const controls *self);

/* Solves a batch through `solve`, which sees neither control. */
void controls_solve(controls *self, const ikb_batch *batch,
                    void (*solve)(void *context, const ikb_batch *batch), void *context);

#endif
