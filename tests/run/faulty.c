/* Solvers that give the built-in lm's answers, except where they are told to go wrong. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <ikbench/plugin.h>

enum { NONE, CRASH, HANG, EXIT, NOT_FINITE, SILENT, VANDAL, DRIFT, CHATTER, GATE, CREATE };

static const ikb_option options[] = {
    {"fault", IKB_OPTION_CHOICE, NONE, 0, CREATE, "what goes wrong",
     "none|crash|hang|exit|nan|silent|vandal|drift|chatter|gate|create"},
    {"at", IKB_OPTION_INTEGER, 0, 0, 1e9, "the first problem that it goes wrong on"},
    {"every", IKB_OPTION_INTEGER, 1e9, 1, 1e9, "and how often after that"},
    {"iterations", IKB_OPTION_INTEGER, 100, 0, 1e9, "unused"},
    {0}};

typedef struct faulty {
    ikb_solver *inner;
    size_t pose_size, goals;
    int fault;
    uint64_t at, every, calls;
    bool counts_iterations;
} faulty;

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    faulty made = {.pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task)),
                   .goals = (size_t)ikb_task_settings(task)->goal_count,
                   .fault = (int)ikb_option_value(given, "fault"),
                   .at = (uint64_t)ikb_option_value(given, "at"),
                   .every = (uint64_t)ikb_option_value(given, "every"),
                   .counts_iterations = !(method->flags & IKB_METHOD_BLACK_BOX)};
    if (made.fault == CREATE) {
        abort();
    }
    if (made.goals > 1) {
        snprintf(error->message, sizeof error->message, "it takes one goal");
        return IKB_UNSUPPORTED;
    }
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = "lm";
    config.isa = IKB_ISA_SCALAR;
    faulty *self = malloc(sizeof *self);
    if (!self || ikb_solver_create(&made.inner, task, &config, error) != IKB_OK) {
        free(self);
        return IKB_FAILED;
    }
    *self = made;
    *state = self;
    return IKB_OK;
}

static void destroy(void *state) {
    ikb_solver_destroy(((faulty *)state)->inner);
    free(state);
}

static void hang(void) {
    for (;;) {
        pause();
    }
}

/* If FAULTY_GATE names a file, writes the process id there and waits to be killed. */
static void stop_at_gate(void) {
    const char *path = getenv("FAULTY_GATE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%d\n", (int)getpid());
        fclose(file);
        hang();
    }
}

static void go_wrong(faulty *self, const ikb_batch *one) {
    signal(SIGSEGV, SIG_DFL); /* past a sanitizer's handler */
    switch (self->fault) {
    case CRASH:
        raise(SIGSEGV);
        break;
    case HANG:
        hang();
        break;
    case EXIT:
        _exit(0);
    case NOT_FINITE:
        one->answers[0] = NAN;
        break;
    case VANDAL:
        ((ikb_target *)one->targets)->position[0] = 0;
        break;
    case DRIFT:
        one->answers[0] += 1e-12 * (double)(self->calls++ + 1) * getpid();
        break;
    case CHATTER:
        puts("chatter");
        break;
    case GATE:
        stop_at_gate();
        break;
    default:
        break;
    }
}

static void solve_batch(void *state, const ikb_batch *batch) {
    faulty *self = state;
    for (size_t i = 0; i < batch->count; i++) {
        ikb_batch one = ikb_default_batch();
        one.count = 1;
        one.seed = batch->seed;
        one.budget = batch->budget;
        one.first_id = batch->ids ? batch->ids[i] : batch->first_id + i;
        one.starts = batch->starts + i * self->pose_size;
        one.targets = batch->targets + i * self->goals;
        one.answers = batch->answers + i * self->pose_size;
        one.results = batch->results + i;
        bool struck = one.first_id >= self->at && (one.first_id - self->at) % self->every == 0;
        if (!struck || self->fault != SILENT) {
            ikb_solve(self->inner, &one);
        }
        if (!self->counts_iterations) {
            one.results->iterations = 0;
        }
        if (struck) {
            go_wrong(self, &one);
        }
    }
}

#define METHOD(its_name, its_flags)                                                                \
    {                                                                                              \
        .size = sizeof(ikb_method), .name = (its_name), .summary = "lm with a planted fault",      \
        .options = options, .flags = (its_flags), .create = create, .destroy = destroy,            \
        .solve_batch = solve_batch                                                                 \
    }

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method counting = METHOD("faulty", IKB_METHOD_ITERATIVE);
    static const ikb_method opaque = METHOD("opaque", IKB_METHOD_ITERATIVE | IKB_METHOD_BLACK_BOX);
    static const ikb_method *const methods[] = {&counting, &opaque};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 2};
    return &plugin;
}
