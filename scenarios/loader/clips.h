/* Scenarios with `targets: {from: clip}`, whose problems follow a character's motion. */
#ifndef IKBENCH_LOADER_CLIPS_H
#define IKBENCH_LOADER_CLIPS_H

#include "scenarios/characters/scene.h"
#include "scenarios/loader/problems.h"

struct clip_instance;

/* Once `owner` has its final asset, task and seed. Sets `frames` and `frame_time`, and rounds
 * `count` up to whole clips. `base` is a joint of the asset's rig, or -1. */
ikb_status clips_bind(scenario *owner, int base, ikb_error *error);
/* Call clip_instance_free() whatever the result. */
ikb_status clips_make_instance(struct clip_instance *instance, const scenario *from,
                               uint64_t number, ikb_error *error);
/* Fills the starts, targets and labels that the caller has allocated for `first` and `count`, and
 * allocates the optional arrays. Safe from several threads. */
ikb_status clips_make_problems(problem_set *set, const scenario *from, ikb_error *error);

#endif
