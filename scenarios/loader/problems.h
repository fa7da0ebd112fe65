/* Problems, made on demand. Each depends on the scenario and its own index alone. */
#ifndef IKBENCH_LOADER_PROBLEMS_H
#define IKBENCH_LOADER_PROBLEMS_H

#include <ikbench/collisions.h>

#include "scenarios/loader/scenario.h"

/* These values are stored in runs, and so never change. */
typedef enum reachability {
    REACH_UNKNOWN = 0,
    REACH_REACHABLE = 1,  /* a pose within limits is known to reach the targets */
    REACH_UNREACHABLE = 2 /* it is proved that no pose is within tolerance */
} reachability;

static inline const char *reachability_name(reachability value) {
    static const char *const names[] = {"unknown", "reachable", "unreachable"};
    return names[value];
}

typedef struct target_label {
    reachability reach;
    double least_error; /* a proved lower bound on the worst goal's position error */
    bool was_searched;  /* judge_settle_label() has done what it can */
    bool measure_only;  /* the judge is not to descend from an answer that misses */
} target_label;

/* One row per problem. Poses are of ikb_task_rig(). */
typedef struct problem_set {
    uint64_t first;
    size_t count;
    double *starts; /* when tracking, only a clip's first frame uses its own */
    ikb_target *targets;
    target_label *labels;
    double *true_poses; /* the motion that the targets were taken from, or NULL */
    double *blends;     /* for ikb_batch, or NULL */
    double *fk_poses;   /* for ikb_batch, or NULL */
    double *durations;  /* for ikb_batch, or NULL */

    ikb_shape *obstacles; /* for ikb_batch, or NULL */
} problem_set;

/* `first` and `count` are multiples of the scenario's `frames`. Safe from several threads. */
ikb_status problems_generate(problem_set *set, const scenario *from, uint64_t first, size_t count,
                             ikb_error *error);
void problem_set_free(problem_set *set);
/* How many obstacles each problem brings of its own, empty places included. */
size_t problem_obstacle_count(const scenario *from);
/* Those of a row, or NULL. */
ikb_shape *problem_obstacles(const problem_set *set, const scenario *from, size_t row);
/* The whole set, without answers or results. It shares the arrays. */
ikb_batch problems_as_batch(const problem_set *set, const scenario *from);

/* A sum over the problems, so that the hashes of any split of a set add up to that of the whole. */
uint64_t problems_hash(const problem_set *set, const scenario *from);

#endif
