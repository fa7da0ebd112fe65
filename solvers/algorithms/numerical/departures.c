#include "solvers/algorithms/numerical/departures.h"

#include "solvers/core/error.h"

static void use_rig_units(const model *m) {
    for (int g = 0; g < m->goal_count; g++) {
        m->goals[g].position_weight = (real)ikb_task_goal(m->task, g)->position_weight;
    }
    for (int i = 0; i < m->node_count; i++) {
        m->nodes[i].unit = 1;
    }
}

static const char *unpublished_kind(const goal *g) {
    return g->match == IKB_MATCH_AIM    ? "aim goals"
           : g->match == IKB_MATCH_AXIS ? "axis goals"
           : g->is_partial              ? "ranges"
           : g->is_relative             ? "relative goals"
                                        : NULL;
}

ikb_status departures_apply(search *self, const ikb_options *given, ikb_error *error) {
    wave *w = &self->wave;
    model *m = &w->model;
    for (int g = 0; is_textbook(given) && g < m->goal_count; g++) {
        const char *kind = unpublished_kind(&m->goals[g]);
        if (kind) {
            return FAIL(error, IKB_UNSUPPORTED, "the published method has no %s", kind);
        }
    }
    double poles = ikb_option_value(given, "poles");
    if (m->has_poles && poles == POLES_DECLINE) {
        return FAIL(error, IKB_UNSUPPORTED,
                    "the published method has no poles; add poles=swivel or poles=ignore");
    }
    m->has_poles &= poles == POLES_SWIVEL;
    m->ignores_depth = ikb_option_value(given, "depth-scale") == 0;
    w->exact_turns = ikb_option_value(given, "angles") == ANGLES_EXACT;
    w->exact_angles |= w->exact_turns;
    if (ikb_option_value(given, "units") == UNITS_RIG) {
        use_rig_units(m);
    }
    if (is_textbook(given)) { /* whatever the tolerances */
        w->rotation_scale = (real)option_or(given, "rotation", 1);
    }
    return IKB_OK;
}

double departures_reach(const search *self, const ikb_options *given) {
    return ikb_option_value(given, "units") == UNITS_RIG ? (double)self->wave.model.reach : 1;
}

double departures_lambda(const search *self, const ikb_options *given) {
    return option_or(given, "lambda", 0.02 * departures_reach(self, given));
}
