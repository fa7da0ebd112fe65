/* How a scenario's problems divide into shards, units and blocks, all of them whole clips. The
 * sizes depend on the scenario alone, and stored runs are resumed and merged by them. */
#ifndef IKBENCH_EXECUTE_SPLIT_H
#define IKBENCH_EXECUTE_SPLIT_H

#include "scenarios/loader/problems.h"

typedef struct shard {
    int index, count; /* a whole run is 0 of 1 */
} shard;

typedef struct problem_range {
    uint64_t first, end;
} problem_range;

bool scenario_has_motion(const scenario *of);
/* Motion figures are tallied by the block. No unit or shard cuts one, so their sums are exact. */
size_t block_size(const scenario *of);
/* The most problems that are ever in memory at once. */
size_t unit_size(const scenario *of);
/* Shards follow one another, and the first is never empty. */
problem_range shard_range(const scenario *of, shard part);
/* The size of the unit that starts at `first`. */
size_t unit_count(const scenario *of, uint64_t first, problem_range within);

size_t scenario_pose_size(const scenario *of);
size_t scenario_goal_count(const scenario *of);

/* A view of some of the rows of a set. */
problem_set problem_rows(const problem_set *whole, const scenario *of, size_t offset, size_t count);

#endif
