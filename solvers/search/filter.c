/* The method answers a slice of the batch, and its claims are checked in full waves. A closed form
 * then lists the other solutions of each problem whose answer collides. Any other method runs again
 * from new starts, until an answer is free or the restarts or the budget are spent.
 *
 * Run k of a problem depends on (problem, id, seed, k) alone, and the first that succeeds is the
 * answer. So the last few problems can fill the lanes with their next several runs at once, and the
 * answers and counts are the same as if those had been made one after another. */
#include "solvers/core/collisions.h"
#include "solvers/core/random.h"
#include "solvers/core/registry.h"
#include "solvers/search/filter_state.h"

static void copy_pose(const filter *self, double *to, size_t to_row, const double *from,
                      size_t from_row) {
    memcpy(to + to_row * self->pose_size, from + from_row * self->pose_size,
           self->pose_size * sizeof *to);
}

static seed_request request_for(const filter *self, const ikb_batch *slice, size_t place,
                                int number) {
    return (seed_request){slice->seed, slice->ids ? slice->ids[place] : slice->first_id + place,
                          number, slice->targets + place * self->goal_count};
}

/* What is left of a problem's budget; -1 if it has none. */
static int32_t budget_left(const filter *self, const ikb_batch *slice, size_t place) {
    ikb_result so_far = slice->results[place];
    int64_t spent =
        self->search_cost > 0 ? (int64_t)self->search_cost * so_far.searches : so_far.iterations;
    return slice->budget < 0 ? -1 : spent < slice->budget ? (int32_t)(slice->budget - spent) : 0;
}

static bool may_restart(const filter *self, const filter_stage *stage, const ikb_batch *slice,
                        size_t place) {
    bool iterates = stage->method->flags & IKB_METHOD_ITERATIVE;
    bool is_timed = (stage->method->flags & IKB_METHOD_KEEPS_SPEEDS) && slice->durations &&
                    isfinite(slice->durations[place]);
    return !is_timed && slice->results[place].searches <= stage->restarts &&
           (!iterates || budget_left(self, slice, place) != 0);
}

/* ---- The first answers ---- */

static void run_first(filter *self, const ikb_batch *slice) {
    ikb_batch first = *slice;
    size_t bytes = slice->count * self->pose_size * sizeof(double);
    memcpy(self->starts, slice->starts, bytes);
    if (seeds_replace_start(self->seeds)) {
        first.starts = memcpy(self->poses, self->starts, bytes);
        for (size_t i = 0; i < slice->count; i++) {
            seed_request request = request_for(self, slice, i, 0);
            seeds_draw(self->seeds, self->poses + i * self->pose_size, &request);
        }
    }
    self->blind.drive(self->blind.driver, &first);
    pose_rows rows = {slice->answers, slice->obstacles, NULL, slice->count};
    checker_revoke_claims(self->checker, rows, slice->results, self->collides);
}

/* False if the method cannot list this problem's solutions. */
static bool take_free_branch(filter *self, const ikb_batch *slice, size_t place) {
    if (!self->blind.method->solve_all) {
        return false;
    }
    seed_request request = request_for(self, slice, place, 0);
    ikb_problem problem = {sizeof problem, self->starts + place * self->pose_size, request.targets,
                           request.seed, request.id};
    int count = self->blind.method->solve_all(self->blind.state, &problem, self->list, LIST_ROOM);
    const ikb_shape *own = batch_obstacles(slice, self->task, place);
    if (checker_keep_free(self->checker, self->list, count, own) > 0) {
        copy_pose(self, slice->answers, place, self->list, 0);
        slice->results[place].solved = 1;
    }
    return count > 0;
}

/* ---- Rounds of further runs ---- */

/* Enough runs to fill the lanes, and more for a problem that has often failed. A budget must not be
 * overspent, and so allows one at a time. */
static int32_t choose_width(const filter *self, const filter_stage *stage, const ikb_batch *slice,
                            const open_problem *each) {
    const ikb_method *method = stage->method;
    int lanes = method->solve_batch ? isa_lane_count(method->isa, method->precision) : 1;
    if (lanes == 1 || self->races || slice->budget >= 0) {
        return 1;
    }
    int32_t to_fill = lanes / (int32_t)self->open_count;
    int32_t by_failures = 1 + each->runs / 2;
    int32_t width = to_fill > by_failures ? to_fill : by_failures;
    int32_t left = stage->restarts + 1 - slice->results[each->place].searches;
    return width < left ? width : left;
}

static void add_run(filter *self, ikb_batch *round, const ikb_batch *slice, size_t place,
                    int number) {
    size_t run = round->count++;
    seed_request request = request_for(self, slice, place, number);
    copy_pose(self, self->poses, run, number == 0 ? slice->answers : self->starts, place);
    if (number != 0) {
        seeds_draw(self->seeds, self->poses + run * self->pose_size, &request);
    }
    self->places[run] = place;
    self->ids[run] = random_mix(random_mix(request.id) + (uint64_t)number);
    memcpy(self->targets + run * self->goal_count, request.targets,
           self->goal_count * sizeof(ikb_target));
    if (round->obstacles) {
        memcpy(self->obstacles + run * self->own_obstacles,
               batch_obstacles(slice, self->task, place), self->own_obstacles * sizeof(ikb_shape));
    }
}

/* The runs of a round share a budget, so problems with a different remainder wait. */
static ikb_batch plan_round(filter *self, const filter_stage *stage, const ikb_batch *slice) {
    bool is_aware = stage == &self->aware;
    size_t room = is_aware ? self->aware_room : self->room;
    ikb_batch round = {.size = sizeof round,
                       .starts = self->poses,
                       .targets = self->targets,
                       .answers = self->poses,
                       .results = self->results,
                       .seed = is_aware ? ~slice->seed : slice->seed,
                       .ids = self->ids,
                       .budget = budget_left(self, slice, self->open[0].place),
                       .obstacles = is_aware && self->own_obstacles > 0 ? self->obstacles : NULL};
    for (open_problem *each = self->open; each < self->open + self->open_count; each++) {
        bool joins = budget_left(self, slice, each->place) == round.budget;
        int32_t width = joins ? choose_width(self, stage, slice, each) : 0;
        for (each->width = 0; each->width < width && round.count < room; each->width++) {
            add_run(self, &round, slice, each->place, each->next + each->width);
        }
    }
    return round;
}

/* Counts a run towards its problem, and says whether another should follow. A run that needed more
 * searches than were left is no success. */
static bool count_run(filter *self, const filter_stage *stage, const ikb_batch *slice, size_t run) {
    size_t place = self->places[run];
    ikb_result *total = &slice->results[place];
    ikb_result found = self->results[run];
    int64_t searches = (int64_t)total->searches + (found.searches > 1 ? found.searches : 1);
    int64_t iterations = (int64_t)total->iterations + found.iterations;
    bool is_allowed = searches <= stage->restarts + 1;
    *total = (ikb_result){iterations < INT32_MAX ? (int32_t)iterations : INT32_MAX,
                          is_allowed ? (int32_t)searches : stage->restarts + 1,
                          found.solved && is_allowed};
    if (total->solved) {
        size_t row = place * self->pose_size;
        copy_pose(self, slice->answers, place, self->poses, run);
        turns_take_nearest(&self->turns, slice->answers + row, self->starts + row);
    }
    return !total->solved && may_restart(self, stage, slice, place);
}

static void run_round(filter *self, const filter_stage *stage, const ikb_batch *slice) {
    ikb_batch round = plan_round(self, stage, slice);
    stage->drive(stage->driver, &round);
    if (stage == &self->blind) {
        pose_rows rows = {self->poses, slice->obstacles, self->places, round.count};
        checker_revoke_claims(self->checker, rows, self->results, NULL);
    }
    size_t kept = 0;
    for (size_t i = 0, run = 0; i < self->open_count; i++) {
        open_problem each = self->open[i];
        bool stays_open = true;
        for (int32_t k = 0; k < each.width; k++, run++) {
            stays_open = stays_open && count_run(self, stage, slice, run);
        }
        if (stays_open) {
            self->open[kept++] =
                (open_problem){each.place, each.next + each.width, each.runs + each.width};
        }
    }
    self->open_count = kept;
}

/* ---- The stages ---- */

/* An answer this near its start is a frame of some motion, which a restart would break. */
static bool should_stay_near(const filter *self, const ikb_batch *slice, size_t place) {
    const double near = 0.5; /* radians, over all joints */
    size_t row = place * self->pose_size;
    return self->aware.method && pose_distance_squared(&self->metric, slice->answers + row,
                                                       self->starts + row) < near * near;
}

/* The numbers of its starts follow those that the method has drawn itself. */
static void open_for_blind(filter *self, const ikb_batch *slice, size_t place) {
    ikb_result *result = &slice->results[place];
    result->searches = result->searches > 1 ? result->searches : 1;
    if (!take_free_branch(self, slice, place) && !should_stay_near(self, slice, place) &&
        may_restart(self, &self->blind, slice, place)) {
        self->open[self->open_count++] = (open_problem){place, result->searches};
    }
}

/* Going on from an answer is no new search. */
static void open_for_aware(filter *self, const ikb_batch *slice, size_t place) {
    slice->results[place].searches--;
    if (may_restart(self, &self->aware, slice, place)) {
        self->open[self->open_count++] = (open_problem){place};
    } else {
        slice->results[place].searches++;
    }
}

static void run_stage(filter *self, const filter_stage *stage, const ikb_batch *slice) {
    for (size_t place = 0; place < slice->count; place++) {
        if (self->collides[place] && !slice->results[place].solved) {
            (stage == &self->aware ? open_for_aware : open_for_blind)(self, slice, place);
        }
    }
    while (self->open_count > 0) {
        run_round(self, stage, slice);
    }
}

static void solve_slice(filter *self, const ikb_batch *slice) {
    run_first(self, slice);
    run_stage(self, &self->blind, slice);
    if (self->aware.method) {
        run_stage(self, &self->aware, slice);
    }
}

void filter_solve(void *state, const ikb_batch *batch) {
    filter *self = state;
    if (batch->count <= self->room) { /* slicing would show in a single query's time */
        solve_slice(self, batch);
        return;
    }
    for (size_t first = 0; first < batch->count; first += self->room) {
        size_t left = batch->count - first;
        ikb_batch slice = ikb_default_batch();
        ikb_batch_slice(&slice, batch, self->task, first, left < self->room ? left : self->room);
        solve_slice(self, &slice);
    }
}
