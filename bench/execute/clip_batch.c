#include "bench/execute/clip_batch.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "bench/execute/split.h"

static void *carve(const clip_batch *self, size_t *used, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t start = *used;
    *used += (bytes + page - 1) / page * page;
    return self->block ? self->block + start : NULL;
}

size_t clip_batch_lay_out(clip_batch *self, const scenario *of, size_t capacity, char *block) {
    *self = (clip_batch){.scenario = of,
                         .capacity = capacity,
                         .frames = (size_t)of->frames,
                         .pose_size = scenario_pose_size(of),
                         .goals = scenario_goal_count(of),
                         .obstacle_count = problem_obstacle_count(of),
                         .animated = scenario_animated_values(of),
                         .block = block};
    size_t poses = capacity * self->pose_size * sizeof(double);
    size_t used = 0;
    self->contents = carve(self, &used, sizeof *self->contents);
    self->ids = carve(self, &used, capacity * sizeof *self->ids);
    self->starts = carve(self, &used, self->animated.count > 0 ? poses : poses / self->frames);
    self->targets = carve(self, &used, capacity * self->goals * sizeof *self->targets);
    self->obstacles = carve(self, &used, capacity * self->obstacle_count * sizeof(ikb_shape));
    self->blends = carve(self, &used, capacity * sizeof *self->blends);
    self->fk_poses = carve(self, &used, poses);
    self->activity = carve(self, &used, sizeof *self->activity);
    self->carried = carve(self, &used, self->animated.count > 0 ? poses / self->frames : 0);
    self->answers = carve(self, &used, poses);
    self->results = carve(self, &used, capacity * sizeof *self->results);
    self->latencies = carve(self, &used, capacity * sizeof *self->latencies);
    self->durations = carve(self, &used, capacity * sizeof *self->durations);
    if (of->lists.most > 0) {
        self->lists.poses = carve(self, &used, poses * (size_t)of->lists.most);
        self->lists.counts = carve(self, &used, capacity * sizeof *self->lists.counts);
    }
    return used;
}

ikb_status clip_batch_create(clip_batch *self, const scenario *of, size_t capacity, arena *memory,
                             ikb_error *error) {
    char *block = TRY_NEW(memory, char, clip_batch_lay_out(self, of, capacity, NULL));
    clip_batch_lay_out(self, of, capacity, block);
    return block ? IKB_OK : FAIL_MEMORY(error);
}

void clip_batch_put(clip_batch *self, size_t row, const problem_set *set, size_t problem) {
    size_t pose = self->pose_size;
    self->ids[row] = set->first + problem;
    memcpy(&self->targets[row * self->goals], &set->targets[problem * self->goals],
           self->goals * sizeof(ikb_target));
    if (set->obstacles) {
        memcpy(&self->obstacles[row * self->obstacle_count],
               problem_obstacles(set, self->scenario, problem),
               self->obstacle_count * sizeof(ikb_shape));
    }
    if (set->starts && (row < self->contents->clips || self->animated.count > 0)) {
        memcpy(&self->starts[row * pose], &set->starts[problem * pose], pose * sizeof(double));
    }
    if (set->blends) {
        self->blends[row] = set->blends[problem];
    }
    if (set->durations) {
        self->durations[row] = set->durations[problem];
    }
    if (set->fk_poses) {
        memcpy(&self->fk_poses[row * pose], &set->fk_poses[problem * pose], pose * sizeof(double));
    }
}

void clip_batch_post(clip_batch *self, const problem_set *set, const bool *left_out) {
    size_t kept = 0;
    for (size_t clip_index = 0; clip_index < set->count / self->frames; clip_index++) {
        kept += !(left_out && left_out[clip_index]);
    }
    *self->contents =
        (batch_contents){kept, set->blends != NULL, set->fk_poses != NULL, set->durations != NULL};
    for (size_t problem = 0, place = 0; problem < set->count; problem++) {
        if (!(left_out && left_out[problem / self->frames])) {
            clip_batch_put(self, clip_batch_row(self, place++), set, problem);
        }
    }
}

size_t clip_batch_row(const clip_batch *self, size_t place) {
    return place % self->frames * self->contents->clips + place / self->frames;
}

double *clip_batch_answer(const clip_batch *self, size_t row) {
    return &self->answers[row * self->pose_size];
}

/* Nothing then carries on from an answer, and starts are used where they lie. */
static bool has_own_starts(const clip_batch *self) {
    return (size_t)self->animated.count == self->pose_size;
}

/* The start of a row that follows on from the pose `before`. */
static const double *carry_on(const clip_batch *self, const double *before, size_t row) {
    if (self->animated.count == 0) {
        return before;
    }
    if (has_own_starts(self)) {
        return &self->starts[row * self->pose_size];
    }
    double *start = &self->carried[row % self->contents->clips * self->pose_size];
    memcpy(start, before, self->pose_size * sizeof *start);
    animated_values_copy(start, &self->starts[row * self->pose_size], self->animated);
    return start;
}

/* Only the clips of `span` have their starts ready. */
static ikb_batch frame_of(const clip_batch *self, size_t frame, clip_span span) {
    size_t clips = self->contents->clips;
    size_t row = frame * clips;
    ikb_batch batch = ikb_default_batch();
    batch.count = clips;
    batch.seed = self->scenario->seed;
    batch.ids = &self->ids[row];
    bool carries_on = frame > 0 && !has_own_starts(self);
    batch.starts =
        carries_on ? clip_batch_answer(self, row - clips) : &self->starts[row * self->pose_size];
    for (size_t i = 0; carries_on && self->animated.count > 0 && i < span.count; i++) {
        carry_on(self, clip_batch_answer(self, row - clips + span.first + i), row + span.first + i);
        batch.starts = self->carried;
    }
    batch.targets = &self->targets[row * self->goals];
    batch.obstacles = self->obstacle_count ? &self->obstacles[row * self->obstacle_count] : NULL;
    batch.answers = clip_batch_answer(self, row);
    batch.results = &self->results[row];
    batch.durations = self->contents->has_durations ? &self->durations[row] : NULL;
    batch.blends = self->contents->has_blends ? &self->blends[row] : NULL;
    batch.fk_poses = self->contents->has_fk_poses ? &self->fk_poses[row * self->pose_size] : NULL;
    return batch;
}

ikb_batch clip_batch_frame(const clip_batch *self, size_t frame) {
    return frame_of(self, frame, (clip_span){.count = self->contents->clips});
}

void clip_batch_add_lists(ikb_batch *frame, const clip_batch *self, const pool *solver) {
    if (pool_lists(solver)) {
        frame->solutions = self->lists.poses;
        frame->solution_counts = self->lists.counts;
        frame->most_solutions = (size_t)self->scenario->lists.most;
    }
}

static void erase_rows(clip_batch *self, size_t row, size_t count) {
    double *values = clip_batch_answer(self, row);
    for (size_t i = 0; i < count * self->pose_size; i++) {
        values[i] = NAN;
    }
    memset(&self->results[row], 0, count * sizeof *self->results);
    if (self->lists.counts) {
        memset(&self->lists.counts[row], 0, count * sizeof *self->lists.counts);
    }
}

void clip_batch_erase(clip_batch *self, clip_span span) {
    for (size_t frame = 0; frame < self->frames; frame++) {
        erase_rows(self, frame * self->contents->clips + span.first, span.count);
    }
}

void clip_batch_erase_one(clip_batch *self, size_t place) {
    erase_rows(self, clip_batch_row(self, place), 1);
}

static bool takes_whole_clips(const pool *solver) {
    return pool_method(solver)->solve_clip != NULL;
}

static void solve_whole_clips(clip_batch *self, pool *solver, clip_span span) {
    ikb_batch all = frame_of(self, 0, span);
    size_t clips = all.count;
    all.count *= self->frames;
    pool_solve_clips(solver, (ikb_clip){sizeof(ikb_clip), &all, span.first, clips, self->frames},
                     span.count);
}

void clip_batch_solve(clip_batch *self, pool *solver, clip_span span) {
    if (takes_whole_clips(solver)) {
        solve_whole_clips(self, solver, span);
        return;
    }
    size_t call_size = span.call_size ? span.call_size : span.count;
    for (size_t frame = 0; frame < self->frames; frame++) {
        ikb_batch whole = frame_of(self, frame, span);
        whole.budget = span.budget;
        clip_batch_add_lists(&whole, self, solver);
        for (size_t done = 0; done < span.count; done += call_size) {
            ikb_batch part = ikb_default_batch();
            ikb_batch_slice(&part, &whole, self->scenario->task, span.first + done,
                            least_of(call_size, span.count - done));
            pool_solve(solver, &part);
        }
    }
}

static bool answer_is_finite(const clip_batch *self, size_t place) {
    const double *answer = clip_batch_answer(self, clip_batch_row(self, place));
    for (size_t i = 0; i < self->pose_size; i++) {
        if (!isfinite(answer[i])) {
            return false;
        }
    }
    return true;
}

const double *clip_batch_start(const clip_batch *self, size_t place) {
    size_t from = place;
    while (from % self->frames > 0 && !answer_is_finite(self, from - 1)) {
        from--;
    }
    const double *before = from % self->frames > 0
                               ? clip_batch_answer(self, clip_batch_row(self, from - 1))
                               : &self->starts[place / self->frames * self->pose_size];
    return carry_on(self, before, clip_batch_row(self, place));
}

static double solve_clip_of(clip_batch *self, pool *solver, size_t place) {
    clip_span span = {.first = place / self->frames, .count = 1};
    *self->activity = (long long)place;
    double began = clock_now_ns();
    if (place % self->frames == 0 || !answer_is_finite(self, place)) {
        clip_batch_erase(self, span);
        solve_whole_clips(self, solver, span);
    }
    return clock_now_ns() - began;
}

double clip_batch_solve_one(clip_batch *self, pool *solver, size_t place, int32_t budget) {
    if (takes_whole_clips(solver)) {
        return solve_clip_of(self, solver, place);
    }
    ikb_batch whole = frame_of(self, place % self->frames, (clip_span){0});
    clip_batch_add_lists(&whole, self, solver);
    ikb_batch one = ikb_default_batch();
    ikb_batch_slice(&one, &whole, self->scenario->task, place / self->frames, 1);
    one.starts = clip_batch_start(self, place);
    one.budget = budget;
    clip_batch_erase_one(self, place);
    *self->activity = (long long)place;
    double began = clock_now_ns();
    pool_solve(solver, &one);
    return clock_now_ns() - began;
}

void clip_batch_mend(clip_batch *self, pool *solver, clip_span span) {
    if (takes_whole_clips(solver)) {
        return;
    }
    for (size_t clip_index = span.first; clip_index < span.first + span.count; clip_index++) {
        size_t place = clip_index * self->frames;
        size_t last = place + self->frames - 1;
        while (place < last && answer_is_finite(self, place)) {
            place++;
        }
        while (place < last) {
            clip_batch_solve_one(self, solver, ++place, span.budget);
        }
    }
}

uint64_t answer_hash(uint64_t problem, const double *answer, size_t pose_size) {
    return hash_numbers(problem * 0xd1342543de82ef95U, answer, pose_size);
}

uint64_t list_hash(uint64_t problem, solution_lists all, const scenario *of, size_t row) {
    if (!all.poses) {
        return 0;
    }
    int count;
    const double *poses = solution_list(&count, all, of, row);
    return answer_hash(~problem, poses, (size_t)count * scenario_pose_size(of));
}

uint64_t clip_batch_hash(const clip_batch *self, size_t clips) {
    uint64_t sum = 0;
    for (size_t frame = 0; frame < self->frames; frame++) {
        size_t first = frame * self->contents->clips;
        for (size_t row = first; row < first + clips; row++) {
            sum += answer_hash(self->ids[row], clip_batch_answer(self, row), self->pose_size) +
                   list_hash(self->ids[row], self->lists, self->scenario, row);
        }
    }
    return sum;
}
