#include "bench/judge/model.h"

static body_kind kind_of(const ikb_joint *joint) {
    static const body_kind kinds[] = {[IKB_FIXED] = BODY_FIXED,
                                      [IKB_HINGE] = BODY_HINGE,
                                      [IKB_SLIDER] = BODY_SLIDER,
                                      [IKB_BALL] = BODY_FREE_BALL,
                                      [IKB_FLOATING] = BODY_FLOATING};
    bool limited = joint->swing < M_PI || joint->upper - joint->lower < 2 * M_PI;
    return joint->kind == IKB_BALL && limited ? BODY_LIMITED_BALL : kinds[joint->kind];
}

static void place_socket(body *self, const ikb_joint *joint, const matrix *parent_basis) {
    bool has_axis =
        self->kind == BODY_HINGE || self->kind == BODY_SLIDER || self->kind == BODY_LIMITED_BALL;
    self->basis = has_axis ? frame_around(vector_at(joint->axis)) : IDENTITY_MATRIX;
    matrix centre = self->kind == BODY_LIMITED_BALL ? matrix_at(joint->centre) : IDENTITY_MATRIX;
    matrix socket_in_origin = product(&centre, &self->basis);
    matrix origin = matrix_at(joint->origin.rotation);
    matrix socket_in_parent = product(&origin, &socket_in_origin);
    matrix to_parent_working = transposed(parent_basis);
    self->socket = product(&to_parent_working, &socket_in_parent);
    self->origin = apply(&to_parent_working, vector_at(joint->origin.position));
    self->to_socket = transposed(&socket_in_origin);
}

/* A follower moves whenever its leader does, even from beyond a goal's chain length. */
static bool body_moves(const ikb_task *task, int index) {
    int leader = ikb_rig_joint(ikb_task_rig(task), index)->leader;
    return ikb_task_joint_moves(task, leader >= 0 ? leader : index);
}

static void add_body(model *self, int index) {
    static const int freedom_counts[] = {
        [IKB_FIXED] = 0, [IKB_HINGE] = 1, [IKB_SLIDER] = 1, [IKB_BALL] = 3, [IKB_FLOATING] = 6};
    const ikb_rig *rig = ikb_task_rig(self->task);
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    body *added = &self->bodies[index];
    *added =
        (body){.kind = kind_of(joint),
               .parent = joint->parent,
               .leader = joint->leader,
               .pose_offset = ikb_rig_pose_offset(rig, index),
               .first_freedom = self->freedom_count,
               .freedom_count = body_moves(self->task, index) ? freedom_counts[joint->kind] : 0,
               .wraps = joint->kind != IKB_SLIDER && joint->upper - joint->lower >= 2 * M_PI,
               .lower = joint->lower,
               .upper = joint->upper,
               .cone = joint->swing < M_PI ? joint->swing : HUGE_VAL,
               .multiplier = joint->multiplier,
               .offset = joint->offset,
               .unit = joint->kind == IKB_SLIDER ? self->reach : 1};
    const body world = {.last_freedom = -1, .basis = IDENTITY_MATRIX};
    const body *parent = joint->parent < 0 ? &world : &self->bodies[joint->parent];
    place_socket(added, joint, &parent->basis);
    self->freedom_count += added->freedom_count;
    added->last_freedom = added->freedom_count > 0 ? self->freedom_count - 1 : parent->last_freedom;
}

int model_parent_freedom(const model *self, int index) {
    const body *owner = &self->bodies[self->freedoms[index].body];
    if (index > owner->first_freedom) {
        return index - 1;
    }
    return owner->parent < 0 ? -1 : self->bodies[owner->parent].last_freedom;
}

/* `dependants` counts what hangs from the world and then from each freedom. */
static void find_branches(model *self, int *dependants) {
    for (int i = 0; i < self->freedom_count; i++) {
        dependants[1 + model_parent_freedom(self, i)]++;
    }
    for (int g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        dependants[1 + self->bodies[goal->tip].last_freedom]++;
        if (goal->relative_to >= 0) {
            dependants[1 + self->bodies[goal->relative_to].last_freedom]++;
        }
    }
    self->branch_count = 1;
    for (int i = 0; i < self->freedom_count; i++) {
        int parent = model_parent_freedom(self, i);
        freedom *each = &self->freedoms[i];
        each->parent_branch = parent < 0 ? 0 : self->freedoms[parent].branch;
        bool continues = parent >= 0 && dependants[1 + parent] == 1;
        each->branch = continues ? each->parent_branch : self->branch_count++;
    }
}

static void couple_follower(model *self, const body *follower) {
    body *leader = &self->bodies[follower->leader];
    freedom *follows = &self->freedoms[follower->first_freedom];
    follows->driver = leader->first_freedom;
    follows->ratio = follower->multiplier * leader->unit / follower->unit;
    follows->coupled = self->freedoms[follows->driver].coupled = true;
    /* A full turn of the leader must bring the follower back, too. */
    leader->wraps = leader->wraps && follower->kind == BODY_HINGE &&
                    follower->multiplier == round(follower->multiplier);
}

static void add_freedoms(model *self) {
    for (int b = 0; b < self->body_count; b++) {
        const body *owner = &self->bodies[b];
        for (int i = owner->first_freedom; i < owner->first_freedom + owner->freedom_count; i++) {
            self->freedoms[i] = (freedom){.body = b, .driver = i, .ratio = 1};
        }
    }
    for (int b = 0; b < self->body_count; b++) {
        if (self->bodies[b].leader >= 0 && self->bodies[b].freedom_count > 0) {
            couple_follower(self, &self->bodies[b]);
        }
    }
}

static void add_goals(model *self) {
    double by_energy = sqrt(2 * ikb_task_settings(self->task)->energy_tolerance);
    self->finest_tolerance = HUGE_VAL;
    for (int g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        double position = by_energy > 0 ? by_energy : goal_position_tolerance(self->task, goal);
        double rotation = by_energy > 0 ? by_energy : goal_rotation_tolerance(self->task, goal);
        self->goals[g] = (goal_terms){position, rotation,
                                      goal->match == IKB_MATCH_AXIS || goal_has_ranges(goal) ||
                                          goal->relative_to >= 0};
        self->finest_tolerance =
            lesser(lesser(position / self->reach, rotation), self->finest_tolerance);
        self->has_relative_goals |= goal->relative_to >= 0;
    }
}

bool model_init(model *self, const ikb_task *task, arena *memory) {
    const ikb_rig *rig = ikb_task_rig(task);
    const ikb_task_config *settings = ikb_task_settings(task);
    *self = (model){.task = task,
                    .body_count = ikb_rig_joint_count(rig),
                    .goal_count = settings->goal_count,
                    .pose_size = ikb_rig_pose_size(rig),
                    .reach = ikb_task_reach(task)};
    self->bodies = TRY_NEW(memory, body, self->body_count);
    self->goals = TRY_NEW(memory, goal_terms, self->goal_count);
    if (!self->bodies || !self->goals) {
        return false;
    }
    add_goals(self);
    for (int b = 0; b < self->body_count; b++) {
        add_body(self, b);
    }
    self->freedoms = TRY_NEW(memory, freedom, self->freedom_count);
    int *dependants = TRY_NEW(memory, int, self->freedom_count + 1);
    if (!self->freedoms || !dependants) {
        return false;
    }
    add_freedoms(self);
    find_branches(self, dependants);
    return true;
}
