/* Chooses the method for a task: the first closed form that takes it, and then `lm` with restarts
 * for the problems that are left, from where the closed form left them. Without a closed form, `lm`
 * has them all. Both run in this variant's instruction set and precision. */
#include <stdio.h>

#include "solvers/core/arena.h"
#include "solvers/core/error.h"
#include "solvers/core/features.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "solvers/core/search_options.h"
#include "solvers/lanes/wide.h"

enum {
    LEFTOVER_ROOM = 256,   /* problems that are gathered for one call of `lm` */
    SPARE_ITERATIONS = 32, /* after these, `lm` finds a narrow window sooner than sampling does */
    FEW_RESTARTS = 8       /* for what a closed form has all but proved to be out of reach */
};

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
    stage closed, numerical;
    size_t pose_size, goal_count;

    /* What the closed form left unsolved. */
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
    RACE_OPTION,
    {0},
};

static ikb_status stage_create(stage *out, const char *spec, const ikb_task *task,
                               ikb_error *error) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.isa = LANES_ISA;
    config.precision = BY_PRECISION(IKB_F32, IKB_F64);
    const ikb_method *method;
    ikb_options given;
    TRY(registry_find(&method, &config, error));
    TRY(options_parse(&given, method, spec, error));
    TRY(features_check_task(method, task, error));
    TRY(method->create(&out->state, method, task, &given, error));
    out->method = method;
    return IKB_OK;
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

static ikb_status choose_stages(automatic *self, const ikb_task *task, const ikb_options *given,
                                ikb_error *error) {
    char spec[96];
    int restarts = (int)ikb_option_value(given, "restarts");
    for (size_t i = 0; i < COUNT_OF(closed_forms) && !self->closed.method; i++) {
        /* Stiffness decides how spare freedom is used, which is for `lm` to weigh. */
        if (!closed_forms[i].complete && has_stiff_joint(task)) {
            continue;
        }
        closed_form_spec(spec, sizeof spec, closed_forms[i].name, given);
        ikb_status status = stage_create(&self->closed, spec, task, error);
        if (status != IKB_OK && status != IKB_UNSUPPORTED) {
            return status;
        }
        if (status == IKB_OK && closed_forms[i].complete && !ikb_option_given(given, "restarts")) {
            restarts = FEW_RESTARTS;
        }
    }
    error->message[0] = '\0';
    (void)snprintf(spec, sizeof spec, "lm:iterations=%d,restarts=%d,race=%d",
                   (int)ikb_option_value(given, "iterations"), restarts,
                   (int)ikb_option_value(given, "race"));
    return stage_create(&self->numerical, spec, task, error);
}

static ikb_status make_room(automatic *self, const ikb_task *task, ikb_error *error) {
    size_t room = self->closed.method ? LEFTOVER_ROOM : 0;
    self->pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    self->goal_count = (size_t)ikb_task_settings(task)->goal_count;
    self->places = ARENA_NEW(&self->memory, size_t, room);
    self->ids = ARENA_NEW(&self->memory, uint64_t, room);
    self->poses = ARENA_NEW(&self->memory, double, self->pose_size *room);
    self->targets = ARENA_NEW(&self->memory, ikb_target, self->goal_count * room);
    self->results = ARENA_NEW(&self->memory, ikb_result, room);
    return self->memory.failed ? FAIL_MEMORY(error) : IKB_OK;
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
    ikb_status status = choose_stages(self, task, given, error);
    status = status == IKB_OK ? make_room(self, task, error) : status;
    if (status != IKB_OK) {
        destroy(self);
        return status;
    }
    *state = self;
    return IKB_OK;
}

static void solve_leftovers(automatic *self, const ikb_batch *batch, size_t count, int32_t spent) {
    ikb_batch rest = *batch;
    rest.count = count;
    rest.starts = rest.answers = self->poses;
    rest.targets = self->targets;
    rest.results = self->results;
    rest.ids = self->ids;
    rest.budget = batch->budget < 0 ? -1 : batch->budget > spent ? batch->budget - spent : 0;
    self->numerical.method->solve_batch(self->numerical.state, &rest);
    for (size_t i = 0; i < count; i++) {
        memcpy(batch->answers + self->places[i] * self->pose_size,
               self->poses + i * self->pose_size, self->pose_size * sizeof(double));
        self->results[i].iterations += batch->results[self->places[i]].iterations;
        batch->results[self->places[i]] = self->results[i];
    }
}

static void solve(void *state, const ikb_batch *batch) {
    automatic *self = state;
    if (!self->closed.method) {
        self->numerical.method->solve_batch(self->numerical.state, batch);
        return;
    }
    self->closed.method->solve_batch(self->closed.state, batch);
    size_t count = 0;
    int32_t spent = 0; /* by each of those gathered, so that they can share a budget */
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->results[i].solved) {
            continue;
        }
        if (count == LEFTOVER_ROOM || (count > 0 && batch->results[i].iterations != spent)) {
            solve_leftovers(self, batch, count, spent);
            count = 0;
        }
        spent = batch->results[i].iterations;
        self->places[count] = i;
        self->ids[count] = batch->ids ? batch->ids[i] : batch->first_id + i;
        memcpy(self->poses + count * self->pose_size, batch->answers + i * self->pose_size,
               self->pose_size * sizeof(double));
        memcpy(self->targets + count * self->goal_count, batch->targets + i * self->goal_count,
               self->goal_count * sizeof(ikb_target));
        count++;
    }
    if (count > 0) {
        solve_leftovers(self, batch, count, spent);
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
