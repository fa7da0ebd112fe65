/* A solver whose answers are NaN, so that a run spends its time on generating problems alone. */
#include <ikbench/plugin.h>

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    (void)method;
    (void)options;
    (void)error;
    *state = (void *)ikb_task_rig(task);
    return IKB_OK;
}

static void destroy(void *state) {
    (void)state;
}

static void solve_one(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    (void)problem;
    for (int i = 0; i < ikb_rig_pose_size(state); i++) {
        answer[i] = NAN;
    }
    *result = (ikb_result){.searches = 1};
}

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method method = {.size = sizeof method,
                                      .name = "no-answers",
                                      .summary = "Answers nothing",
                                      .create = create,
                                      .destroy = destroy,
                                      .solve_one = solve_one};
    static const ikb_method *const methods[] = {&method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    return &plugin;
}
