/* A task in the judge's terms. Every link is given a working frame whose z axis is its joint's
 * axis, and every moving joint is split into single freedoms, which form a tree. */
#ifndef IKBENCH_JUDGE_MODEL_H
#define IKBENCH_JUDGE_MODEL_H

#include <ikbench/ikbench.h>

#include "base/memory.h"
#include "bench/judge/algebra.h"
#include "solvers/core/goal.h"

typedef enum body_kind {
    BODY_FIXED,
    BODY_HINGE,
    BODY_SLIDER,
    BODY_FREE_BALL,
    BODY_LIMITED_BALL,
    BODY_FLOATING
} body_kind;

/* A joint of the task's rig and its link. */
typedef struct body {
    body_kind kind;
    int parent, leader, pose_offset;
    int first_freedom, freedom_count; /* none for a joint that may not move */
    int last_freedom;                 /* the nearest that moves this link, or -1 */
    bool wraps;                       /* the descent may pass `lower` and `upper` */
    double lower, upper, cone, multiplier, offset;
    double unit;      /* of a freedom's step: the reach for a slider, and otherwise 1 */
    vector origin;    /* in the parent's working frame */
    matrix socket;    /* the working frame before the joint's motion, in the parent's */
    matrix basis;     /* the working frame, in the link's own */
    matrix to_socket; /* from the frame that a pose's values are given in */
} body;

/* A branch is a run of freedoms with no fork and no goal before its end. Branch 0 is the world. */
typedef struct freedom {
    int body;
    int branch, parent_branch; /* equal, but at the start of a branch */
    int driver;                /* of a mimic joint, its leader's freedom; otherwise itself */
    double ratio;              /* step per step of the driver */
    bool coupled;              /* it leads or follows */
} freedom;

typedef struct goal_terms {
    /* The most that its errors can be in a solved answer, under an energy tolerance too. */
    double position_tolerance, rotation_tolerance;
    bool is_special; /* it matches an axis, has ranges or is relative */
} goal_terms;

typedef struct model {
    const ikb_task *task;
    int body_count, freedom_count, branch_count, goal_count, pose_size;
    double reach;
    double finest_tolerance; /* of any goal, in reaches or radians */
    bool has_relative_goals;
    goal_terms *goals;
    body *bodies;
    freedom *freedoms; /* parents first */
} model;

/* False when out of memory. */
bool model_init(model *self, const ikb_task *task, arena *memory);

static inline bool wants_position(const ikb_goal *goal) {
    return goal_matches_position(goal);
}

static inline bool wants_orientation(const ikb_goal *goal) {
    return goal->match == IKB_MATCH_ORIENTATION || goal->match == IKB_MATCH_POSE;
}

/* An orientation, an axis or an aim. */
static inline bool wants_rotation(const ikb_goal *goal) {
    return goal->match != IKB_MATCH_POSITION;
}

/* The freedom before this one on the way from the world, or -1. */
int model_parent_freedom(const model *self, int index);

/* The branch at whose end a link hangs, if it is a goal's tip or frames its targets. */
static inline int model_tip_branch(const model *self, int tip) {
    int last = self->bodies[tip].last_freedom;
    return last < 0 ? 0 : self->freedoms[last].branch;
}

#endif
