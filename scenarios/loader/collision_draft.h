/* A scenario's collision model while its settings are read. Joints are those of the rig that
 * controls_apply() made. */
#ifndef IKBENCH_LOADER_COLLISION_DRAFT_H
#define IKBENCH_LOADER_COLLISION_DRAFT_H

#include "scenarios/collisions/requests.h"
#include "scenarios/loader/collisions.h"

typedef struct collision_draft {
    const task_draft *task;
    const setting *section; /* may be NULL */
    const setting *place;   /* for a message about the whole model */
    surroundings around;
    motion_request_list requests;

    /* Bodies are the robot's parts, and after them the obstacles of every problem. */
    LIST(ikb_part) parts;
    int link_count; /* the first parts; the others are held objects */
    int body_count;
    unsigned char *standings; /* a pair_standing for every two bodies, in both orders */

    bool self;
    bool lists_pairs; /* a file gives every pair to leave out, so that none is guessed */
    double margin;
} collision_draft;

static inline pair_standing draft_standing(const collision_draft *draft, int first, int second) {
    return (pair_standing)draft->standings[first * draft->body_count + second];
}

static inline const char *draft_body_name(const collision_draft *draft, int body) {
    return body < draft->parts.count
               ? draft->parts.items[body].name
               : draft->around.obstacles.items[body - draft->parts.count].name;
}

/* Sets the standings from the rules, the rig's own pairs and the section's `disable`. */
ikb_status pairs_apply_rules(collision_draft *draft, ikb_error *error);
/* Leaves out, or refuses, pairs that overlap in every pose of the scenario's task. */
ikb_status pairs_survey(collision_draft *draft, ikb_error *error);

/* Moves the joints that the task leaves out to where the requests have them. */
ikb_status requests_hold_pose(collision_draft *draft, ikb_error *error);
/* Keeps the requests whose start and goal are free, with their scenes, and sets the count. */
ikb_status requests_keep_valid(collision_draft *draft, ikb_error *error);

/* Fills the scenario's `collision_model`, and the pairs left out of its `collisions`. */
ikb_status collisions_describe(const collision_draft *draft, ikb_error *error);

#endif
