/* A task: the part of a rig between a base and some tips, with its goals and tolerances. */
#include <stdlib.h>

#include "solvers/core/collisions.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/sized.h"

#define DEFAULT_TOLERANCE 1e-5

struct ikb_task {
    ikb_rig *rig;
    ikb_task_config config;
    ikb_goal *goals;
    bool *moves;
    int *source_values; /* where each value of a pose is in a pose of the source rig */
    double reach;
    task_collisions *collisions; /* or NULL */
};

/* How a joint of the source rig enters the task. A leader outside the chain has no effect but
 * through its followers, and is kept as a loose joint on the base. */
typedef enum joint_role { DROPPED, ON_CHAIN, LOOSE_LEADER } joint_role;

typedef struct selection {
    joint_role role;
    int index; /* in the task's rig */
} selection;

static bool is_positive(double value) {
    return value > 0 && isfinite(value);
}

static const char *goal_fault(ikb_goal *goal, const ikb_rig *rig) {
    if (goal->tip < 0 || goal->tip >= ikb_rig_joint_count(rig)) {
        return "its tip is not a joint of the rig";
    }
    if ((unsigned)goal->match > IKB_MATCH_AIM) {
        return "its match is unknown";
    }
    if (!is_positive(goal->position_weight) || !is_positive(goal->rotation_weight)) {
        return "its weights must be positive";
    }
    if (!is_positive(vec3_length(vec3_read(goal->forward))) ||
        !is_positive(vec3_length(vec3_read(goal->up)))) {
        return "its forward or up axis is zero or not finite";
    }
    if (goal->chain_length < 0 || !isfinite(goal->pole_angle)) {
        return "its chain length is negative, or its pole angle is not finite";
    }
    vec3_write(goal->forward, vec3_unit(vec3_read(goal->forward)));
    vec3_write(goal->up, vec3_unit(vec3_read(goal->up)));
    return goal->soften >= 0 && goal->soften < 1 ? NULL : "soften must be at least 0 and below 1";
}

static ikb_status read_config(ikb_task *task, const ikb_rig *rig, const ikb_task_config *given,
                              ikb_error *error) {
    ikb_task_config *config = &task->config;
    *config = ikb_default_task_config();
    if (!sized_read(config, given, 0) || !config->goals || config->goal_count < 1) {
        return FAIL(error, IKB_BAD_INPUT, "a task needs at least one goal");
    }
    if (config->base < -1 || config->base >= ikb_rig_joint_count(rig)) {
        return FAIL(error, IKB_BAD_INPUT, "the base is not a joint of the rig");
    }
    const double tolerances[] = {config->position_tolerance, config->rotation_tolerance,
                                 config->energy_tolerance};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
        if (tolerances[i] != 0 && !is_positive(tolerances[i])) {
            return FAIL(error, IKB_BAD_INPUT, "a tolerance is negative or not finite");
        }
    }
    task->goals = calloc((size_t)config->goal_count, sizeof *task->goals);
    if (!task->goals) {
        return FAIL_MEMORY(error);
    }
    for (int g = 0; g < config->goal_count; g++) {
        task->goals[g] = ikb_default_goal();
        const char *fault = sized_read(&task->goals[g], config->goals, (size_t)g)
                                ? goal_fault(&task->goals[g], rig)
                                : "it must come from ikb_default_goal()";
        if (fault) {
            return FAIL(error, IKB_BAD_INPUT, "goal %d: %s", g, fault);
        }
    }
    config->goals = task->goals;
    return IKB_OK;
}

static ikb_status select_joints(selection *selected, const ikb_task *task, const ikb_rig *rig,
                                ikb_error *error) {
    int base = task->config.base;
    for (int g = 0; g < task->config.goal_count; g++) {
        int tip = task->goals[g].tip;
        int joint = tip;
        for (; joint > base; joint = ikb_rig_joint(rig, joint)->parent) {
            int leader = ikb_rig_joint(rig, joint)->leader;
            selected[joint].role = ON_CHAIN;
            if (leader >= 0 && selected[leader].role == DROPPED) {
                selected[leader].role = LOOSE_LEADER;
            }
        }
        if (joint != base || tip == base) {
            return FAIL(error, IKB_BAD_INPUT, "the tip '%s' is not below the base '%s'",
                        ikb_rig_joint(rig, tip)->link, ikb_rig_joint(rig, base)->link);
        }
    }
    return IKB_OK;
}

static void map_values(ikb_task *task, const ikb_rig *rig, const selection *selected) {
    int value = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int count = selected[i].role == DROPPED ? 0 : joint_value_count(ikb_rig_joint(rig, i));
        for (int k = 0; k < count; k++) {
            task->source_values[value++] = ikb_rig_pose_offset(rig, i) + k;
        }
    }
}

static ikb_status prune_rig(ikb_task *task, const ikb_rig *rig, selection *selected,
                            ikb_joint *kept, ikb_error *error) {
    TRY(select_joints(selected, task, rig, error));
    map_values(task, rig, selected);
    int count = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        selected[i].index = selected[i].role == DROPPED ? -1 : count++;
    }
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (selected[i].role == DROPPED) {
            continue;
        }
        ikb_joint *joint = &kept[selected[i].index];
        *joint = *ikb_rig_joint(rig, i);
        bool on_base = joint->parent == task->config.base || selected[i].role == LOOSE_LEADER;
        joint->parent = on_base ? -1 : selected[joint->parent].index;
        joint->leader = joint->leader < 0 ? -1 : selected[joint->leader].index;
        if (task->config.ignore_limits) {
            joint->lower = -HUGE_VAL;
            joint->upper = HUGE_VAL;
            joint->swing = HUGE_VAL;
        }
    }
    for (int g = 0; g < task->config.goal_count; g++) {
        task->goals[g].tip = selected[task->goals[g].tip].index;
    }
    task->config.base = -1;
    return ikb_rig_create(&task->rig, kept, count, error);
}

static double slider_travel(const ikb_rig *rig, int index) {
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    if (joint->kind != IKB_SLIDER) {
        return 0;
    }
    bool mimics = joint->leader >= 0;
    double lower;
    double upper;
    ikb_rig_sampling_range(&lower, &upper, rig, mimics ? joint->leader : index);
    double multiplier = mimics ? joint->multiplier : 1;
    double offset = mimics ? joint->offset : 0;
    return fmax(fabs(multiplier * lower + offset), fabs(multiplier * upper + offset));
}

/* Marks the joints that the goal may move, and gives the length of its chain. */
static double walk_chain(ikb_task *task, const ikb_goal *goal) {
    double length = 0;
    double reach = 0;
    int remaining = goal->chain_length > 0 ? goal->chain_length : RIG_JOINT_LIMIT;
    for (int i = goal->tip; i >= 0 && remaining > 0; i = ikb_rig_joint(task->rig, i)->parent) {
        const ikb_joint *joint = ikb_rig_joint(task->rig, i);
        length += slider_travel(task->rig, i);
        if (joint->kind != IKB_FIXED) {
            int driver = joint->leader >= 0 ? joint->leader : i;
            task->moves[driver] = ikb_rig_joint(task->rig, driver)->stiffness < 1;
            task->moves[i] = task->moves[driver];
            reach = length;
            remaining--;
        }
        length += vec3_length(vec3_read(joint->origin.position));
    }
    return reach;
}

static ikb_status fill_task(ikb_task *task, const ikb_rig *rig, const ikb_task_config *config,
                            ikb_error *error) {
    TRY(read_config(task, rig, config, error));
    size_t count = (size_t)ikb_rig_joint_count(rig);
    selection *selected = calloc(count, sizeof *selected);
    ikb_joint *kept = calloc(count, sizeof *kept);
    task->moves = calloc(count, sizeof *task->moves);
    task->source_values = calloc((size_t)ikb_rig_pose_size(rig) + 1, sizeof *task->source_values);
    ikb_status status = selected && kept && task->moves && task->source_values
                            ? prune_rig(task, rig, selected, kept, error)
                            : FAIL_MEMORY(error);
    free(selected);
    free(kept);
    TRY(status);
    if (ikb_rig_pose_size(task->rig) == 0) {
        return FAIL(error, IKB_BAD_INPUT, "no joint can move between the base and the tip '%s'",
                    ikb_rig_joint(task->rig, task->goals[0].tip)->link);
    }
    for (int g = 0; g < task->config.goal_count; g++) {
        task->reach = fmax(task->reach, walk_chain(task, &task->goals[g]));
    }
    task->reach = task->reach > 0 ? task->reach : 1;
    if (task->config.position_tolerance == 0) {
        task->config.position_tolerance = DEFAULT_TOLERANCE * task->reach;
    }
    if (task->config.rotation_tolerance == 0) {
        task->config.rotation_tolerance = DEFAULT_TOLERANCE;
    }
    if (task->config.collisions) {
        TRY(collisions_create(&task->collisions, task, rig, config->base, error));
        task->config.collisions = &task->collisions->settings;
    }
    return IKB_OK;
}

ikb_status ikb_task_create(ikb_task **task, const ikb_rig *rig, const ikb_task_config *config,
                           ikb_error *error) {
    *task = calloc(1, sizeof **task);
    ikb_status status = *task ? fill_task(*task, rig, config, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        ikb_task_destroy(*task);
        *task = NULL;
    }
    return status;
}

void ikb_task_destroy(ikb_task *task) {
    if (task) {
        ikb_rig_destroy(task->rig);
        collisions_destroy(task->collisions);
        free(task->goals);
        free(task->moves);
        free(task->source_values);
        free(task);
    }
}

const ikb_rig *ikb_task_rig(const ikb_task *task) {
    return task->rig;
}

const ikb_task_config *ikb_task_settings(const ikb_task *task) {
    return &task->config;
}

const ikb_goal *ikb_task_goal(const ikb_task *task, int goal) {
    return &task->goals[goal];
}

bool ikb_task_joint_moves(const ikb_task *task, int joint) {
    return task->moves[joint];
}

double ikb_task_reach(const ikb_task *task) {
    return task->reach;
}

void ikb_task_pose_from_rig(double *task_pose, const ikb_task *task, const double *rig_pose) {
    for (int i = 0; i < ikb_rig_pose_size(task->rig); i++) {
        task_pose[i] = rig_pose[task->source_values[i]];
    }
}

void ikb_task_pose_to_rig(double *rig_pose, const ikb_task *task, const double *task_pose) {
    for (int i = 0; i < ikb_rig_pose_size(task->rig); i++) {
        rig_pose[task->source_values[i]] = task_pose[i];
    }
}
