/* Scenarios with `targets: {from: clip}`, whose problems follow a character's motion. */
#ifndef IKBENCH_LOADER_CLIPS_H
#define IKBENCH_LOADER_CLIPS_H

#include "scenarios/characters/scene.h"
#include "scenarios/loader/problems.h"

struct clip_instance;

/* Once `owner` has its final asset, task and seed. Sets `frames` and `frame_time`, and rounds
 * `count` up to whole clips. `base` is a joint of the asset's rig, or -1. */
ikb_status clips_bind(scenario *owner, int base, ikb_error *error);
/* The places in a pose of the values that the task holds and a file's clip animates. With
 * `start: animation` they are all the values. Each frame takes them from its own row of a set's
 * starts, and all others from the answer before. */
typedef struct animated_values {
    const int *places;
    int count;
} animated_values;

animated_values scenario_animated_values(const scenario *from);

static inline void animated_values_copy(double *to, const double *from, animated_values which) {
    for (int i = 0; i < which.count; i++) {
        to[which.places[i]] = from[which.places[i]];
    }
}

/* The later starts of a clip lie on the motion that its targets were taken from. For a set that
 * leaves ikbench, this makes each the clip's first, but for its own animated values. */
ikb_status clips_hide_later_starts(const problem_set *set, const scenario *from, ikb_error *error);

/* Call clip_instance_free() whatever the result. */
ikb_status clips_make_instance(struct clip_instance *instance, const scenario *from,
                               uint64_t number, ikb_error *error);
/* Gives the goals on stepping legs their targets in a frame. False if that moves one. */
bool clips_take_steps(ikb_target *targets, const scenario *from, const struct clip_instance *source,
                      int frame_index);
/* Fills the starts, targets and labels that the caller has allocated for `first` and `count`, and
 * allocates the optional arrays. Safe from several threads. */
ikb_status clips_make_problems(problem_set *set, const scenario *from, ikb_error *error);

#endif
