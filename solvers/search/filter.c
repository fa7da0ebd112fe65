/* The method answers a slice of the batch, and its claims are checked in full waves. A closed form
 * then lists the other solutions of each problem whose answer collides. Any other method runs again
 * from new starts, until an answer is free or the restarts or the budget are spent.
 *
 * Run k of a problem depends on (problem, id, seed, k) alone, and the first that succeeds is the
 * answer. So the last few problems can fill the lanes with their next several runs at once, and the
 * answers and counts are the same as if those had been made one after another. */
#include "solvers/search/filter.h"

#include "solvers/core/checker.h"
#include "solvers/core/collisions.h"
#include "solvers/core/error.h"
#include "solvers/core/options.h"
#include "solvers/core/random.h"
#include "solvers/core/registry.h"
#include "solvers/search/seeds.h"

enum {
    MOST_ROOM = 1024, /* problems in a slice, and runs in a round */
    ROOM_BYTES = 1 << 19,
    USUAL_RESTARTS = 32, /* for a method that has no such option */
};

/* A problem that has no free answer yet. */
typedef struct open_problem {
    size_t place;  /* in the slice */
    int32_t next;  /* the number of its next start */
    int32_t width; /* its runs in this round */
} open_problem;

struct filter {
    arena memory;
    filter_config config;
    ikb_checker *checker;
    seeds *seeds;
    size_t pose_size, goal_count, own_obstacles, room;
    int32_t restarts;
    int32_t lanes;       /* how many runs cost no more than one */
    int32_t search_cost; /* for a method that cannot count its iterations; otherwise 0 */

    double *starts; /* of a slice: the batch's own may be overwritten by its answers */
    open_problem *open;
    size_t open_count;
    double *list;

    /* The runs of a round. */
    size_t *places;
    uint64_t *ids;
    double *poses, *durations;
    ikb_target *targets;
    ikb_shape *obstacles;
    ikb_result *results;
    bool *collides;
};

/* ---- Setting up ---- */

static const ikb_option seed_options[] = {SEED_OPTIONS, {0}};

/* The index of one of SEED_OPTIONS among a method's, or -1. */
static int find_seed_option(const ikb_options *options, const ikb_option *wanted) {
    for (int i = 0; i < options->count; i++) {
        const ikb_option *own = options->declared[i];
        if (strcmp(own->name, wanted->name) == 0 && own->kind == wanted->kind &&
            (!wanted->choices || (own->choices && strcmp(own->choices, wanted->choices) == 0))) {
            return i;
        }
    }
    return -1;
}

/* A method that drew its first start from the table would ignore the filter's. */
void filter_adjust_options(ikb_options *options) {
    int index = find_seed_option(options, &seed_options[1]);
    if (index >= 0 && options->values[index] == seed_options[1].most) {
        options->values[index] = seed_options[1].initial;
    }
}

static void read_options(filter *self, const filter_config *config) {
    ikb_options own;
    options_declare(&own, &(ikb_method){.options = seed_options});
    own.values[0] = USUAL_RESTARTS;
    for (int i = 0; i < own.count; i++) {
        int index = find_seed_option(config->options, own.declared[i]);
        own.values[i] = index < 0 ? own.values[i] : config->options->values[index];
    }
    self->seeds = seeds_create(config->task, &own, &self->memory);
    self->restarts = config->restarts >= 0 ? config->restarts : (int32_t)fmin(own.values[0], 1e9);
    const ikb_method *method = config->method;
    bool races = ikb_option_value(config->options, "race") > 0;
    self->lanes =
        method->solve_batch && !races ? isa_lane_count(method->isa, method->precision) : 1;
    if (method->flags & IKB_METHOD_BLACK_BOX) {
        self->search_cost =
            (int32_t)fmin(fmax(ikb_option_value(config->options, "iterations"), 0), 1e9);
    }
}

static void take_memory(filter *self) {
    size_t obstacles = self->config.keeps_clear ? self->own_obstacles : 0;
    size_t row_bytes = 2 * self->pose_size * sizeof(double) +
                       self->goal_count * sizeof(ikb_target) + obstacles * sizeof(ikb_shape);
    self->room = MOST_ROOM;
    while (self->room > MOST_LANES && self->room * row_bytes > ROOM_BYTES) {
        self->room /= 2;
    }
    arena *memory = &self->memory;
    self->starts = ARENA_NEW(memory, double, self->room * self->pose_size);
    self->open = ARENA_NEW(memory, open_problem, self->room);
    self->list =
        ARENA_NEW(memory, double, self->config.method->solve_all ? LIST_ROOM * self->pose_size : 0);
    self->places = ARENA_NEW(memory, size_t, self->room);
    self->ids = ARENA_NEW(memory, uint64_t, self->room);
    self->poses = ARENA_NEW(memory, double, self->room * self->pose_size);
    self->durations = ARENA_NEW(memory, double, self->room);
    self->targets = ARENA_NEW(memory, ikb_target, self->room * self->goal_count);
    self->obstacles = ARENA_NEW(memory, ikb_shape, self->room * obstacles);
    self->results = ARENA_NEW(memory, ikb_result, self->room);
    self->collides = ARENA_NEW(memory, bool, self->room);
}

ikb_status filter_create(filter **out, const filter_config *config, ikb_error *error) {
    arena memory = {0};
    filter *self = *out = ARENA_NEW(&memory, filter, 1);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    const ikb_task_config *settings = ikb_task_settings(config->task);
    *self = (filter){.memory = memory,
                     .config = *config,
                     .pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(config->task)),
                     .goal_count = (size_t)settings->goal_count,
                     .own_obstacles = (size_t)settings->collisions->problem_obstacles};
    self->config.options = NULL;
    read_options(self, config);
    take_memory(self);
    if (self->memory.failed) {
        return FAIL_MEMORY(error);
    }
    /* A method that takes problems singly has no lanes of its own, and gets the fastest check. */
    ikb_isa isa = config->method->solve_batch ? config->method->isa : IKB_ISA_BEST;
    return config->keeps_clear ? IKB_OK
                               : ikb_checker_create(&self->checker, config->task, isa,
                                                    config->method->precision, error);
}

void filter_destroy(filter *self) {
    if (self) {
        ikb_checker_destroy(self->checker);
        arena_free(self->memory);
    }
}

void filter_add_usage(const filter *self, ikb_usage *usage) {
    size_t table = seeds_table_bytes(self->seeds);
    usage->table_bytes += table;
    usage->workspace_bytes +=
        self->memory.bytes - table + (self->checker ? self->checker->bytes : 0);
}

/* ---- Solving ---- */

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

static bool may_restart(const filter *self, const ikb_batch *slice, size_t place) {
    bool is_free = !(self->config.method->flags & IKB_METHOD_ITERATIVE);
    bool is_timed = (self->config.method->flags & IKB_METHOD_KEEPS_SPEEDS) && slice->durations &&
                    isfinite(slice->durations[place]);
    return !is_timed && slice->results[place].searches <= self->restarts &&
           (is_free || budget_left(self, slice, place) != 0);
}

/* False if the method cannot list this problem's solutions. */
static bool take_free_branch(filter *self, const ikb_batch *slice, size_t place) {
    if (!self->config.method->solve_all || self->config.keeps_clear) {
        return false;
    }
    seed_request request = request_for(self, slice, place, 0);
    ikb_problem problem = {sizeof problem, self->starts + place * self->pose_size, request.targets,
                           request.seed, request.id};
    int count = self->config.method->solve_all(self->config.state, &problem, self->list, LIST_ROOM);
    const ikb_shape *own = batch_obstacles(slice, self->config.task, place);
    if (checker_keep_free(self->checker, self->list, count, own) > 0) {
        memcpy(slice->answers + place * self->pose_size, self->list,
               self->pose_size * sizeof(double));
        slice->results[place].solved = 1;
    }
    return count > 0;
}

static void run_first(filter *self, const ikb_batch *slice) {
    ikb_batch first = *slice;
    memcpy(self->starts, slice->starts, slice->count * self->pose_size * sizeof(double));
    if (seeds_replace_start(self->seeds)) {
        first.starts =
            memcpy(self->poses, self->starts, slice->count * self->pose_size * sizeof(double));
        for (size_t i = 0; i < slice->count; i++) {
            seed_request request = request_for(self, slice, i, 0);
            seeds_draw(self->seeds, self->poses + i * self->pose_size, &request);
        }
    }
    self->config.drive(self->config.driver, &first);
    if (self->checker) {
        pose_rows rows = {slice->answers, slice->obstacles, NULL, slice->count};
        checker_revoke_claims(self->checker, rows, slice->results, self->collides);
    }
    self->open_count = 0;
    for (size_t i = 0; i < slice->count; i++) {
        ikb_result *result = &slice->results[i];
        if (self->checker ? self->collides[i] : !result->solved) {
            result->searches = result->searches > 1 ? result->searches : 1;
            if (!take_free_branch(self, slice, i) && may_restart(self, slice, i)) {
                self->open[self->open_count++] = (open_problem){i, result->searches};
            }
        }
    }
}

/* Enough runs to fill the lanes, and more for a problem that has often failed. A budget must not be
 * overspent, and so allows one at a time. */
static int32_t choose_width(const filter *self, const ikb_batch *slice, const open_problem *each) {
    if (self->lanes == 1 || slice->budget >= 0) {
        return 1;
    }
    int32_t to_fill = self->lanes / (int32_t)self->open_count;
    int32_t by_failures = 1 + each->next / 3;
    int32_t width = to_fill > by_failures ? to_fill : by_failures;
    int32_t left = self->restarts + 1 - slice->results[each->place].searches;
    return width < left ? width : left;
}

static void add_run(filter *self, const ikb_batch *slice, size_t run, size_t place, int number) {
    seed_request request = request_for(self, slice, place, number);
    double *start = self->poses + run * self->pose_size;
    memcpy(start, self->starts + place * self->pose_size, self->pose_size * sizeof *start);
    seeds_draw(self->seeds, start, &request);
    self->places[run] = place;
    self->ids[run] = random_mix(random_mix(request.id) + (uint64_t)number);
    self->durations[run] = slice->durations ? slice->durations[place] : 0;
    memcpy(self->targets + run * self->goal_count, request.targets,
           self->goal_count * sizeof(ikb_target));
    if (self->config.keeps_clear && self->own_obstacles > 0) {
        memcpy(self->obstacles + run * self->own_obstacles,
               slice->obstacles + place * self->own_obstacles,
               self->own_obstacles * sizeof(ikb_shape));
    }
}

/* The runs of a round share a budget, so problems with a different remainder wait. */
static ikb_batch plan_round(filter *self, const ikb_batch *slice) {
    ikb_batch round = {.size = sizeof round,
                       .starts = self->poses,
                       .targets = self->targets,
                       .answers = self->poses,
                       .results = self->results,
                       .seed = slice->seed,
                       .ids = self->ids,
                       .budget = budget_left(self, slice, self->open[0].place),
                       .durations = slice->durations ? self->durations : NULL,
                       .obstacles = self->config.keeps_clear ? self->obstacles : NULL};
    for (open_problem *each = self->open; each < self->open + self->open_count; each++) {
        bool joins = budget_left(self, slice, each->place) == round.budget;
        int32_t width = joins ? choose_width(self, slice, each) : 0;
        for (each->width = 0; each->width < width && round.count < self->room; each->width++) {
            add_run(self, slice, round.count++, each->place, each->next + each->width);
        }
    }
    return round;
}

/* Counts a run towards its problem, and says whether another should follow. A run that needed more
 * searches than were left does not count as a success. */
static bool count_run(filter *self, const ikb_batch *slice, size_t run) {
    size_t place = self->places[run];
    ikb_result *total = &slice->results[place];
    ikb_result found = self->results[run];
    int64_t searches = (int64_t)total->searches + (found.searches > 1 ? found.searches : 1);
    int64_t iterations = (int64_t)total->iterations + found.iterations;
    bool is_allowed = searches <= self->restarts + 1;
    *total = (ikb_result){iterations < INT32_MAX ? (int32_t)iterations : INT32_MAX,
                          is_allowed ? (int32_t)searches : self->restarts + 1,
                          found.solved && is_allowed};
    if (total->solved) {
        memcpy(slice->answers + place * self->pose_size, self->poses + run * self->pose_size,
               self->pose_size * sizeof(double));
    }
    return !total->solved && may_restart(self, slice, place);
}

static void run_round(filter *self, const ikb_batch *slice) {
    ikb_batch round = plan_round(self, slice);
    self->config.drive(self->config.driver, &round);
    if (self->checker) {
        pose_rows rows = {self->poses, slice->obstacles, self->places, round.count};
        checker_revoke_claims(self->checker, rows, self->results, NULL);
    }
    size_t kept = 0;
    for (size_t i = 0, run = 0; i < self->open_count; i++) {
        open_problem each = self->open[i];
        bool stays_open = true;
        for (int32_t k = 0; k < each.width; k++, run++) {
            stays_open = stays_open && count_run(self, slice, run);
        }
        if (stays_open) {
            self->open[kept++] = (open_problem){each.place, each.next + each.width};
        }
    }
    self->open_count = kept;
}

void filter_solve(void *state, const ikb_batch *batch) {
    filter *self = state;
    for (size_t first = 0; first < batch->count; first += self->room) {
        size_t left = batch->count - first;
        ikb_batch slice = ikb_default_batch();
        ikb_batch_slice(&slice, batch, self->config.task, first,
                        left < self->room ? left : self->room);
        run_first(self, &slice);
        while (self->open_count > 0) {
            run_round(self, &slice);
        }
    }
}
