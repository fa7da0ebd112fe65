#include "tests/solvers/random_tasks.h"

#include <stdio.h>

#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/miss.h"
#include "solvers/core/random.h"

typedef struct designer {
    sketch sketch;
    random_stream stream;
    double size;    /* of a link */
    bool is_square; /* axes and offsets lie along x, y or z, as most real robots' do */
    bool only_hinges;
} designer;

static double between(designer *self, double lower, double upper) {
    return random_between(&self->stream, lower, upper);
}

static bool chance(designer *self, double share) {
    return between(self, 0, 1) < share;
}

static int below(designer *self, int count) {
    return (int)(random_bits(&self->stream) % (uint64_t)count);
}

static vec3 any_direction(designer *self) {
    double z = between(self, -1, 1);
    double heading = between(self, 0, 2 * PI);
    return (vec3){sqrt(1 - z * z) * cos(heading), sqrt(1 - z * z) * sin(heading), z};
}

static vec3 any_vector(designer *self, double shortest, double longest) {
    vec3 direction = any_direction(self);
    return vec3_scale(direction, between(self, shortest, longest));
}

static vec3 rig_direction(designer *self) {
    int which = below(self, 3);
    return self->is_square ? (vec3){which == 0, which == 1, which == 2} : any_direction(self);
}

static void draw_limits(designer *self, ikb_joint *joint) {
    static const double huge[] = {999999, 1e16, 1e300};
    bool slides = joint->kind == IKB_SLIDER;
    double kind = between(self, 0, 1);
    if (joint->kind == IKB_BALL) {
        joint->swing = chance(self, 0.6) ? between(self, 0.3, 3) : HUGE_VAL;
        quat_write(joint->centre, quat_exp(any_vector(self, 0, 1)));
    }
    if (kind < 0.6) {
        joint->lower = (slides ? self->size / 2 : 1) * between(self, -3, -0.2);
        joint->upper = (slides ? self->size / 2 : 1) * between(self, 0.2, 3);
    } else if (kind > 0.98) {
        joint->lower = (slides ? self->size : 1) * between(self, -1, 1);
        joint->upper = joint->lower + (chance(self, 0.5) ? 0 : 1e-8 * (slides ? self->size : 1));
    } else if (kind < 0.75 && joint->kind == IKB_HINGE) {
        joint->upper = PI * (1 + below(self, 4));
        joint->lower = -joint->upper;
    } else if (kind < 0.85 && joint_is_scalar(joint)) {
        joint->upper = huge[below(self, 3)] * fmax(self->size, 1);
        joint->lower = -joint->upper;
    }
}

static void couple(designer *self, ikb_joint *joint) {
    static const double ratios[] = {1, -1, 0.5, 2, -0.7};
    int leader = below(self, self->sketch.count);
    const ikb_joint *other = &self->sketch.joints[leader];
    if (other != joint && other->kind == joint->kind && other->leader < 0 &&
        joint_is_scalar(joint)) {
        joint->leader = leader;
        joint->multiplier = ratios[below(self, COUNT_OF(ratios))];
    }
}

static ikb_joint *add_joint(designer *self) {
    static const ikb_joint_kind kinds[] = {IKB_HINGE, IKB_HINGE, IKB_HINGE, IKB_BALL, IKB_SLIDER};
    ikb_joint_kind kind = self->only_hinges ? IKB_HINGE : kinds[below(self, COUNT_OF(kinds))];
    double length = chance(self, 0.25) ? 0 : self->size * between(self, 0.2, 1);
    vec3 offset = vec3_scale(rig_direction(self), length);
    ikb_joint *joint = sketch_joint(&self->sketch, kind, offset, rig_direction(self));
    draw_limits(self, joint);
    if (self->sketch.count > 3 && chance(self, 0.2)) {
        if (chance(self, 0.6)) {
            couple(self, joint);
        } else {
            joint->stiffness = chance(self, 0.5) ? 1 : 0.7;
        }
    }
    return joint;
}

static void add_goal(designer *self, int tip) {
    static const ikb_match matches[] = {IKB_MATCH_POSE,        IKB_MATCH_POSE,
                                        IKB_MATCH_POSITION,    IKB_MATCH_POSITION,
                                        IKB_MATCH_ORIENTATION, IKB_MATCH_AIM};
    ikb_goal *goal = sketch_goal(&self->sketch, matches[below(self, COUNT_OF(matches))]);
    goal->tip = tip;
    goal->has_pole = chance(self, 0.1);
    goal->chain_length = chance(self, 0.05) ? 1 + below(self, 5) : 0;
    goal->position_weight = chance(self, 0.1) ? pow(10, between(self, -2, 2)) : 1;
}

/* A mount, a chain and perhaps fingers or other branches, each with a goal; then perhaps goals
 * along the way. */
static void design_rig(designer *self) {
    sketch *s = &self->sketch;
    double away = chance(self, 0.2) ? 1000 * self->size : self->size;
    sketch_joint(s, chance(self, 0.07) ? IKB_FLOATING : IKB_FIXED, any_vector(self, 0, away),
                 (vec3){1, 0, 0});
    bool has_hand = chance(self, 0.1);
    int branches = has_hand ? 4 : chance(self, 0.6) ? 1 : 2 + below(self, 2);
    for (int branch = 0; branch < branches; branch++) {
        int fork = has_hand && branch > 0 ? s->goals[0].tip : below(self, s->count);
        add_joint(self)->parent = fork;
        for (int more = below(self, branch == 0 ? 8 : 4); more > 0; more--) {
            add_joint(self);
        }
        sketch_joint(s, IKB_FIXED, vec3_scale(rig_direction(self), self->size / 2),
                     (vec3){1, 0, 0});
        add_goal(self, s->count - 1);
    }
    for (int more = chance(self, 0.6) ? 0 : 1 + below(self, 2); more > 0; more--) {
        add_goal(self, chance(self, 0.4) ? s->goals[0].tip : 1 + below(self, s->count - 1));
    }
}

static void draw_range(designer *self, double range[2], double size) {
    double kind = between(self, 0, 1);
    double width = size * pow(10, between(self, -3, 0));
    double middle = chance(self, 0.7) ? 0 : size * between(self, -0.5, 0.5);
    if (kind < 0.65) {
        range[0] = kind < 0.2 ? -HUGE_VAL : middle - width;
        range[1] = kind < 0.15 ? HUGE_VAL : middle + width;
    }
}

static void add_ranges(designer *self, ikb_goal *goal) {
    goal->match = goal->match == IKB_MATCH_AIM ? IKB_MATCH_POSE : goal->match;
    bool turns = goal->match == IKB_MATCH_POSE || goal->match == IKB_MATCH_ORIENTATION;
    for (int axis = 0; axis < 3; axis++) {
        if (goal_matches_position(goal)) {
            draw_range(self, goal->within[POSITION_RANGES + axis], self->size);
        }
        if (turns) {
            draw_range(self, goal->within[ROTATION_RANGES + axis], 1);
        }
    }
}

/* Any link but a tip or the mount; or -1. */
static int any_other_link(designer *self) {
    const sketch *s = &self->sketch;
    int link = 1 + below(self, s->count - 1);
    for (int g = 0; g < s->config.goal_count; g++) {
        link = s->goals[g].tip == link ? -1 : link;
    }
    return link;
}

static bool goal_gets(designer *self, unsigned extras, unsigned extra) {
    return extras == extra || ((extras & extra) && chance(self, 0.4));
}

static void add_extras(designer *self, ikb_goal *goal, unsigned extras) {
    if (goal_gets(self, extras, WITH_TOOLS)) {
        frame_write(&goal->offset,
                    (frame){any_vector(self, 0, self->size), quat_exp(any_vector(self, 0, PI))});
    }
    if (goal_gets(self, extras, WITH_AXES)) {
        goal->match = IKB_MATCH_AXIS;
        vec3_write(goal->forward, rig_direction(self));
    }
    if (goal_gets(self, extras, WITH_RANGES)) {
        add_ranges(self, goal);
    }
    if (goal_gets(self, extras, WITH_TOLERANCES)) {
        goal->position_tolerance = self->size * pow(10, between(self, -6, -1));
        goal->rotation_tolerance = pow(10, between(self, -6, -0.5));
    }
    bool stays_plain = goal == self->sketch.goals && self->sketch.config.goal_count > 1;
    if (!stays_plain && goal_gets(self, extras, WITH_RELATIVE_GOALS)) {
        int link = below(self, self->sketch.count);
        goal->relative_to = link == goal->tip ? -1 : link;
        goal->has_pole = false;
    }
}

/* Anywhere but on the link that the first tip is fixed to; or at that tip, with the arm reversed.
 */
static void choose_base(designer *self) {
    sketch *s = &self->sketch;
    int base = any_other_link(self);
    int last = s->joints[s->goals[0].tip].parent;
    s->config.base = base == last ? -1 : base;
    if (s->config.goal_count == 1 && chance(self, 0.5)) {
        s->config.base = s->goals[0].tip;
        s->goals[0].tip = 0;
    }
}

/* Unlike ikb_pose_random(), this also moves unbounded translations, and may put a joint on a limit
 * or at zero, which is often singular. */
static void draw_pose(designer *self, double *pose, const ikb_rig *rig) {
    ikb_pose_random(pose, rig, random_bits(&self->stream), 0);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        if (joint->kind == IKB_FLOATING) {
            vec3_write(pose + offset, any_vector(self, 0, 20 * self->size));
        } else if (offset >= 0 && joint->kind == IKB_SLIDER && joint->upper > 100 * self->size) {
            pose[offset] = self->size * between(self, -10, 10);
        } else if (offset >= 0 && joint_is_scalar(joint) && chance(self, 0.1)) {
            double special = joint->upper > 100 || chance(self, 0.5) ? 0 : joint->upper;
            pose[offset] = fmin(fmax(special, joint->lower), joint->upper);
        }
    }
}

/* Within three ranges, and often on a bound. */
static vec3 draw_within(designer *self, const double (*ranges)[2], double size) {
    double parts[3];
    for (int k = 0; k < 3; k++) {
        double lower = fmax(ranges[k][0], -1.55 * size);
        double upper = fmin(ranges[k][1], 1.55 * size);
        parts[k] = chance(self, 0.2) ? upper : between(self, lower, upper);
    }
    return vec3_read(parts);
}

/* Where a partial goal's tip may be in its target's frame, with errors of up to these. */
static frame draw_leeway(designer *self, const ikb_goal *goal, double shift, double turn) {
    vec3 position = draw_within(self, goal->within + POSITION_RANGES, self->size);
    vec3 rotation = draw_within(self, goal->within + ROTATION_RANGES, 1);
    position = vec3_add(position, any_vector(self, 0, shift));
    quat off = quat_exp(vec3_add(rotation, any_vector(self, 0, turn)));
    double roll = goal->match == IKB_MATCH_AXIS ? between(self, -PI, PI) : 0;
    return (frame){position, quat_mul(off, quat_about(vec3_read(goal->forward), roll))};
}

/* Targets that the witness misses by up to `share` of each tolerance. */
static void draw_targets(designer *self, ikb_target *targets, const ikb_task *task,
                         const double *witness, double share) {
    const ikb_task_config *settings = ikb_task_settings(task);
    ikb_transform frames[TASK_JOINTS];
    ikb_forward_kinematics(frames, ikb_task_rig(task), witness);
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        frame tip = goal_tip_frame(goal, frames);
        double turn = share * goal_rotation_tolerance(task, goal);
        double shift = share * goal_position_tolerance(task, goal);
        if (goal_has_ranges(goal) || goal->match == IKB_MATCH_AXIS) {
            frame target = frame_mul(tip, frame_inverse(draw_leeway(self, goal, shift, turn)));
            vec3_write(targets[g].position, target.position);
            quat_write(targets[g].rotation, target.rotation);
            vec3_write(targets[g].pole, frame_apply(tip, any_vector(self, 0, 3 * self->size)));
            continue;
        }
        tip.rotation = quat_mul(tip.rotation, quat_exp(any_vector(self, 0, turn)));
        vec3 offset = goal->match == IKB_MATCH_AIM ? vec3_scale(vec3_read(goal->forward),
                                                                self->size * between(self, 0.5, 20))
                                                   : any_vector(self, 0, shift);
        vec3_write(targets[g].position, frame_apply(tip, offset));
        quat_write(targets[g].rotation, tip.rotation);
        vec3_write(targets[g].pole, frame_apply(tip, any_vector(self, 0, 3 * self->size)));
    }
}

static void draw_problem(designer *self, random_task *made, size_t problem) {
    const trial *t = &made->trial;
    const ikb_rig *rig = ikb_task_rig(t->task);
    double *start = t->starts + problem * t->pose_size;
    double *witness = made->witnesses + problem * t->pose_size;
    if (chance(self, 0.7)) {
        draw_pose(self, start, rig);
    }
    draw_pose(self, witness, rig);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset >= 0 && !ikb_task_joint_moves(t->task, i)) {
            memcpy(witness + offset, start + offset,
                   (size_t)joint_value_count(ikb_rig_joint(rig, i)) * sizeof *start);
        }
    }
    draw_targets(self, t->targets + problem * t->goal_count, t->task, witness,
                 made->is_exact ? 0 : 0.98);
}

random_task random_task_create(uint64_t number, size_t problems, unsigned extras) {
    static const double sizes[] = {0.3, 0.3, 0.3, 0.01, 300};
    designer self = {.stream = random_start(13, number)};
    self.size = sizes[below(&self, COUNT_OF(sizes))];
    self.is_square = chance(&self, 0.5);
    self.only_hinges = chance(&self, 0.5);
    bool has_own_tolerances = chance(&self, 0.6);
    double position = self.size * pow(10, between(&self, -6, -1));
    double rotation = pow(10, between(&self, -6, -0.5));
    sketch_begin(&self.sketch, has_own_tolerances ? position : 0,
                 has_own_tolerances ? rotation : 0);
    design_rig(&self);
    if (extras & WITH_ANY_BASE) {
        choose_base(&self);
    }
    for (int g = 0; g < self.sketch.config.goal_count; g++) {
        add_extras(&self, &self.sketch.goals[g], extras);
    }
    random_task made = {.trial = trial_create(&self.sketch, problems),
                        .is_exact = chance(&self, 0.5)};
    made.witnesses = test_calloc(problems * made.trial.pose_size, sizeof(double));
    for (size_t problem = 0; problem < problems; problem++) {
        draw_problem(&self, &made, problem);
    }
    return made;
}

void random_task_destroy(random_task *self) {
    trial_destroy(&self->trial);
    test_free(self->witnesses);
}

void random_task_print(const random_task *self) {
    static const char *const matches[] = {MATCH_NAMES};
    const ikb_task *task = self->trial.task;
    const ikb_rig *rig = ikb_task_rig(task);
    const ikb_task_config *settings = ikb_task_settings(task);
    printf("joints ");
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        printf("%s%c%s", joint->parent == i - 1 ? "" : "/", ".hsbf"[joint->kind],
               joint -> leader >= 0 ? "'" : "");
    }
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        printf(", %s%s at %d", goal_has_ranges(goal) ? "ranged " : "", matches[goal->match],
               goal->tip);
        if (goal->relative_to >= 0) {
            printf(" from %d", goal->relative_to);
        }
    }
    printf("; within %.1e reaches and %.1e rad%s\n",
           settings->position_tolerance / ikb_task_reach(task), settings->rotation_tolerance,
           self->is_exact ? ", exact" : "");
}
