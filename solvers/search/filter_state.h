/* What a filter holds. Private to filter_create.c and filter.c. */
#ifndef IKBENCH_SEARCH_FILTER_STATE_H
#define IKBENCH_SEARCH_FILTER_STATE_H

#include "solvers/core/checker.h"
#include "solvers/core/pose_distance.h"
#include "solvers/core/turns.h"
#include "solvers/search/filter.h"
#include "solvers/search/seeds.h"

/* A problem that has no free answer yet. */
typedef struct open_problem {
    size_t place;  /* in the slice */
    int32_t next;  /* the number of its next start; 0 to go on from its answer */
    int32_t runs;  /* so far in this stage */
    int32_t width; /* its runs in this round */
} open_problem;

struct filter {
    arena memory;
    const ikb_task *task;
    filter_stage blind, aware;
    ikb_checker *checker;
    seeds *seeds;
    turns turns;
    pose_metric metric;
    size_t pose_size, goal_count, own_obstacles;
    size_t room;         /* for problems in a slice, and for runs in a round */
    size_t aware_room;   /* for runs that take their obstacles with them */
    bool races;          /* so that a second run costs as much as the first, whatever the lanes */
    int32_t search_cost; /* for a method that cannot count its iterations; otherwise 0 */

    /* A slice. */
    double *starts; /* the batch's own may be overwritten by its answers */
    bool *collides; /* its first answer does */
    open_problem *open;
    size_t open_count;
    double *list;

    /* The runs of a round. */
    size_t *places;
    uint64_t *ids;
    double *poses;
    ikb_target *targets;
    ikb_shape *obstacles;
    ikb_result *results;
};

#endif
