/* The public calls that judge answers. */
#include "bench/judge/judge.h"
#include "bench/library/handles.h"
#include "scenarios/distance/clearance.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/loader/labels.h"
#include "solvers/core/goal.h"
#include "solvers/core/sized.h"

_Static_assert((int)IKBS_INCOMPLETE + 1 == (int)OUTCOME_COUNT, "ikbs_outcome lists every outcome");

const char *ikbs_outcome_name(int32_t number) {
    return number >= 0 && number < OUTCOME_COUNT ? outcome_name((outcome)number) : NULL;
}

static ikb_status judge_set(const ikbs_verdicts *given, const problem_set *set,
                            const scenario *from, const double *answers, ikb_error *error) {
    ikbs_verdicts verdicts = ikbs_default_verdicts();
    if (!sized_read(&verdicts, given, 0)) {
        return FAIL(error, IKB_BAD_INPUT, "the verdicts must come from ikbs_default_verdicts()");
    }
    judge *checker;
    TRY(judge_create(&checker, from->task, error));
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    for (size_t row = 0; row < set->count; row++) {
        problem_view problem = problem_at(set, from, row);
        verdict judged = judge_problem(checker, &problem, answers + row * pose_size);
        if (verdicts.outcomes) {
            verdicts.outcomes[row] = (int32_t)judged.outcome;
        }
        if (verdicts.position_errors) {
            verdicts.position_errors[row] = judged.position_error;
        }
        if (verdicts.rotation_errors) {
            verdicts.rotation_errors[row] = judged.rotation_error;
        }
        if (verdicts.clearances) {
            verdicts.clearances[row] = judged.clearance;
        }
    }
    judge_destroy(checker);
    return IKB_OK;
}

ikb_status ikbs_judge_problems(const ikbs_verdicts *verdicts, const ikbs_problems *problems,
                               const double *answers, ikb_error *error) {
    const problems_handle *made = (const problems_handle *)problems;
    if (!answers && made->set.count > 0) {
        return FAIL(error, IKB_BAD_INPUT, "there are no answers to judge");
    }
    return judge_set(verdicts, &made->set, made->from, answers, error);
}

/* Copies what the goal uses of a target. A rotation that is of unit length keeps its bits. */
static ikb_status copy_target(ikb_target *copy, const ikb_target *given, const ikb_goal *goal,
                              ikb_error *error) {
    bool has_rotation = goal_reads_rotation(goal);
    vec3 position =
        goal->match == IKB_MATCH_ORIENTATION ? (vec3){0, 0, 0} : vec3_read(given->position);
    quat rotation = has_rotation ? quat_read(given->rotation) : QUAT_IDENTITY;
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
        return FAIL(error, IKB_BAD_INPUT, "the position is not finite");
    }
    if (!quat_is_usable(rotation)) {
        return FAIL(error, IKB_BAD_INPUT, "the rotation is zero or not finite");
    }
    *copy = *given;
    vec3_write(copy->position, position);
    quat_write(copy->rotation,
               fabs(quat_dot(rotation, rotation) - 1) < 1e-14 ? rotation : quat_unit(rotation));
    return IKB_OK;
}

/* Labels the targets as those of a table are, so that both get the same verdicts. */
static ikb_status fill_set(problem_set *set, labeller *geometry, const ikb_task *task,
                           const ikb_target *given, ikb_error *error) {
    size_t goals = (size_t)ikb_task_settings(task)->goal_count;
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    bool holds_still = task_holds_joints_still(task);
    TRY(labeller_create(geometry, task, error));
    for (size_t row = 0; row < set->count; row++) {
        ikb_target *targets = set->targets + row * goals;
        for (size_t g = 0; g < goals; g++) {
            if (copy_target(&targets[g], &given[row * goals + g], ikb_task_goal(task, (int)g),
                            error) != IKB_OK) {
                error_prefix(error, "row %zu, goal %zu: ", row, g);
                return IKB_BAD_INPUT;
            }
        }
        const double *start = set->starts + row * pose_size;
        if (row == 0 ||
            (holds_still && memcmp(start, start - pose_size, pose_size * sizeof *start) != 0)) {
            labeller_set_start(geometry, start);
        }
        set->labels[row] = labeller_label(geometry, targets);
    }
    return IKB_OK;
}

static ikb_status check_obstacles(const problem_set *set, const scenario *from, ikb_error *error) {
    size_t each = problem_obstacle_count(from);
    if (set->count * each > 0 && !set->obstacles) {
        return FAIL(error, IKB_BAD_INPUT,
                    "each problem brings %zu obstacles, so the batch needs obstacles", each);
    }
    for (size_t i = 0; i < set->count * each; i++) {
        if (!shape_is_measurable(&set->obstacles[i])) {
            return FAIL(error, IKB_BAD_INPUT,
                        "row %zu, obstacle %zu: its kind is unknown, a size is negative, its "
                        "rotation is zero, or a value is not finite",
                        i / each, i % each);
        }
    }
    return IKB_OK;
}

static ikb_status read_batch(ikb_batch *batch, const ikb_batch *given, const ikb_task *task,
                             ikb_error *error) {
    *batch = ikb_default_batch();
    if (!sized_read(batch, given, 0)) {
        return FAIL(error, IKB_BAD_INPUT, "the batch must come from ikb_default_batch()");
    }
    if (batch->count > 0 && (!batch->targets || !batch->answers)) {
        return FAIL(error, IKB_BAD_INPUT, "the batch needs targets and answers");
    }
    if (batch->count > 0 && !batch->starts && task_holds_joints_still(task)) {
        return FAIL(error, IKB_BAD_INPUT, "the task holds joints still, so the batch needs starts");
    }
    return IKB_OK;
}

ikb_status ikbs_judge_batch(const ikbs_verdicts *verdicts, const ikb_task *task,
                            const ikb_batch *batch, ikb_error *error) {
    ikb_batch own;
    TRY(read_batch(&own, batch, task, error));
    size_t row_bytes = (size_t)ikb_task_settings(task)->goal_count * sizeof(ikb_target);
    arena memory = {0};
    /* Judging writes nothing through these casts, and reads a start only for its held joints. */
    const scenario from = {.task = (ikb_task *)task, .count = own.count, .frames = 1};
    problem_set set = {.count = own.count,
                       .starts = own.starts ? (double *)own.starts : own.answers,
                       .obstacles = (ikb_shape *)own.obstacles};
    TRY(check_obstacles(&set, &from, error));
    set.targets = memory_take(&memory, own.count, row_bytes);
    set.labels = TRY_NEW(&memory, target_label, own.count);
    labeller geometry = {0};
    ikb_status status =
        memory.failed ? FAIL_MEMORY(error) : fill_set(&set, &geometry, task, own.targets, error);
    if (status == IKB_OK) {
        status = judge_set(verdicts, &set, &from, own.answers, error);
    }
    labeller_free(&geometry);
    arena_free(memory);
    return status;
}
