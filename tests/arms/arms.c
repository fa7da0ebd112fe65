#include "tests/arms/arms.h"

#include "solvers/core/random.h"

static const vec3 X = {1, 0, 0};
static const vec3 Z = {0, 0, 1};

static double either_sign(random_stream *stream, double least, double most) {
    double size = random_between(stream, least, most);
    return random_bits(stream) % 2 ? size : -size;
}

static void add_loosely(sketch *self, random_stream *stream, ikb_joint_kind kind, double scale) {
    double parts[6];
    for (int i = 0; i < 6; i++) {
        parts[i] = either_sign(stream, 0.1, 0.3);
    }
    ikb_joint *joint = sketch_joint(self, kind, vec3_scale(vec3_read(parts), scale), Z);
    quat_write(joint->origin.rotation, quat_exp(vec3_scale(vec3_read(parts + 3), 6)));
}

void sketch_pattern(sketch *self, const char *pattern, uint64_t seed, double scale) {
    random_stream stream = random_start(seed, 0);
    add_loosely(self, &stream, IKB_HINGE, scale);
    for (const char *pair = pattern; *pair; pair++) {
        double a = *pair == 'm' || *pair == 'M' ? 0 : either_sign(&stream, 0.15, 0.4);
        double d = *pair == 'M' ? 0 : either_sign(&stream, 0.1, 0.3);
        double twist = *pair == 'p' ? 0 : either_sign(&stream, 0.7, 2.4);
        ikb_joint *joint = sketch_joint(self, IKB_HINGE, vec3_scale((vec3){a, 0, d}, scale),
                                        vec3_scale(Z, either_sign(&stream, 1, 1)));
        quat_write(joint->origin.rotation,
                   quat_mul(quat_about(X, twist), quat_about(Z, either_sign(&stream, 0, 3))));
    }
    /* In turn: free, limited with pi in range, limited, and nearly two turns. */
    static const double ranges[][2] = {{-HUGE_VAL, HUGE_VAL}, {-0.5, 4}, {-2.8, 2.5}, {-7, 5}};
    for (int i = 0; i < self->count; i++) {
        self->joints[i].lower = ranges[(seed + (uint64_t)i) % 4][0];
        self->joints[i].upper = ranges[(seed + (uint64_t)i) % 4][1];
    }
    add_loosely(self, &stream, IKB_FIXED, scale);
    sketch_goal(self, strlen(pattern) == 2 ? IKB_MATCH_POSITION : IKB_MATCH_POSE);
}

void sketch_wrist_arm(sketch *self, double right_angle) {
    static const struct {
        vec3 offset;
        int right_angles;
    } links[] = {{{0, 0, 0.4}, 0},  {{0.1, 0, 0.2}, 1}, {{0, 0.6, 0}, 2}, {{0, -0.2, 0}, 1},
                 {{0, 0, 0.4}, -1}, {{0, -0.1, 0}, 1},  {{0, 0, 0.1}, 0}};
    for (int i = 0; i < 7; i++) {
        ikb_joint *joint = sketch_joint(self, i < 6 ? IKB_HINGE : IKB_FIXED, links[i].offset, Z);
        quat_write(joint->origin.rotation, quat_about(X, links[i].right_angles * right_angle));
    }
    sketch_goal(self, IKB_MATCH_POSE);
}

void trial_aim_at(trial *self, size_t problem, const double *pose) {
    ikb_transform frames[SKETCH_JOINTS];
    ikb_forward_kinematics(frames, ikb_task_rig(self->task), pose);
    const ikb_transform *tip = &frames[ikb_task_goal(self->task, 0)->tip];
    memcpy(self->targets[problem].position, tip->position, sizeof tip->position);
    memcpy(self->targets[problem].rotation, tip->rotation, sizeof tip->rotation);
}

void trial_start_at_random(trial *self) {
    for (size_t i = 0; i < self->batch.count; i++) {
        ikb_pose_random(self->starts + i * self->pose_size, ikb_task_rig(self->task), 99, i);
    }
}

size_t count_solved(trial *self, const variant_walk *walk) {
    assert_for(*walk, trial_solve(self, &walk->config));
    size_t count = 0;
    for (size_t i = 0; i < self->batch.count; i++) {
        bool solved = trial_solved(self, i);
        assert_for(*walk, solved || !self->batch.results[i].solved);
        assert_for(*walk, solved || trial_within_limits(self, i));
        count += solved;
    }
    return count;
}

double angles_apart(const double *a, const double *b, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        double apart = fabs(remainder(a[i] - b[i], 2 * PI));
        most = apart <= most ? most : apart; /* NaN wins */
    }
    return most;
}
