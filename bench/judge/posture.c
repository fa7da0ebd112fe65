#include "bench/judge/posture.h"

void posture_init(posture *self, const model *of, const goal_weights *weights, arena *memory) {
    *self = (posture){.model = of, .weights = weights};
    self->joints = TRY_NEW(memory, joint_state, of->body_count);
    self->links = TRY_NEW(memory, placement, of->body_count);
    self->goals = TRY_NEW(memory, goal_state, of->goal_count);
    self->residuals = TRY_NEW(memory, goal_residuals, of->goal_count);
    self->goal_springs = TRY_NEW(memory, stiffness, of->has_relative_goals ? of->goal_count : 0);
    self->freedoms = TRY_NEW(memory, freedom_state, of->freedom_count);
    self->slopes = TRY_NEW(memory, double, of->freedom_count);
    self->wrenches = TRY_NEW(memory, screw, of->branch_count);
    self->loads = TRY_NEW(memory, double, of->branch_count);
    self->springs = TRY_NEW(memory, stiffness, of->branch_count);
}

static void follow_leaders(posture *self) {
    for (int b = 0; b < self->model->body_count; b++) {
        const body *joint = &self->model->bodies[b];
        if (joint->leader >= 0) {
            self->joints[b].value =
                joint->multiplier * self->joints[joint->leader].value + joint->offset;
        }
    }
}

bool posture_read(posture *self, const double *pose) {
    bool finite = true;
    for (int i = 0; i < self->model->pose_size; i++) {
        finite = finite && isfinite(pose[i]);
    }
    for (int b = 0; finite && b < self->model->body_count; b++) {
        const body *joint = &self->model->bodies[b];
        if (joint->pose_offset >= 0) {
            joint_read(&self->joints[b], joint, pose + joint->pose_offset);
            finite = isfinite(self->joints[b].rotation.x.x);
        }
    }
    follow_leaders(self);
    return finite;
}

void posture_step(posture *self, const posture *from, const double *steps, double factor,
                  limit_rule rule) {
    const model *of = self->model;
    memcpy(self->joints, from->joints, (size_t)of->body_count * sizeof *self->joints);
    for (int b = 0; b < of->body_count; b++) {
        const body *joint = &of->bodies[b];
        double own_steps[6] = {0};
        for (int i = 0; i < joint->freedom_count; i++) {
            own_steps[i] = factor * steps[joint->first_freedom + i];
        }
        if (joint->freedom_count > 0) {
            joint_step(&self->joints[b], joint, own_steps, of->reach, rule);
        }
    }
    follow_leaders(self);
}

double posture_step_size(const posture *self, const double *steps) {
    double largest_squared = 0;
    for (int b = 0; b < self->model->body_count; b++) {
        const body *joint = &self->model->bodies[b];
        vector rotation = {0, 0, 0};
        double travel_squared = 0;
        for (int i = 0; i < joint->freedom_count; i++) {
            int index = joint->first_freedom + i;
            bool slides = joint->kind == BODY_SLIDER || (joint->kind == BODY_FLOATING && i < 3);
            vector axis = vector_at(self->freedoms[index].motion.at);
            rotation = plus(rotation, scaled(axis, steps[index]));
            travel_squared += slides ? steps[index] * steps[index] : 0;
        }
        largest_squared =
            greater(greater(dot(rotation, rotation), travel_squared), largest_squared);
    }
    return sqrt(largest_squared);
}

/* ---- Errors ---- */

matrix posture_link_frame(const posture *self, int link) {
    matrix to_working = transposed(&self->model->bodies[link].basis);
    return product(&self->links[link].frame, &to_working);
}

stance posture_target(const posture *self, const ikb_goal *goal, const ikb_target *target) {
    stance given = {
        vector_at(goal->match == IKB_MATCH_ORIENTATION ? (double[3]){0} : target->position),
        goal_reads_rotation(goal) ? matrix_at(target->rotation) : IDENTITY_MATRIX};
    if (goal->relative_to < 0) {
        return given;
    }
    matrix carrier = posture_link_frame(self, goal->relative_to);
    return (stance){plus(self->links[goal->relative_to].position, apply(&carrier, given.position)),
                    product(&carrier, &given.axes)};
}

static goal_state measure_special_goal(posture *self, int index, const ikb_target *given) {
    const ikb_goal *goal = ikb_task_goal(self->model->task, index);
    stance tip = {self->links[goal->tip].position, posture_link_frame(self, goal->tip)};
    stance target = posture_target(self, goal, given);
    if (goal->match == IKB_MATCH_AIM) {
        vector sight = minus(target.position, tip.position);
        return (goal_state){scaled(sight, -1),
                            aim_turn(sight, apply(&tip.axes, vector_at(goal->forward)))};
    }
    goal_residuals *found = &self->residuals[index];
    measure_residuals(found, goal, &tip, &target);
    return (goal_state){vector_at(found->values), vector_at(found->values + ROTATION_RANGES)};
}

static goal_state measure_goal(const posture *self, const ikb_goal *goal,
                               const ikb_target *target) {
    const placement *tip = &self->links[goal->tip];
    goal_state state = {0};
    if (goal->match != IKB_MATCH_ORIENTATION) {
        state.miss = minus(tip->position, vector_at(target->position));
    }
    if (goal->match == IKB_MATCH_POSITION) {
        return state;
    }
    matrix frame = posture_link_frame(self, goal->tip);
    if (goal->match == IKB_MATCH_AIM) {
        state.turn = aim_turn(scaled(state.miss, -1), apply(&frame, vector_at(goal->forward)));
    } else {
        matrix undo_wanted =
            matrix_from_quaternion(vector_at(target->rotation), -target->rotation[3]);
        matrix difference = product(&frame, &undo_wanted);
        state.turn = rotation_vector(&difference);
    }
    return state;
}

void posture_place(posture *self) {
    const model *of = self->model;
    const placement world = {.frame = IDENTITY_MATRIX};
    for (int b = 0; b < of->body_count; b++) {
        int parent = of->bodies[b].parent;
        joint_place(&self->links[b], parent < 0 ? &world : &self->links[parent], &self->joints[b],
                    &of->bodies[b]);
    }
}

void posture_evaluate(posture *self, const ikb_target *targets) {
    const model *of = self->model;
    posture_place(self);
    bool finite = true;
    bool within_tolerances = true;
    double energy = 0;
    self->merit = self->position_error = self->rotation_error = 0;
    for (int g = 0; g < of->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        const goal_terms *terms = &of->goals[g];
        goal_state state = terms->is_special ? measure_special_goal(self, g, &targets[g])
                                             : measure_goal(self, goal, &targets[g]);
        double distance = wants_position(goal) ? norm(state.miss) : 0;
        double reaches = distance / of->reach;
        double angle = norm(state.turn);
        self->goals[g] =
            (goal_state){scaled(state.miss, 1 / of->reach), state.turn, reaches, angle};
        finite = finite && isfinite(distance) && isfinite(angle);
        self->position_error = greater(distance, self->position_error);
        self->rotation_error = greater(angle, self->rotation_error);
        self->merit += (self->weights[g].position * reaches * reaches +
                        self->weights[g].rotation * angle * angle) /
                       2;
        within_tolerances = within_tolerances && distance <= terms->position_tolerance &&
                            angle <= terms->rotation_tolerance;
        energy += (distance * distance + angle * angle) / 2;
    }
    if (!finite) {
        self->position_error = self->rotation_error = NAN;
    }
    const ikb_task_config *settings = ikb_task_settings(of->task);
    self->solved =
        settings->energy_tolerance > 0 ? energy < settings->energy_tolerance : within_tolerances;
}

/* ---- Slopes ---- */

/* Where a goal's slopes and stiffness are summed. */
typedef struct goal_sums {
    screw *wrench;
    stiffness *spring;
} goal_sums;

/* One residual of a goal, which changes by `row` times the motion of the tip's link. */
static void add_residual(goal_sums sums, screw row, double residual, double weight) {
    screw_add(sums.wrench, &row, weight * residual);
    for (int i = 0; i < 6; i++) {
        screw_add(&sums.spring->rows[i], &row, weight * row.at[i]);
    }
}

/* An aim's error grows with the tip's own turning, and as its travel swings the line of sight. */
static void add_aim(goal_sums sums, const goal_state *state, vector lever, double weight) {
    double distance = norm(state->miss);
    if (distance == 0) {
        return;
    }
    matrix sight = frame_around(scaled(state->miss, -1 / distance));
    const vector sides[] = {sight.x, sight.y};
    for (int i = 0; i < 2; i++) {
        vector travel = scaled(cross(sides[i], sight.z), 1 / distance);
        add_residual(sums, screw_of(plus(sides[i], cross(lever, travel)), travel),
                     dot(sides[i], state->turn), weight);
    }
}

static void add_whole_goal(goal_sums sums, const ikb_goal *goal, goal_weights weights,
                           const goal_state *state, vector lever) {
    static const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3 && wants_position(goal); i++) {
        add_residual(sums, screw_of(cross(lever, axes[i]), axes[i]), dot(axes[i], state->miss),
                     weights.position);
    }
    for (int i = 0; i < 3 && wants_orientation(goal); i++) {
        sums.wrench->at[i] += weights.rotation * dot(axes[i], state->turn);
        sums.spring->rows[i].at[i] += weights.rotation;
    }
}

static void add_residuals(goal_sums sums, const goal_residuals *found, goal_weights weights,
                          vector lever, double reach) {
    for (int i = 0; i < 3; i++) {
        add_residual(sums, screw_of(cross(lever, found->rows[i]), found->rows[i]),
                     found->values[i] / reach, weights.position);
        add_residual(sums, screw_of(found->rows[ROTATION_RANGES + i], (vector){0, 0, 0}),
                     found->values[ROTATION_RANGES + i], weights.rotation);
    }
}

static void sum_goal(goal_sums sums, const posture *self, int index, vector lever) {
    const ikb_goal *goal = ikb_task_goal(self->model->task, index);
    goal_weights weights = self->weights[index];
    if (goal->match == IKB_MATCH_AIM) {
        add_aim(sums, &self->goals[index], lever, weights.rotation);
    } else if (self->model->goals[index].is_special) {
        add_residuals(sums, &self->residuals[index], weights, lever, self->model->reach);
    } else {
        add_whole_goal(sums, goal, weights, &self->goals[index], lever);
    }
}

/* A relative goal pulls as hard the other way on the link that carries its target. */
static void add_goal(posture *self, int index, vector lever) {
    const model *of = self->model;
    const ikb_goal *goal = ikb_task_goal(of->task, index);
    int branch = model_tip_branch(of, goal->tip);
    double load = self->weights[index].rotation * self->goals[index].angle +
                  self->weights[index].position * self->goals[index].distance;
    self->loads[branch] += load;
    if (!of->has_relative_goals) {
        sum_goal((goal_sums){&self->wrenches[branch], &self->springs[branch]}, self, index, lever);
        return;
    }
    screw wrench = {{0}};
    self->goal_springs[index] = (stiffness){0};
    sum_goal((goal_sums){&wrench, &self->goal_springs[index]}, self, index, lever);
    screw_add(&self->wrenches[branch], &wrench, 1);
    if (goal->relative_to >= 0) {
        int carrier = model_tip_branch(of, goal->relative_to);
        screw_add(&self->wrenches[carrier], &wrench, -1);
        self->loads[carrier] += load;
    }
}

/* Screws refer to the first goal's tip, so that a rig far from its origin loses no precision. */
static vector lever_of(const posture *self, int link) {
    vector reference = self->links[ikb_task_goal(self->model->task, 0)->tip].position;
    return scaled(minus(self->links[link].position, reference), 1 / self->model->reach);
}

void posture_linearise(posture *self) {
    const model *of = self->model;
    for (int b = 0; b < of->body_count; b++) {
        const body *joint = &of->bodies[b];
        if (joint->freedom_count > 0) {
            joint_freedoms(&self->freedoms[joint->first_freedom], &self->joints[b], joint,
                           &self->links[b], lever_of(self, b));
        }
    }
    memset(self->wrenches, 0, (size_t)of->branch_count * sizeof *self->wrenches);
    memset(self->springs, 0, (size_t)of->branch_count * sizeof *self->springs);
    memset(self->loads, 0, (size_t)of->branch_count * sizeof *self->loads);
    memset(self->slopes, 0, (size_t)of->freedom_count * sizeof *self->slopes);
    for (int g = 0; g < of->goal_count; g++) {
        add_goal(self, g, lever_of(self, ikb_task_goal(of->task, g)->tip));
    }
    for (int i = of->freedom_count - 1; i >= 0; i--) {
        const freedom *each = &of->freedoms[i];
        const screw *wrench = &self->wrenches[each->branch];
        self->slopes[each->driver] += each->ratio * screw_dot(&self->freedoms[i].motion, wrench);
        if (each->parent_branch != each->branch) {
            screw_add(&self->wrenches[each->parent_branch], wrench, 1);
            self->loads[each->parent_branch] += self->loads[each->branch];
        }
    }
}
