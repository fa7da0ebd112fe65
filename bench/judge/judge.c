#include "bench/judge/judge.h"

#include "bench/judge/contact.h"
#include "bench/judge/descent.h"
#include "bench/judge/reach_proof.h"
#include "bench/judge/reach_search.h"
#include "scenarios/loader/clips.h"
#include "solvers/core/error.h"

/* Solvers keep a margin from the limits, which is widest in single precision. */
#define AT_LIMIT_MARGIN 1e-4

struct judge {
    arena memory;
    model model;
    descent descent;
    clearance_probe *probe; /* or NULL */
    double *pose;           /* scratch */
    const double *start;    /* of the last answer, or NULL */
};

static ikb_status check_size(const ikb_task *task, ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(task);
    int freedoms = ikb_rig_freedom_count(rig);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        freedoms += ikb_rig_joint(rig, i)->leader >= 0;
    }
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        if (ikb_task_goal(task, g)->relative_to >= 0 && freedoms > DENSE_FREEDOM_LIMIT) {
            return FAIL(error, IKB_BAD_INPUT,
                        "a task with a relative goal may have %d freedoms, and this has %d",
                        DENSE_FREEDOM_LIMIT, freedoms);
        }
    }
    return IKB_OK;
}

ikb_status judge_create(judge **out, const ikb_task *task, ikb_error *error) {
    *out = NULL;
    TRY(check_size(task, error));
    arena memory = {0};
    judge *self = TRY_NEW(&memory, judge, 1);
    if (!self || !model_init(&self->model, task, &memory) ||
        !descent_init(&self->descent, &self->model, &memory)) {
        arena_free(memory);
        return FAIL_MEMORY(error);
    }
    self->pose = TRY_NEW(&memory, double, self->model.pose_size);
    bool has_collisions = ikb_task_settings(task)->collisions;
    self->probe = has_collisions ? clearance_probe_create(task, &memory) : NULL;
    self->memory = memory;
    if (!self->pose || (has_collisions && !self->probe)) {
        arena_free(memory);
        return FAIL_MEMORY(error);
    }
    *out = self;
    return IKB_OK;
}

void judge_destroy(judge *self) {
    if (self) {
        arena_free(self->memory);
    }
}

clearance_probe *judge_probe(const judge *self) {
    return self->probe;
}

static bool is_allowed(const judge *self, int index) {
    const joint_state *state = &self->descent.here.joints[index];
    const body *joint = &self->model.bodies[index];
    return joint_within_limits(state, joint) && joint_is_measurable(state, joint, &self->model);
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
    if (!is_allowed(self, joint)) {
        return JOINT_OUTSIDE;
    }
    if (moved_though_held(self, joint)) {
        return JOINT_MOVED;
    }
    return joint_near_limit(state, described, AT_LIMIT_MARGIN) ? JOINT_AT_LIMIT : JOINT_CLEAR;
}

measurement judge_goal_standing(const judge *self, int goal) {
    const goal_state *state = &self->descent.here.goals[goal];
    const goal_terms *terms = &self->model.goals[goal];
    double distance = state->distance * self->model.reach;
    return (measurement){.position_error = distance,
                         .rotation_error = state->angle,
                         .solved = distance <= terms->position_tolerance &&
                                   state->angle <= terms->rotation_tolerance};
}

measurement judge_measure_from(judge *self, const double *start, const ikb_target *targets,
                               const double *answer) {
    const measurement not_finite = {.position_error = NAN, .rotation_error = NAN, .clearance = NAN};
    posture *here = &self->descent.here;
    self->start = start;
    if (!posture_read(here, answer)) {
        return not_finite;
    }
    posture_evaluate(here, targets);
    if (isnan(here->position_error)) {
        return not_finite;
    }
    bool valid = true;
    for (int b = 0; valid && b < self->model.body_count; b++) {
        valid = is_allowed(self, b) && !moved_though_held(self, b);
    }
    double clearance = posture_clearance(here, self->probe);
    bool meets_goals = valid && here->solved;
    return (measurement){.position_error = here->position_error,
                         .rotation_error = here->rotation_error,
                         .valid = valid,
                         .solved = meets_goals && !(clearance < 0),
                         .colliding = meets_goals && clearance < 0,
                         .clearance = clearance};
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

static outcome name_the_stop(judge *self, verdict *result) {
    if (descent_is_at_saddle(&self->descent)) {
        return OUTCOME_SADDLE;
    }
    name_trapped_joints(self, result);
    if (result->trapped_count > 0) {
        return OUTCOME_LIMIT_TRAPPED;
    }
    return descent_escapes_if_nudged(&self->descent) ? OUTCOME_SADDLE : OUTCOME_LOCAL_MINIMUM;
}

/* What is downhill depends on the weights. Where the tolerances suggest others than the goals give,
 * an answer is stuck only if it is so under both. */
static bool solved_by_tolerances(judge *self, const ikb_target *targets, const double *answer) {
    descent *down = &self->descent;
    return weights_from_tolerances(down->weights, &self->model) &&
           posture_read(&down->here, answer) &&
           descent_run(down, targets, CAREFUL_DESCENT) == DESCENT_SOLVED;
}

/* From the answer that was last measured. */
static outcome descend(judge *self, const ikb_target *targets, const double *answer,
                       verdict *result) {
    weights_from_goals(self->descent.weights, &self->model);
    descent_end end = descent_run(&self->descent, targets, CAREFUL_DESCENT);
    result->descent_steps = self->descent.steps;
    outcome found = end == DESCENT_STOPPED ? name_the_stop(self, result) : OUTCOME_UNDETERMINED;
    if (end != DESCENT_SOLVED && !solved_by_tolerances(self, targets, answer)) {
        return found;
    }
    /* The descent does not see obstacles, so ending in one shows nothing either way. */
    return posture_collides(&self->descent.here, self->probe) ? OUTCOME_UNDETERMINED
                                                              : OUTCOME_UNFINISHED;
}

static bool is_open(const target_label *label) {
    return label && label->reach == REACH_UNKNOWN && !label->was_searched;
}

verdict judge_answer_from(judge *self, const double *start, const ikb_target *targets,
                          const target_label *label, const double *answer) {
    measurement measured = judge_measure_from(self, start, targets, answer);
    verdict result = {.outcome = measurement_outcome(&measured),
                      .position_error = measured.position_error,
                      .rotation_error = measured.rotation_error,
                      .clearance = measured.clearance};
    if (result.outcome != OUTCOME_UNDETERMINED) {
        return result;
    }
    bool unreachable = label && label->reach == REACH_UNREACHABLE;
    if (!unreachable && !(label && label->measure_only)) {
        result.outcome = descend(self, targets, answer, &result);
        /* No proof can succeed where a pose is known, so only now is one worth seeking. */
        unreachable = result.outcome != OUTCOME_UNFINISHED && is_open(label) &&
                      reach_disprove(&self->descent.trial, start, targets);
    }
    if (unreachable) {
        result.outcome = OUTCOME_UNREACHABLE;
        result.excess_error = greater(measured.position_error - label->least_error, 0);
    }
    if (result.outcome != OUTCOME_LIMIT_TRAPPED) {
        result.trapped_count = 0;
    }
    return result;
}

static void take_obstacles(judge *self, const problem_view *problem) {
    if (self->probe) {
        clearance_set_obstacles(self->probe, problem->obstacles);
    }
}

target_label judge_settle_label(judge *self, const problem_view *problem) {
    target_label label = *problem->label;
    if (!is_open(&label)) {
        return label;
    }
    take_obstacles(self, problem);
    reach_search search = {&self->descent,   problem->start, problem->held,
                           problem->targets, self->pose,     self->probe};
    /* Most poses are found at once, and most proofs cost less than a whole search. */
    bool found = reach_search_continue(&search, SEARCH_GLANCE);
    if (!found && reach_disprove(&self->descent.trial, problem->held, problem->targets)) {
        label.reach = REACH_UNREACHABLE;
    } else if (found || reach_search_continue(&search, SEARCH_ATTEMPTS)) {
        label.reach = REACH_REACHABLE;
    }
    label.was_searched = true;
    return label;
}

problem_view problem_at(const problem_set *set, const scenario *from, size_t row) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    size_t goals = (size_t)ikb_task_settings(from->task)->goal_count;
    size_t opening =
        scenario_animated_values(from).count > 0 ? row : row - row % (size_t)from->frames;
    return (problem_view){.id = set->first + row,
                          .start = set->starts + row * pose_size,
                          .held = set->starts + opening * pose_size,
                          .targets = set->targets + row * goals,
                          .label = &set->labels[row],
                          .obstacles = problem_obstacles(set, from, row)};
}

measurement judge_measure_problem(judge *self, const problem_view *problem, const double *answer) {
    take_obstacles(self, problem);
    return judge_measure_from(self, problem->held, problem->targets, answer);
}

verdict judge_problem(judge *self, const problem_view *problem, const double *answer) {
    take_obstacles(self, problem);
    return judge_answer_from(self, problem->held, problem->targets, problem->label, answer);
}
