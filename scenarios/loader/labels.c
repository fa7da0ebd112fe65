#include "scenarios/loader/labels.h"

#include <float.h>
#include <stdlib.h>

#include "solvers/core/error.h"

/* A share of the reach, well above rounding, by which a proof must clear the tolerance. */
#define PROOF_MARGIN 1e-10

ikb_status labeller_create(labeller *self, const ikb_task *task, ikb_error *error) {
    self->goals = calloc((size_t)ikb_task_settings(task)->goal_count, sizeof *self->goals);
    TRY(survey_create(&self->survey, task, error));
    return self->goals ? IKB_OK : FAIL_MEMORY(error);
}

void labeller_free(labeller *self) {
    survey_free(&self->survey);
    free(self->goals);
}

/* Of the points that the last joint leaves in place, the nearest to the joint before it. */
static vec3 wrist_point(const chain_survey *chain) {
    const pivot *last = &chain->pivots[chain->count > 0 ? chain->count - 1 : 0];
    return last->is_hinge && chain->count > 1 ? pivot_foot(last, last[-1].point) : last->point;
}

void labeller_set_start(labeller *self, const double *start) {
    chain_survey *survey = &self->survey;
    survey_set_start(survey, start);
    for (int g = 0; g < ikb_task_settings(survey->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(survey->task, g);
        goal_bounds *bounds = &self->goals[g];
        survey_trace(survey, goal->tip, (vec3){0, 0, 0});
        bounds->tip = reach_bound_of(survey);
        if (goal->match == IKB_MATCH_POSE) {
            frame to_tip = frame_inverse(frame_read(&survey->frames[goal->tip]));
            bounds->wrist_local = frame_apply(to_tip, wrist_point(survey));
            survey_trace(survey, goal->tip, bounds->wrist_local);
            bounds->wrist = reach_bound_of(survey);
        }
    }
}

static bool matches_position(const ikb_task *task, int goal) {
    ikb_match match = ikb_task_goal(task, goal)->match;
    return match == IKB_MATCH_POSITION || match == IKB_MATCH_POSE;
}

/* Two tips on one floating body can be only so far apart, and at best they share the rest. */
static double spread_error(const labeller *self, const ikb_target *targets, int goal) {
    const reach_bound *own = &self->goals[goal].tip;
    double error = 0;
    for (int g = 0; g < goal && own->floating >= 0; g++) {
        const reach_bound *other = &self->goals[g].tip;
        if (other->floating == own->floating && matches_position(self->survey.task, g)) {
            double apart =
                vec3_distance(vec3_read(targets[g].position), vec3_read(targets[goal].position));
            error = fmax(error, (apart - own->shell.outer - other->shell.outer) / 2);
        }
    }
    return error;
}

/* The least position error of an answer whose rotation error is within `rotation_tolerance`. */
static double wrist_error(const goal_bounds *bounds, const ikb_target *target,
                          double rotation_tolerance) {
    frame wanted = {vec3_read(target->position), quat_unit(quat_read(target->rotation))};
    return reach_bound_gap(&bounds->wrist, frame_apply(wanted, bounds->wrist_local)) -
           rotation_tolerance * vec3_length(bounds->wrist_local);
}

/* Whether a gap of zero proves that some pose reaches the targets. */
static bool inside_means_reachable(const labeller *self) {
    const ikb_task *task = self->survey.task;
    const reach_bound *tip = &self->goals[0].tip;
    return ikb_task_settings(task)->goal_count == 1 &&
           (tip->floating >= 0 ||
            (tip->is_exact && ikb_task_goal(task, 0)->match == IKB_MATCH_POSITION));
}

target_label labeller_label(const labeller *self, const ikb_target *targets) {
    const ikb_task *task = self->survey.task;
    const ikb_task_config *settings = ikb_task_settings(task);
    double by_energy = sqrt(2 * settings->energy_tolerance);
    double position_tolerance = by_energy > 0 ? by_energy : settings->position_tolerance;
    double rotation_tolerance = by_energy > 0 ? by_energy : settings->rotation_tolerance;
    double least = 0;
    double least_if_turned_right = 0;
    for (int g = 0; g < settings->goal_count; g++) {
        if (!matches_position(task, g)) {
            continue;
        }
        least = fmax(least, reach_bound_gap(&self->goals[g].tip, vec3_read(targets[g].position)));
        least = fmax(least, spread_error(self, targets, g));
        if (ikb_task_goal(task, g)->match == IKB_MATCH_POSE) {
            least_if_turned_right =
                fmax(least_if_turned_right,
                     wrist_error(&self->goals[g], &targets[g], rotation_tolerance));
        }
    }
    least = fmin(least, sqrt(DBL_MAX) / 2); /* a distance whose square overflowed is no less */
    double margin = PROOF_MARGIN * ikb_task_reach(task);
    if (fmax(least, least_if_turned_right) > position_tolerance + margin) {
        return (target_label){REACH_UNREACHABLE, least};
    }
    bool is_reachable = inside_means_reachable(self) && least <= position_tolerance / 2;
    return (target_label){is_reachable ? REACH_REACHABLE : REACH_UNKNOWN, least};
}
