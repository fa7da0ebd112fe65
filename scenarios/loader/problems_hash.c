/* Tells problem sets apart. Values are rounded first, far below any tolerance that matters for
 * that, so that machines whose sines differ in the last bit still agree. */
#include "scenarios/loader/problems.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/random.h"

#define STEPS_PER_UNIT 0x1p24

static uint64_t add_bits(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

static uint64_t add_values(uint64_t hash, const double *values, int count, double unit) {
    double scale = STEPS_PER_UNIT / unit;
    for (int i = 0; i < count; i++) {
        /* Adding this constant rounds to a whole number, which the low bits then hold. */
        double rounded = values[i] * scale + 0x1.8p52;
        uint64_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        hash = add_bits(hash, bits);
    }
    return hash;
}

static uint64_t add_joint(uint64_t hash, const ikb_joint *joint, double reach) {
    const double facts[] = {joint->kind,   joint->parent,    joint->lower,
                            joint->upper,  joint->swing,     joint->leader,
                            joint->offset, joint->stiffness, joint->multiplier};
    hash = add_values(hash, facts, COUNT_OF(facts), 1);
    hash = add_values(hash, joint->origin.position, 3, reach);
    hash = add_values(hash, joint->origin.rotation, 4, 1);
    hash = add_values(hash, joint->axis, 3, 1);
    hash = add_values(hash, joint->centre, 4, 1);
    return add_values(hash, joint->preferred, joint->has_preferred ? 4 : 0, 1);
}

static uint64_t add_goal(uint64_t hash, const ikb_goal *goal) {
    const double facts[] = {goal->tip,      goal->match,       goal->position_weight,
                            goal->has_pole, goal->pole_angle,  goal->rotation_weight,
                            goal->soften,   goal->chain_length};
    hash = add_values(hash, facts, COUNT_OF(facts), 1);
    return add_values(add_values(hash, goal->forward, 3, 1), goal->up, 3, 1);
}

/* The same targets on another rig, or at another tolerance, are other problems. */
static uint64_t task_hash(const scenario *from) {
    const ikb_rig *rig = ikb_task_rig(from->task);
    const ikb_task_config *settings = ikb_task_settings(from->task);
    const double facts[] = {from->frames, log(ikb_task_reach(from->task)),
                            log(settings->position_tolerance), log(settings->rotation_tolerance),
                            log(settings->energy_tolerance)};
    uint64_t hash = add_values(0, facts, COUNT_OF(facts), 1);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        hash = add_joint(hash, ikb_rig_joint(rig, i), ikb_task_reach(from->task));
    }
    for (int g = 0; g < settings->goal_count; g++) {
        hash = add_goal(hash, ikb_task_goal(from->task, g));
    }
    return hash;
}

uint64_t problems_hash(const problem_set *set, const scenario *from) {
    int pose_size = ikb_rig_pose_size(ikb_task_rig(from->task));
    int goal_count = ikb_task_settings(from->task)->goal_count;
    double reach = ikb_task_reach(from->task);
    uint64_t shared = task_hash(from);
    uint64_t sum = 0;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t hash = add_bits(shared, set->first + i);
        hash = add_values(hash, set->starts + i * pose_size, pose_size, 1);
        for (int g = 0; g < goal_count; g++) {
            const ikb_target *target = &set->targets[i * goal_count + g];
            hash = add_values(hash, target->position, 3, reach);
            hash = add_values(hash, target->rotation, 4, 1);
            hash = add_values(hash, target->pole, 3, reach);
        }
        hash = set->blends ? add_values(hash, set->blends + i, 1, 1) : hash;
        hash = set->fk_poses ? add_values(hash, set->fk_poses + i * pose_size, pose_size, 1) : hash;
        sum += random_mix(hash);
    }
    return sum;
}
