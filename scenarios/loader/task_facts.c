/* Stored hashes must stay as they are. So a new field of a joint, a goal or a task goes in a group
 * of its own, after the others, which is added only where the field is not at its default. */
#include "scenarios/loader/task_facts.h"

#include "scenarios/loader/tracking.h"
#include "solvers/core/goal.h"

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

/* A negative number tells the groups apart. Tolerances would round to zero as they are. */
static void add_later_goal_facts(fact_walk *walk, const ikb_goal *goal) {
    if (goal->relative_to >= 0) {
        add_group(walk, FACTS_PLAIN, (double[]){-1, goal->relative_to}, 2);
    }
    if (goal->position_tolerance > 0 || goal->rotation_tolerance > 0) {
        const double facts[] = {-2, log(goal_position_tolerance(walk->task, goal)),
                                log(goal_rotation_tolerance(walk->task, goal))};
        add_group(walk, FACTS_PLAIN, facts, COUNT_OF(facts));
    }
    for (int axis = 0; axis < 6 && goal_has_ranges(goal); axis++) {
        add_group(walk, axis < ROTATION_RANGES ? FACTS_LENGTHS : FACTS_PLAIN, goal->within[axis],
                  2);
    }
}

static void add_goal(fact_walk *walk, const ikb_goal *goal) {
    const double facts[] = {
        goal->tip,      goal->match,      goal->position_weight, goal->rotation_weight,
        goal->has_pole, goal->pole_angle, goal->chain_length,    goal->soften};
    add_group(walk, FACTS_GOAL, facts, COUNT_OF(facts));
    add_group(walk, FACTS_PLAIN, goal->forward, 3);
    add_group(walk, FACTS_PLAIN, goal->up, 3);
    add_later_goal_facts(walk, goal);
}

uint64_t shape_facts_hash(uint64_t hash, const ikb_shape *shape, const ikb_task *task,
                          fact_hasher *add) {
    fact_walk walk = {hash, add, task};
    add_group(&walk, FACTS_PLAIN, &(double){(double)shape->kind}, 1);
    add_group(&walk, FACTS_LENGTHS, shape->frame.position, 3);
    add_group(&walk, FACTS_PLAIN, shape->frame.rotation, 4);
    add_group(&walk, FACTS_LENGTHS, shape->half, 3);
    add_group(&walk, FACTS_LENGTHS, &shape->radius, 1);
    return walk.hash;
}

static void add_shapes(fact_walk *walk, const ikb_shape *shapes, int count) {
    add_group(walk, FACTS_PLAIN, &(double){count}, 1);
    for (int i = 0; i < count; i++) {
        walk->hash = shape_facts_hash(walk->hash, &shapes[i], walk->task, walk->add);
    }
}

static void add_collisions(fact_walk *walk, const ikb_collisions *collisions) {
    for (int p = 0; p < collisions->part_count; p++) {
        const ikb_part *part = ikb_task_part(walk->task, p);
        add_group(walk, FACTS_PLAIN, &(double){part->joint}, 1);
        add_group(walk, FACTS_LENGTHS, &part->self_margin, 1);
        add_shapes(walk, part->shapes, part->shape_count);
    }
    int pair_count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(walk->task, &pair_count);
    for (int i = 0; i < pair_count; i++) {
        add_group(walk, FACTS_PLAIN, (const double[]){pairs[i].first, pairs[i].second}, 2);
    }
    add_shapes(walk, collisions->obstacles, collisions->obstacle_count);
    add_group(walk, FACTS_LENGTHS, &collisions->margin, 1);
}

/* Stored runs were made before the speed limits of a rig's file were read. So a limit counts only
 * where the scenario changes it, or tracks a table. */
static void add_speeds(fact_walk *walk, const scenario *of) {
    const ikb_rig *rig = ikb_task_rig(of->task);
    for (int i = 0; of->frames > 1 && i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int in_file = ikb_rig_find_joint(of->asset->rig, joint->name);
        double usual = in_file < 0 || tracks_table(of)
                           ? HUGE_VAL
                           : ikb_rig_joint(of->asset->rig, in_file)->max_speed;
        if (joint->max_speed != usual) {
            add_group(walk, FACTS_PLAIN, (double[]){i, 1 / joint->max_speed}, 2);
        }
    }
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
    if (settings->collisions) {
        add_collisions(&walk, settings->collisions);
    }
    add_speeds(&walk, of);
    if (scenario_starts_from_animation(of)) {
        add_group(&walk, FACTS_PLAIN, &(double){-3}, 1);
    }
    if (of->lists.most > 0) {
        add_group(&walk, FACTS_PLAIN, (const double[]){of->lists.most, of->lists.searches}, 2);
    }
    return walk.hash;
}
