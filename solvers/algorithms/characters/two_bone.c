/* Two bones in closed form, as game engines solve an arm or a leg.
 *
 * The law of cosines bends the middle joint until the limb is as long as the target is far. The
 * root then turns the limb onto the target, with the middle joint towards the pole. See bones.h. */
#include "solvers/algorithms/characters/limb_set.h"
#include "solvers/support/error.h"

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    (void)method;
    (void)options;
    limb_set *self;
    TRY(limb_set_create(&self, task, error));
    for (int g = 0; g < self->wave.model.goal_count; g++) {
        self->plans[g].end_steers = !self->wave.model.goals[g].has_pole;
    }
    *state = self;
    return IKB_OK;
}

const ikb_method METHOD(two_bone) = {METHOD_VARIANT,
                                     .name = "two-bone",
                                     .summary = "two bones in closed form, with a pole",
                                     .source = "the law of cosines",
                                     .create = create,
                                     .destroy = wave_destroy,
                                     .solve_batch = limb_set_solve,
                                     .usage = closed_usage};
