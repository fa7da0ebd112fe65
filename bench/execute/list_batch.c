#include "bench/execute/list_batch.h"

#include "bench/execute/split.h"

enum { BATCH_PROBLEMS = 1024, BATCH_VALUES = 1 << 22 };

ikb_status list_batch_create(list_batch *self, const scenario *of, const variant *solver,
                             ikb_error *error) {
    size_t most = (size_t)solver->lists.most;
    size_t values = scenario_pose_size(of);
    size_t capacity = most_of(1, least_of(BATCH_PROBLEMS, BATCH_VALUES / (most * values)));
    *self = (list_batch){of, NULL, capacity, ikb_default_batch()};
    TRY(pool_create(&self->pool, of->task, solver, error));
    self->room.answers = TRY_NEW(&self->memory, double, capacity *values);
    self->room.results = TRY_NEW(&self->memory, ikb_result, capacity);
    self->room.solutions = TRY_NEW(&self->memory, double, capacity *most *values);
    self->room.solution_counts = TRY_NEW(&self->memory, int32_t, capacity);
    self->room.most_solutions = most;
    return arena_status(&self->memory, error);
}

void list_batch_destroy(list_batch *self) {
    pool_destroy(self->pool);
    arena_free(self->memory);
    *self = (list_batch){0};
}

void list_batch_solve(list_batch *self, const problem_set *set, uint64_t seed) {
    ikb_batch batch = self->room;
    batch.count = set->count;
    batch.starts = set->starts;
    batch.targets = set->targets;
    batch.obstacles = set->obstacles;
    batch.seed = seed;
    batch.first_id = set->first;
    pool_solve(self->pool, &batch);
}

const double *list_batch_list(int *count, const list_batch *self, size_t row) {
    *count = self->room.solution_counts[row];
    return self->room.solutions +
           row * self->room.most_solutions * scenario_pose_size(self->scenario);
}
