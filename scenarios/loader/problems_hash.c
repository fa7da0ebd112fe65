/* Tells problem sets apart. Values are rounded first, far below any tolerance that matters for
 * that, so that machines whose sines differ in the last bit still agree. */
#include "scenarios/loader/problems.h"
#include "scenarios/loader/task_facts.h"
#include "scenarios/loader/tracking.h"
#include "solvers/core/error.h"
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

/* The order in which stored hashes have the values of a joint and of a goal. */
static const int joint_order[] = {1, 0, 2, 3, 4, 5, 7, 8, 6};
static const int goal_order[] = {0, 1, 2, 4, 5, 3, 7, 6};

static uint64_t add_facts(uint64_t hash, fact_group group, const ikb_task *task) {
    const double *values = group.values;
    double reach = ikb_task_reach(task);
    if (group.kind == FACTS_SETTINGS) {
        /* Tolerances would round to zero. Ignored limits show in the joints. */
        const double scaled[] = {values[0], log(reach), log(values[1]), log(values[2]),
                                 log(values[3])};
        return add_values(hash, scaled, COUNT_OF(scaled), 1);
    }
    const int *order = group.kind == FACTS_JOINT  ? joint_order
                       : group.kind == FACTS_GOAL ? goal_order
                                                  : NULL;
    for (int i = 0; i < group.count; i++) {
        hash = add_values(hash, values + (order ? order[i] : i), 1,
                          group.kind == FACTS_LENGTHS ? reach : 1);
    }
    return hash;
}

uint64_t problems_hash(const problem_set *set, const scenario *from) {
    int pose_size = ikb_rig_pose_size(ikb_task_rig(from->task));
    int goal_count = ikb_task_settings(from->task)->goal_count;
    double reach = ikb_task_reach(from->task);
    /* The same targets on another rig, or at another tolerance, are other problems. */
    uint64_t shared = task_facts_hash(0, from, add_facts);
    size_t obstacle_count =
        set->obstacles ? (size_t)ikb_task_settings(from->task)->collisions->problem_obstacles : 0;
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
        for (size_t k = i * obstacle_count; k < (i + 1) * obstacle_count; k++) {
            hash = shape_facts_hash(hash, &set->obstacles[k], from->task, add_facts);
        }
        /* A clip's first duration is infinite. */
        bool is_timed = tracks_table(from) && isfinite(set->durations[i]);
        hash = is_timed ? add_values(hash, set->durations + i, 1, 1) : hash;
        sum += random_mix(hash);
    }
    return sum;
}
