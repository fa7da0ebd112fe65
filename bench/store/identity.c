#include "bench/store/identity.h"

#include "solvers/core/error.h"
#include "solvers/core/random.h"

enum { OPENING_PROBLEMS = 2000 };

#define HASH_OF(hash, ...)                                                                         \
    hash_numbers(hash, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return random_mix(hash + 1);
}

ikb_status opening_problems(problem_set *set, const scenario *from, ikb_error *error) {
    size_t frames = (size_t)from->frames;
    size_t count = frames > OPENING_PROBLEMS ? frames : OPENING_PROBLEMS / frames * frames;
    return problems_generate(set, from, 0, count < from->count ? count : from->count, error);
}

static uint64_t hash_joint(uint64_t hash, const ikb_joint *joint) {
    hash = HASH_OF(hash, joint->parent, joint->kind, joint->lower, joint->upper, joint->swing,
                   joint->leader, joint->multiplier, joint->offset, joint->stiffness);
    hash = hash_numbers(hash, joint->origin.position, 3);
    hash = hash_numbers(hash, joint->origin.rotation, 4);
    hash = hash_numbers(hash, joint->axis, 3);
    hash = hash_numbers(hash, joint->centre, 4);
    return hash_numbers(hash, joint->preferred, joint->has_preferred ? 4 : 0);
}

static uint64_t hash_goal(uint64_t hash, const ikb_goal *goal) {
    hash = HASH_OF(hash, goal->tip, goal->match, goal->position_weight, goal->rotation_weight,
                   goal->has_pole, goal->pole_angle, goal->chain_length, goal->soften);
    return hash_numbers(hash_numbers(hash, goal->forward, 3), goal->up, 3);
}

uint64_t scenario_identity(const scenario *of, const problem_set *opening) {
    const ikb_task_config *settings = ikb_task_settings(of->task);
    const ikb_rig *rig = ikb_task_rig(of->task);
    uint64_t hash = random_start(of->seed, of->count).state + problems_hash(opening, of);
    hash = HASH_OF(hash, of->frames, settings->position_tolerance, settings->rotation_tolerance,
                   settings->energy_tolerance, settings->ignore_limits);
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        hash = hash_joint(hash, ikb_rig_joint(rig, joint));
    }
    for (int goal = 0; goal < settings->goal_count; goal++) {
        hash = hash_goal(hash, ikb_task_goal(of->task, goal));
    }
    return hash;
}
