/* Stored hashes must stay as they are. So a new field of a joint, a goal or a task goes in a group
 * of its own, after the others, which is added only where the field is not at its default. */
#include "scenarios/loader/task_facts.h"

typedef struct fact_walk {
    uint64_t hash;
    fact_hasher *add;
    const ikb_task *task;
} fact_walk;

static void add_group(fact_walk *walk, fact_kind kind, const double *values, int count) {
    walk->hash = walk->add(walk->hash, (fact_group){kind, values, count}, walk->task);
}

static void add_joint(fact_walk *walk, const ikb_joint *joint) {
    const double facts[] = {joint->parent,     joint->kind,   joint->lower,
                            joint->upper,      joint->swing,  joint->leader,
                            joint->multiplier, joint->offset, joint->stiffness};
    add_group(walk, FACTS_JOINT, facts, COUNT_OF(facts));
    add_group(walk, FACTS_LENGTHS, joint->origin.position, 3);
    add_group(walk, FACTS_PLAIN, joint->origin.rotation, 4);
    add_group(walk, FACTS_PLAIN, joint->axis, 3);
    add_group(walk, FACTS_PLAIN, joint->centre, 4);
    add_group(walk, FACTS_PLAIN, joint->preferred, joint->has_preferred ? 4 : 0);
}

static void add_goal(fact_walk *walk, const ikb_goal *goal) {
    const double facts[] = {
        goal->tip,      goal->match,      goal->position_weight, goal->rotation_weight,
        goal->has_pole, goal->pole_angle, goal->chain_length,    goal->soften};
    add_group(walk, FACTS_GOAL, facts, COUNT_OF(facts));
    add_group(walk, FACTS_PLAIN, goal->forward, 3);
    add_group(walk, FACTS_PLAIN, goal->up, 3);
}

uint64_t task_facts_hash(uint64_t hash, const scenario *of, fact_hasher *add) {
    fact_walk walk = {hash, add, of->task};
    const ikb_task_config *settings = ikb_task_settings(of->task);
    const ikb_rig *rig = ikb_task_rig(of->task);
    const double facts[] = {of->frames, settings->position_tolerance, settings->rotation_tolerance,
                            settings->energy_tolerance, settings->ignore_limits};
    add_group(&walk, FACTS_SETTINGS, facts, COUNT_OF(facts));
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        add_joint(&walk, ikb_rig_joint(rig, joint));
    }
    for (int goal = 0; goal < settings->goal_count; goal++) {
        add_goal(&walk, ikb_task_goal(of->task, goal));
    }
    return walk.hash;
}
