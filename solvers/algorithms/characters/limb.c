/* A limb of seven freedoms in closed form: a ball, an elbow and a ball, with a pose goal
 * (Tolani, Goswami and Badler 2000).
 *
 * The goal fixes the wrist, and so the elbow's bend. One freedom is left: the swivel of the elbow
 * about the line from shoulder to wrist. It is the one asked for, or the nearest to it that the
 * limits of both balls allow. See bones.h and swivel.h. */
#include "solvers/algorithms/characters/limb_set.h"
#include "solvers/support/error.h"

static const ikb_option options[] = {
    {"swivel", IKB_OPTION_NUMBER, 0, -2 * PI, 2 * PI,
     "radians about the line from root to end: from the pole, or else from the rest pose's plane; "
     "unless given, a limb without a pole keeps its start's"},
    {0}};

static ikb_status check_task(const ikb_task *task, ikb_error *error) {
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        const ikb_goal *wanted = ikb_task_goal(task, g);
        if (wanted->match != IKB_MATCH_POSE) {
            return FAIL(error, IKB_UNSUPPORTED, "the goal at '%s' is not a pose",
                        ikb_rig_joint(ikb_task_rig(task), wanted->tip)->link);
        }
    }
    return IKB_OK;
}

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    (void)method;
    limb_set *self;
    TRY(check_task(task, error));
    TRY(limb_set_create(&self, task, error));
    const model *m = &self->wave.model;
    wangle swivel = wsincos(splat((real)ikb_option_value(given, "swivel")));
    for (limb_plan *plan = self->plans; plan < self->plans + m->goal_count; plan++) {
        if (m->nodes[plan->joints.root].kind != NODE_BALL) {
            error_set(error, "the limb's root '%s' is not a ball, so it cannot swivel",
                      node_joint(m, plan->joints.root)->name);
            wave_destroy(self);
            return IKB_UNSUPPORTED;
        }
        plan->swivel = wangle_sum(plan->swivel, swivel);
        plan->swivels_from_home = ikb_option_given(given, "swivel") && !m->goals[plan->goal].has_pole;
    }
    *state = self;
    return IKB_OK;
}

const ikb_method METHOD(limb) = {METHOD_VARIANT,
                                 .name = "limb",
                                 .summary = "a limb of seven freedoms in closed form, with a swivel",
                                 .source = "Tolani, Goswami and Badler 2000",
                                 .options = options,
                                 .create = create,
                                 .destroy = wave_destroy,
                                 .solve_batch = limb_set_solve,
                                 .usage = closed_usage};
