#include "scenarios/loader/labels.h"

#include <float.h>
#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/goal.h"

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
        bounds->leeway = goal_leeway(goal, POSITION_RANGES);
        bounds->turn_leeway = fmin(goal_leeway(goal, ROTATION_RANGES), 2);
        if (goal->match == IKB_MATCH_POSE) {
            frame to_tip = frame_inverse(frame_read(&survey->frames[goal->tip]));
            bounds->wrist_local = frame_apply(to_tip, wrist_point(survey));
            survey_trace(survey, goal->tip, bounds->wrist_local);
            bounds->wrist = reach_bound_of(survey);
        }
    }
}

/* The bounds are in the base's frame, and so say nothing of a relative goal. */
static bool matches_position(const ikb_task *task, int goal) {
    const ikb_goal *own = ikb_task_goal(task, goal);
    return goal_matches_position(own) && own->relative_to < 0;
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
            apart -= self->goals[g].leeway + self->goals[goal].leeway;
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
           (rotation_tolerance + bounds->turn_leeway) * vec3_length(bounds->wrist_local) -
           bounds->leeway;
}

/* Whether a gap of zero proves that some pose reaches the targets. */
static bool inside_means_reachable(const labeller *self) {
    const ikb_task *task = self->survey.task;
    const reach_bound *tip = &self->goals[0].tip;
    const ikb_goal *goal = ikb_task_goal(task, 0);
    return ikb_task_settings(task)->goal_count == 1 && goal->relative_to < 0 &&
           (tip->floating >= 0 ||
            (tip->is_exact && goal->match == IKB_MATCH_POSITION && !goal_has_ranges(goal)));
}

target_label labeller_label(const labeller *self, const ikb_target *targets) {
    const ikb_task *task = self->survey.task;
    const ikb_task_config *settings = ikb_task_settings(task);
    double by_energy = sqrt(2 * settings->energy_tolerance);
    double margin = PROOF_MARGIN * ikb_task_reach(task);
    double least = 0;
    bool is_out = false;
    for (int g = 0; g < settings->goal_count; g++) {
        if (!matches_position(task, g)) {
            continue;
        }
        const ikb_goal *goal = ikb_task_goal(task, g);
        const goal_bounds *bounds = &self->goals[g];
        double gap = reach_bound_gap(&bounds->tip, vec3_read(targets[g].position)) - bounds->leeway;
        least = fmax(fmax(least, gap), spread_error(self, targets, g));
        if (goal->match == IKB_MATCH_POSE) {
            double turn = by_energy > 0 ? by_energy : goal_rotation_tolerance(task, goal);
            gap = fmax(gap, wrist_error(bounds, &targets[g], turn));
        }
        is_out |= gap > (by_energy > 0 ? by_energy : goal_position_tolerance(task, goal)) + margin;
    }
    least = fmin(least, sqrt(DBL_MAX) / 2); /* a distance whose square overflowed is no less */
    double loosest = by_energy > 0 ? by_energy : settings->position_tolerance;
    if (is_out || least > loosest + margin) {
        return (target_label){REACH_UNREACHABLE, least};
    }
    bool is_reachable = inside_means_reachable(self) && least <= loosest / 2;
    return (target_label){is_reachable ? REACH_REACHABLE : REACH_UNKNOWN, least};
}
