/* Solvers whose best options are known. They give the built-in lm's answers, but only to a share of
 * the problems, which grows with `depth` and is whole where `angle` is near 40. Depth costs time.
 */
#include <stdlib.h>
#include <time.h>

#include <ikbench/plugin.h>

#include "solvers/core/random.h"

static const ikb_option options[] = {
    {"angle", IKB_OPTION_NUMBER, 1, 0, 1000, "best from 20 to 80", NULL, 0.1, 1000},
    {"depth", IKB_OPTION_INTEGER, 0, 0, 3, "enough from 1; takes depth^3 * 30 us", NULL, 0, 3},
    {"brittle", IKB_OPTION_FLAG, 0, 0, 1, "crash where depth is 2"},
    {0}};

typedef struct bowl {
    ikb_solver *inner;
    size_t pose_size;
    double share, delay_ns;
    bool crashes;
} bowl;

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    double depth = ikb_option_value(given, "depth");
    double astray = fmax(0, fabs(log2(ikb_option_value(given, "angle") / 40)) - 1);
    bowl made = {.pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task)),
                 .share = (depth > 0 ? 1 : 0.5) / (1 + astray),
                 .delay_ns = 3e4 * depth * depth * depth,
                 .crashes = ikb_option_value(given, "brittle") != 0 && depth == 2};
    made.share *= method->precision == IKB_F32 ? 0.5 : 1;
    made.delay_ns *= method->precision == IKB_F32 ? 0 : 1;
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = "lm:restarts=20";
    config.isa = IKB_ISA_SCALAR;
    bowl *self = malloc(sizeof *self);
    if (!self || ikb_solver_create(&made.inner, task, &config, error) != IKB_OK) {
        free(self);
        return IKB_FAILED;
    }
    *self = made;
    *state = self;
    return IKB_OK;
}

static void destroy(void *state) {
    ikb_solver_destroy(((bowl *)state)->inner);
    free(state);
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void solve_batch(void *state, const ikb_batch *batch) {
    const bowl *self = state;
    if (self->crashes) {
        abort();
    }
    ikb_solve(self->inner, batch);
    for (size_t i = 0; i < batch->count; i++) {
        random_stream stream = random_start(0, batch->ids ? batch->ids[i] : batch->first_id + i);
        if (random_between(&stream, 0, 1) >= self->share) {
            size_t at = i * self->pose_size;
            memmove(&batch->answers[at], &batch->starts[at], self->pose_size * sizeof(double));
        }
    }
    double until = now_ns() + self->delay_ns * (double)batch->count;
    while (now_ns() < until) {
    }
}

/* The f32 build is far faster, and solves half as many. */
#define METHOD(its_precision)                                                                      \
    {                                                                                              \
        .size = sizeof(ikb_method), .name = "bowl", .summary = "lm with planted optima",           \
        .options = options, .precision = (its_precision), .create = create, .destroy = destroy,    \
        .solve_batch = solve_batch                                                                 \
    }

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method wide = METHOD(IKB_F64);
    static const ikb_method narrow = METHOD(IKB_F32);
    static const ikb_method *const methods[] = {&wide, &narrow};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 2};
    return &plugin;
}
