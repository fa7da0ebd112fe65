/* Builds a task's rig: the joints between the base and the goals, with the base as the world. */
#ifndef IKBENCH_CORE_TASK_RIG_H
#define IKBENCH_CORE_TASK_RIG_H

#include <ikbench/ikbench.h>

/* `goals` are those of `config`, already checked. They are moved onto the new rig, in which each
 * offset has become a fixed joint. */
ikb_status task_rig_create(ikb_rig **out, ikb_goal *goals, const ikb_rig *source,
                           const ikb_task_config *config, ikb_error *error);

#endif
