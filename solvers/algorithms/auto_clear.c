/* `auto` among obstacles. Checking and restarting is cheaper wherever free answers are common, and
 * the collision term finds them where they are rare. So the usual stages run first, in a filter,
 * and `lm` with its term takes what still collides. */
#include <stdio.h>

#include "solvers/algorithms/auto.h"
#include "solvers/core/collisions.h"
#include "solvers/core/error.h"

enum {
    AFTER_CLOSED_FORM = 32, /* blind restarts; each costs far less than a search with the term */
    AFTER_LM = 4,
    SEARCHES_IN_A_RUN = 8 /* of the term; within a run, only the limbs at fault start again */
};

/* Where a claim in single precision would need a second look, the term works in double. */
static ikb_status add_term(automatic *self, const ikb_task *task, const ikb_options *given,
                           int restarts, ikb_error *error) {
    int race = (int)ikb_option_value(given, "race");
    int in_a_run = race && LANES > SEARCHES_IN_A_RUN ? LANES : SEARCHES_IN_A_RUN;
    char spec[128];
    (void)snprintf(spec, sizeof spec,
                   "lm:iterations=%d,restarts=%d,race=%d,patience=5,standstill=0.01,nudge=0",
                   (int)ikb_option_value(given, "iterations"), (int)fmin(restarts, in_a_run - 1),
                   race);
    ikb_precision precision = OWN_PRECISION;
    if (self->doubts_all || self->doubts_far) {
        precision = IKB_F64;
    }
    return stage_create_named(&self->term, spec, task, precision, error);
}

ikb_status auto_prepare_clear(automatic *self, const ikb_method *method, const ikb_options *given,
                              ikb_error *error) {
    const ikb_task *task = self->task;
    TRY(collisions_strip(&self->bare, task, error));
    self->task = self->bare;
    TRY(auto_prepare(self, given, error));

    int restarts = (int)ikb_option_value(given, "restarts");
    if (!ikb_option_given(given, "restarts") || ikb_option_given(given, "last-resort")) {
        restarts += (int)ikb_option_value(given, "last-resort");
    }
    if (self->is_exhaustive && !ikb_option_given(given, "restarts")) {
        restarts = FEW_RESTARTS;
    }
    TRY(add_term(self, task, given, restarts, error));
    int blind = (int)fmin(self->closed.method ? AFTER_CLOSED_FORM : AFTER_LM, restarts / 2.0);
    const stage *term = &self->term;
    filter_config config = {
        .task = task,
        .options = given,
        .blind = {method, self, auto_solve_blindly, self, blind},
        .aware = {term->method, term->state, term->method->solve_batch, term->state, restarts}};
    return filter_create(&self->filter, &config, error);
}
