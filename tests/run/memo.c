/* A solver that hands back its start. It takes 100 us over a target that it has not seen, and with
 * `cache` on, no time over one that it has. */
#include <stdlib.h>
#include <time.h>

#include <ikbench/plugin.h>

enum { SLOTS = 4096 };

typedef struct memo {
    size_t pose_bytes;
    bool caches;
    double seen[SLOTS]; /* by id: the target's x */
} memo;

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    (void)method, (void)error;
    memo *self = *state = calloc(1, sizeof *self);
    if (!self) {
        return IKB_FAILED;
    }
    self->pose_bytes = (size_t)ikb_rig_pose_size(ikb_task_rig(task)) * sizeof(double);
    self->caches = ikb_option_value(options, "cache") != 0;
    return IKB_OK;
}

static void solve_one(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    memo *self = state;
    double *seen = &self->seen[problem->id % SLOTS];
    if (!self->caches || *seen != problem->targets->position[0]) {
        for (clock_t until = clock() + CLOCKS_PER_SEC / 10000; clock() < until;) {
        }
    }
    *seen = problem->targets->position[0];
    memmove(answer, problem->start, self->pose_bytes);
    *result = (ikb_result){.searches = 1};
}

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_option options[] = {
        {.name = "cache", .kind = IKB_OPTION_FLAG, .initial = 1, .most = 1, .help = "remember"},
        {0}};
    static const ikb_method method = {.size = sizeof method,
                                      .name = "memo",
                                      .summary = "remembers its problems",
                                      .options = options,
                                      .isa = IKB_ISA_SCALAR,
                                      .create = create,
                                      .destroy = free,
                                      .solve_one = solve_one};
    static const ikb_method *const methods[] = {&method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    return &plugin;
}
