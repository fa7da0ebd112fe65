#include "bench/judge/judge.h"

#include <stdlib.h>

#include "bench/judge/descent.h"
#include "solvers/core/error.h"

/* Solvers keep a margin from the limits, which is widest in single precision. */
#define AT_LIMIT_MARGIN 1e-4

struct judge {
    model model;
    descent descent;
    const double *start; /* of the last answer, or NULL */
};

ikb_status judge_create(judge **out, const ikb_task *task, ikb_error *error) {
    judge *self = calloc(1, sizeof *self);
    *out = NULL;
    if (!self || !model_init(&self->model, task) || !descent_init(&self->descent, &self->model)) {
        judge_destroy(self);
        return FAIL_MEMORY(error);
    }
    *out = self;
    return IKB_OK;
}

void judge_destroy(judge *self) {
    if (self) {
        descent_free(&self->descent);
        model_free(&self->model);
        free(self);
    }
}

static bool moved_though_held(const judge *self, int index) {
    const body *joint = &self->model.bodies[index];
    if (!self->start || joint->pose_offset < 0 || joint->freedom_count > 0) {
        return false;
    }
    joint_state at_start = {0};
    joint_read(&at_start, joint, self->start + joint->pose_offset);
    return !joint_unmoved(&at_start, &self->descent.here.joints[index], joint, self->model.reach);
}

joint_standing judge_joint_standing(const judge *self, int joint) {
    const joint_state *state = &self->descent.here.joints[joint];
    const body *described = &self->model.bodies[joint];
    if (!joint_within_limits(state, described)) {
        return JOINT_OUTSIDE;
    }
    if (moved_though_held(self, joint)) {
        return JOINT_MOVED;
    }
    return joint_near_limit(state, described, AT_LIMIT_MARGIN) ? JOINT_AT_LIMIT : JOINT_CLEAR;
}

measurement judge_measure_from(judge *self, const double *start, const ikb_target *targets,
                               const double *answer) {
    const measurement not_finite = {.position_error = NAN, .rotation_error = NAN};
    posture *here = &self->descent.here;
    self->start = start;
    if (!posture_read(here, answer)) {
        return not_finite;
    }
    posture_evaluate(here, targets);
    if (!isfinite(here->merit)) {
        return not_finite;
    }
    bool valid = true;
    for (int b = 0; valid && b < self->model.body_count; b++) {
        valid = joint_within_limits(&here->joints[b], &self->model.bodies[b]) &&
                !moved_though_held(self, b);
    }
    return (measurement){here->position_error, here->rotation_error, valid, valid && here->solved};
}

static void name_trapped_joints(const judge *self, verdict *result) {
    for (int i = 0; i < self->model.freedom_count; i++) {
        int joint = self->model.freedoms[i].body;
        int count = result->trapped_count;
        bool named = count > 0 && result->trapped[count - 1] == joint;
        if (!named && count < TRAPPED_JOINT_LIMIT && descent_pushes_on_limit(&self->descent, i)) {
            result->trapped[result->trapped_count++] = joint;
        }
    }
}

static outcome descend(judge *self, const ikb_target *targets, verdict *result) {
    descent_end end = descent_run(&self->descent, targets);
    result->descent_steps = self->descent.steps;
    if (end != DESCENT_STOPPED) {
        return end == DESCENT_SOLVED ? OUTCOME_UNFINISHED : OUTCOME_UNDETERMINED;
    }
    if (descent_is_at_saddle(&self->descent)) {
        return OUTCOME_SADDLE;
    }
    name_trapped_joints(self, result);
    return result->trapped_count > 0 ? OUTCOME_LIMIT_TRAPPED : OUTCOME_LOCAL_MINIMUM;
}

verdict judge_answer_from(judge *self, const double *start, const ikb_target *targets,
                          const target_label *label, const double *answer) {
    measurement measured = judge_measure_from(self, start, targets, answer);
    verdict result = {.position_error = measured.position_error,
                      .rotation_error = measured.rotation_error};
    if (!measured.valid) {
        result.outcome = OUTCOME_INVALID;
    } else if (measured.solved) {
        result.outcome = OUTCOME_SOLVED;
    } else if (label && label->reach == REACH_UNREACHABLE) {
        result.outcome = OUTCOME_UNREACHABLE;
        result.excess_error = greater(measured.position_error - label->least_error, 0);
    } else {
        result.outcome = descend(self, targets, &result);
    }
    return result;
}

problem_view problem_at(const problem_set *set, const scenario *from, size_t row) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    size_t goals = (size_t)ikb_task_settings(from->task)->goal_count;
    size_t opening = row - row % (size_t)from->frames;
    return (problem_view){.id = set->first + row,
                          .start = set->starts + row * pose_size,
                          .held = set->blends ? NULL : set->starts + opening * pose_size,
                          .targets = set->targets + row * goals,
                          .label = &set->labels[row]};
}

measurement judge_measure_problem(judge *self, const problem_view *problem, const double *answer) {
    return judge_measure_from(self, problem->held, problem->targets, answer);
}

verdict judge_problem(judge *self, const problem_view *problem, const double *answer) {
    return judge_answer_from(self, problem->held, problem->targets, problem->label, answer);
}
