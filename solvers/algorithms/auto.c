/* Chooses the methods for a task. Each takes the problems that the last has left, from where it
 * left them: the first closed form that applies, then `lm` with restarts, then the last resort. */
#include <stdio.h>

#include "solvers/algorithms/last_resort.h"
#include "solvers/core/arena.h"
#include "solvers/core/error.h"
#include "solvers/core/features.h"
#include "solvers/core/goal_bounds.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "solvers/core/search_options.h"
#include "solvers/core/turns.h"
#include "solvers/lanes/wide.h"

enum {
    LEFTOVER_ROOM = 256,       /* problems that are gathered for one call of a later stage */
    LEFTOVER_VALUES = 1 << 15, /* and fewer, if their poses would have more values than this */
    SPEC_SIZE = 96,
    SPARE_ITERATIONS = 32, /* after these, `lm` finds a narrow window sooner than sampling does */
    FEW_RESTARTS = 8       /* for what a closed form has all but proved to be out of reach */
};

/* A tolerance above this, in reaches or radians, admits poses that are far from any exact one. */
#define LOOSE 1e-3
/* In reaches. Further from the origin, single precision is coarser than a claim allows for. */
#define FAR 3.0

static const struct {
    const char *name;
    bool complete; /* the rig has no freedom to spare, and every solution is tried */
} closed_forms[] = {{"analytic-6r", true}, {"limb", false},        {"two-bone", false},
                    {"analytic-3r", true}, {"analytic-7r", false}, {"aim", false}};

/* A method is called directly, since the solver around `auto` has applied the controls already. */
typedef struct stage {
    const ikb_method *method; /* NULL for none */
    void *state;
} stage;

typedef struct automatic {
    arena memory;
    const ikb_task *task;
    stage closed, numerical, last_resort;
    bool is_complete;            /* the closed form is */
    bool doubts_all, doubts_far; /* which claims in single precision are checked in double */
    goal_bound *bounds;
    turns turns;
    size_t pose_size, goal_count, room;

    double *starts; /* a copy, for a batch that is solved in place */

    /* What a stage has left for the next. */
    size_t *places; /* in the batch */
    uint64_t *ids;
    double *poses;
    ikb_target *targets;
    ikb_result *results;
} automatic;

static const ikb_option options[] = {
    ITERATIONS_OPTION(100),
    {.name = "restarts",
     .kind = IKB_OPTION_INTEGER,
     .initial = 100,
     .least = 0,
     .most = 1e5,
     .help = "further searches after the first has failed; if not given, 8 after a complete closed "
             "form"},
    {.name = "last-resort",
     .kind = IKB_OPTION_INTEGER,
     .initial = 1000,
     .least = 0,
     .most = 1e5,
     .help = "searches in double precision for any pose within the tolerances, after all else has "
             "failed; if not given, 0 when restarts is, and 9 after a complete closed form"},
    RACE_OPTION,
    {0},
};

static ikb_status stage_create(stage *out, const ikb_method *method, const char *spec,
                               const ikb_task *task, ikb_error *error) {
    ikb_options given;
    TRY(options_parse(&given, method, spec, error));
    TRY(features_check_task(method, task, error));
    TRY(method->create(&out->state, method, task, &given, error));
    out->method = method;
    return IKB_OK;
}

/* Of a listed solver, in this variant. */
static ikb_status stage_create_named(stage *out, const char *spec, const ikb_task *task,
                                     ikb_error *error) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.isa = LANES_ISA;
    config.precision = BY_PRECISION(IKB_F32, IKB_F64);
    const ikb_method *method;
    TRY(registry_find(&method, &config, error));
    return stage_create(out, method, spec, task, error);
}

static bool has_stiff_joint(const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_task_joint_moves(task, i) && ikb_rig_joint(rig, i)->stiffness > 0) {
            return true;
        }
    }
    return false;
}

static void closed_form_spec(char *spec, size_t capacity, const char *name,
                             const ikb_options *given) {
    if (strcmp(name, "analytic-7r") != 0) {
        (void)snprintf(spec, capacity, "%s", name);
        return;
    }
    int race = (int)ikb_option_value(given, "race");
    int other_lanes = race ? LANES - 1 : 0;
    (void)snprintf(spec, capacity, "%s:iterations=%d,race=%d,restarts=%d", name,
                   (int)fmin(ikb_option_value(given, "iterations"), SPARE_ITERATIONS), race,
                   (int)fmin(ikb_option_value(given, "restarts"), other_lanes));
}

static ikb_status choose_closed_form(automatic *self, const ikb_options *given, ikb_error *error) {
    for (size_t i = 0; i < COUNT_OF(closed_forms) && !self->closed.method; i++) {
        /* Stiffness decides how spare freedom is used, which is for `lm` to weigh. */
        if (!closed_forms[i].complete && has_stiff_joint(self->task)) {
            continue;
        }
        char spec[SPEC_SIZE];
        closed_form_spec(spec, sizeof spec, closed_forms[i].name, given);
        ikb_status status = stage_create_named(&self->closed, spec, self->task, error);
        if (status != IKB_OK && status != IKB_UNSUPPORTED) {
            return status;
        }
        self->is_complete = status == IKB_OK && closed_forms[i].complete;
    }
    error->message[0] = '\0';
    return IKB_OK;
}

/* Damped each by its own error, the goal that is met first would hold such a link against the
 * other. */
static bool has_goals_on_one_link(const ikb_task *task) {
    for (int g = 1; g < ikb_task_settings(task)->goal_count; g++) {
        for (int earlier = 0; earlier < g; earlier++) {
            if (ikb_task_goal(task, g)->tip == ikb_task_goal(task, earlier)->tip) {
                return true;
            }
        }
    }
    return false;
}

static ikb_status add_lm(automatic *self, const ikb_options *given, ikb_error *error) {
    bool few = self->is_complete && !ikb_option_given(given, "restarts");
    char spec[SPEC_SIZE];
    (void)snprintf(spec, sizeof spec, "lm:iterations=%d,restarts=%d,race=%d,per-goal=%d",
                   (int)ikb_option_value(given, "iterations"),
                   few ? FEW_RESTARTS : (int)ikb_option_value(given, "restarts"),
                   (int)ikb_option_value(given, "race"), !has_goals_on_one_link(self->task));
    return stage_create_named(&self->numerical, spec, self->task, error);
}

static ikb_status add_last_resort(automatic *self, const ikb_options *given, ikb_error *error) {
    const ikb_task_config *settings = ikb_task_settings(self->task);
    int searches = (int)ikb_option_value(given, "last-resort");
    if (!ikb_option_given(given, "last-resort")) {
        bool is_loose = settings->rotation_tolerance > LOOSE ||
                        settings->position_tolerance > LOOSE * ikb_task_reach(self->task);
        searches = ikb_option_given(given, "restarts") ? 0
                   : self->is_complete && !is_loose    ? FEW_RESTARTS + 1
                                                       : searches;
    }
    if (searches == 0) {
        return IKB_OK;
    }
    char spec[SPEC_SIZE];
    (void)snprintf(spec, sizeof spec, "last-resort:iterations=%d,restarts=%d,race=%d",
                   (int)ikb_option_value(given, "iterations"), searches - 1,
                   (int)ikb_option_value(given, "race"));
    return stage_create(&self->last_resort, &LAST_RESORT, spec, self->task, error);
}

/* A claim leaves a margin for the rounding of lengths as long as the reach. That is too little for
 * a tip that strays further, for a search that aims at a target near the eye, and for a tolerance
 * of a few roundings. */
static void choose_doubts(automatic *self) {
    const double few_roundings = 32 * REAL_EPSILON;
    const ikb_task_config *settings = ikb_task_settings(self->task);
    double reach = ikb_task_reach(self->task);
    for (int g = 0; g < settings->goal_count; g++) {
        ikb_match match = ikb_task_goal(self->task, g)->match;
        double rotation = match == IKB_MATCH_POSITION ? HUGE_VAL : settings->rotation_tolerance;
        bool is_searched_aim = match == IKB_MATCH_AIM && !self->closed.method;
        self->doubts_all |= rotation < (is_searched_aim ? LOOSE : few_roundings);
        self->doubts_far |=
            vec3_length(self->bounds[g].centre) + self->bounds[g].radius > FAR * reach;
    }
    self->doubts_all |= settings->position_tolerance < few_roundings * reach;
}

static ikb_status prepare(automatic *self, const ikb_options *given, ikb_error *error) {
    TRY(choose_closed_form(self, given, error));
    TRY(add_lm(self, given, error));
    TRY(add_last_resort(self, given, error));
    self->pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(self->task));
    self->goal_count = (size_t)ikb_task_settings(self->task)->goal_count;
    self->room = LEFTOVER_ROOM;
    while (self->room > 16 && self->room * self->pose_size > LEFTOVER_VALUES) {
        self->room /= 2;
    }
    arena *memory = &self->memory;
    self->bounds = goal_bounds_find(self->task, memory);
    self->turns = turns_find(self->task, memory);
    self->starts =
        ARENA_NEW(memory, double, self->turns.count > 0 ? self->room * self->pose_size : 0);
    self->places = ARENA_NEW(memory, size_t, self->room);
    self->ids = ARENA_NEW(memory, uint64_t, self->room);
    self->poses = ARENA_NEW(memory, double, self->room * self->pose_size);
    self->targets = ARENA_NEW(memory, ikb_target, self->room * self->goal_count);
    self->results = ARENA_NEW(memory, ikb_result, self->room);
    if (memory->failed) {
        return FAIL_MEMORY(error);
    }
    if (BY_PRECISION(true, false) && self->last_resort.method) {
        choose_doubts(self);
    }
    return IKB_OK;
}

static void stage_destroy(stage *self) {
    if (self->method) {
        self->method->destroy(self->state);
    }
}

static void destroy(void *state) {
    automatic *self = state;
    stage_destroy(&self->closed);
    stage_destroy(&self->numerical);
    stage_destroy(&self->last_resort);
    arena_free(self->memory);
}

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    (void)method;
    arena memory = {0};
    automatic *self = ARENA_NEW(&memory, automatic, 1);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    self->memory = memory;
    self->task = task;
    ikb_status status = prepare(self, given, error);
    if (status != IKB_OK) {
        destroy(self);
        return status;
    }
    *state = self;
    return IKB_OK;
}

static void take_nearest_turns(const automatic *self, const ikb_batch *batch, size_t problem) {
    size_t row = problem * self->pose_size;
    turns_take_nearest(&self->turns, batch->answers + row, batch->starts + row);
}

/* The last resort does not look for the least error, so only its solutions replace an answer. */
static void solve_leftovers(automatic *self, const stage *next, const ikb_batch *batch,
                            size_t count, int32_t spent) {
    bool is_last = next == &self->last_resort;
    ikb_batch rest = *batch;
    rest.count = count;
    rest.starts = rest.answers = self->poses;
    rest.targets = self->targets;
    rest.results = self->results;
    rest.ids = self->ids;
    rest.seed = is_last ? ~batch->seed : batch->seed;
    rest.budget = batch->budget < 0 ? -1 : batch->budget > spent ? batch->budget - spent : 0;
    next->method->solve_batch(next->state, &rest);
    for (size_t i = 0; i < count; i++) {
        ikb_result found = self->results[i];
        ikb_result *total = &batch->results[self->places[i]];
        bool is_confirmed = total->solved && found.iterations == 0;
        if (!is_last || (found.solved && !is_confirmed)) {
            memcpy(batch->answers + self->places[i] * self->pose_size,
                   self->poses + i * self->pose_size, self->pose_size * sizeof(double));
            take_nearest_turns(self, batch, self->places[i]);
        }
        if (is_last) {
            found.searches = total->searches + (found.iterations > 0 ? found.searches : 0);
        }
        *total = (ikb_result){total->iterations + found.iterations, found.searches, found.solved};
    }
}

static bool needs_last_resort(const automatic *self, const ikb_target *targets, bool claimed) {
    if (!claimed) {
        return goal_bounds_admit(self->bounds, self->task, targets);
    }
    bool is_doubted = self->doubts_all;
    for (size_t g = 0; self->doubts_far && g < self->goal_count; g++) {
        is_doubted |=
            vec3_length(vec3_read(targets[g].position)) > FAR * ikb_task_reach(self->task);
    }
    return is_doubted;
}

/* Gives `next` the problems that are left for it, from `first` on. */
static void pass_on(automatic *self, const stage *next, const ikb_batch *batch, size_t first) {
    size_t count = 0;
    int32_t spent = 0; /* by each of those gathered, so that they can share a budget */
    for (size_t i = first; i < batch->count; i++) {
        const ikb_target *targets = batch->targets + i * self->goal_count;
        ikb_result so_far = batch->results[i];
        if (next == &self->last_resort ? !needs_last_resort(self, targets, so_far.solved)
                                       : so_far.solved) {
            continue;
        }
        if (count == self->room ||
            (count > 0 && batch->budget >= 0 && so_far.iterations != spent)) {
            solve_leftovers(self, next, batch, count, spent);
            count = 0;
        }
        spent = so_far.iterations;
        self->places[count] = i;
        self->ids[count] = batch->ids ? batch->ids[i] : batch->first_id + i;
        memcpy(self->poses + count * self->pose_size, batch->answers + i * self->pose_size,
               self->pose_size * sizeof(double));
        memcpy(self->targets + count * self->goal_count, targets,
               self->goal_count * sizeof *targets);
        count++;
    }
    if (count > 0) {
        solve_leftovers(self, next, batch, count, spent);
    }
}

static size_t first_unsolved(const ikb_batch *batch, size_t from) {
    while (from < batch->count && batch->results[from].solved) {
        from++;
    }
    return from;
}

static void run_stages(automatic *self, const ikb_batch *batch) {
    const stage *opening = self->closed.method ? &self->closed : &self->numerical;
    opening->method->solve_batch(opening->state, batch);
    /* A complete closed form has taken the nearest turns already, to choose its branch. */
    for (size_t i = 0; self->turns.count > 0 && !self->is_complete && i < batch->count; i++) {
        take_nearest_turns(self, batch, i);
    }
    size_t first = first_unsolved(batch, 0);
    if (self->closed.method) {
        pass_on(self, &self->numerical, batch, first);
    }
    if (self->last_resort.method) {
        bool doubts = self->doubts_all || self->doubts_far;
        pass_on(self, &self->last_resort, batch, doubts ? 0 : first_unsolved(batch, first));
    }
}

static void solve(void *state, const ikb_batch *batch) {
    automatic *self = state;
    if (batch->answers != batch->starts || self->turns.count == 0) {
        run_stages(self, batch);
        return;
    }
    /* The nearest turns need the starts after the answers have replaced them. */
    for (size_t first = 0; first < batch->count; first += self->room) {
        size_t left = batch->count - first;
        ikb_batch slice = ikb_default_batch();
        ikb_batch_slice(&slice, batch, self->task, first, left < self->room ? left : self->room);
        slice.starts =
            memcpy(self->starts, slice.starts, slice.count * self->pose_size * sizeof(double));
        run_stages(self, &slice);
    }
}

static int solve_all(void *state, const ikb_problem *problem, double *answers, int capacity) {
    const stage *closed = &((automatic *)state)->closed;
    return closed->method && closed->method->solve_all
               ? closed->method->solve_all(closed->state, problem, answers, capacity)
               : -1;
}

static void add_usage(ikb_usage *sum, const stage *part) {
    ikb_usage own = {.size = sizeof own};
    if (part->method && part->method->usage) {
        part->method->usage(part->state, &own);
    }
    sum->workspace_bytes += own.workspace_bytes;
    sum->table_bytes += own.table_bytes;
    sum->lane_slots += own.lane_slots;
    sum->busy_lane_slots += own.busy_lane_slots;
}

static void usage(const void *state, ikb_usage *out) {
    const automatic *self = state;
    out->workspace_bytes = self->memory.bytes;
    add_usage(out, &self->numerical);
    if (self->closed.method && !(self->closed.method->flags & IKB_METHOD_ITERATIVE)) {
        out->lane_slots = out->busy_lane_slots = 0; /* those of a few leftovers would mislead */
    }
    add_usage(out, &self->closed);
    ikb_usage rare = {.size = sizeof rare};
    add_usage(&rare, &self->last_resort);
    out->workspace_bytes += rare.workspace_bytes;
}

const ikb_method METHOD(auto) = {METHOD_VARIANT,
                                 .name = "auto",
                                 .takes = IKB_TAKES_V1,
                                 .form = IKB_FORM_OWN,
                                 .summary = "a closed form where one applies, and lm with restarts",
                                 .source = "the solvers that it chooses from",
                                 .options = options,
                                 .flags = IKB_METHOD_ITERATIVE,
                                 .create = create,
                                 .destroy = destroy,
                                 .solve_batch = solve,
                                 .solve_all = solve_all,
                                 .usage = usage};
