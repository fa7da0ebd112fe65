#include "tests/solvers/fixtures.h"

#include <stdio.h>

#include "solvers/core/random.h"
#include "solvers/core/registry.h"

void sketch_begin(sketch *self, double position_tolerance, double rotation_tolerance) {
    self->count = 0;
    self->config = ikb_default_task_config();
    self->config.goals = self->goals;
    self->config.position_tolerance = position_tolerance;
    self->config.rotation_tolerance = rotation_tolerance;
}

ikb_joint *sketch_joint(sketch *self, ikb_joint_kind kind, vec3 offset, vec3 axis) {
    assert_true(self->count < SKETCH_JOINTS);
    ikb_joint *joint = &self->joints[self->count];
    *joint = ikb_default_joint();
    (void)snprintf(self->names[self->count], sizeof self->names[0], "j%d", self->count);
    joint->name = self->names[self->count];
    joint->parent = self->count++ - 1;
    joint->kind = kind;
    vec3_write(joint->origin.position, offset);
    vec3_write(joint->axis, axis);
    return joint;
}

ikb_goal *sketch_goal(sketch *self, ikb_match match) {
    ikb_goal *goal = &self->goals[self->config.goal_count++];
    *goal = ikb_default_goal();
    goal->tip = self->count - 1;
    goal->match = match;
    return goal;
}

void sketch_balls(sketch *self, const double *lengths, int count) {
    for (int i = 0; i <= count; i++) {
        sketch_joint(self, i < count ? IKB_BALL : IKB_FIXED,
                     (vec3){0, 0, i > 0 ? lengths[i - 1] : 0}, (vec3){0, 0, 1});
    }
}

void sketch_arm(sketch *self, double scale) {
    static const vec3 offsets[] = {{0, 0, 0.1},  {0, 0.13, 0}, {0.43, -0.12, 0}, {0.39, 0, 0},
                                   {0, 0.09, 0}, {0, 0, -0.1}, {0, 0.08, 0}};
    static const vec3 axes[] = {{0, 0, 1},  {0, 1, 0}, {0, 1, 0}, {0, 1, 0},
                                {0, 0, -1}, {0, 1, 0}, {1, 0, 0}};
    for (int i = 0; i < 7; i++) {
        ikb_joint *joint = sketch_joint(self, i < 6 ? IKB_HINGE : IKB_FIXED,
                                        vec3_scale(offsets[i], scale), axes[i]);
        joint->upper = i == 2 ? 2.7 : PI;
        joint->lower = -joint->upper;
    }
}

static vec3 random_vector(random_stream *stream, double size) {
    double x = random_between(stream, -size, size);
    double y = random_between(stream, -size, size);
    return (vec3){x, y, random_between(stream, -size, size)};
}

static ikb_joint *random_joint(sketch *self, random_stream *stream, ikb_joint_kind kind) {
    vec3 offset = random_vector(stream, 0.4);
    ikb_joint *joint = sketch_joint(self, kind, offset, random_vector(stream, 1));
    quat_write(joint->origin.rotation, quat_exp(random_vector(stream, 2)));
    if (kind == IKB_SLIDER || random_bits(stream) % 3 != 0) {
        double size = kind == IKB_SLIDER ? 0.2 : 1;
        joint->lower = size * random_between(stream, -2, -0.3);
        joint->upper = size * random_between(stream, 0.3, 2);
        joint->swing = random_between(stream, 0.5, 2);
        quat_write(joint->centre, quat_exp(random_vector(stream, 0.5)));
    }
    return joint;
}

void sketch_random(sketch *self, uint64_t seed, int branches, bool with_mimic) {
    static const ikb_joint_kind kinds[] = {IKB_HINGE, IKB_HINGE, IKB_BALL, IKB_SLIDER, IKB_FIXED};
    random_stream stream = random_start(seed, 0);
    random_joint(self, &stream, seed % 2 ? IKB_FLOATING : IKB_BALL);
    random_joint(self, &stream, IKB_HINGE);
    for (int branch = 0; branch < branches; branch++) {
        int fork = branch == 0 ? 1 : (int)(random_bits(&stream) % (uint64_t)self->count);
        random_joint(self, &stream, IKB_BALL)->parent = fork;
        for (int i = 0; i < 3; i++) {
            random_joint(self, &stream, kinds[random_bits(&stream) % 5]);
        }
        if (with_mimic) {
            ikb_joint *follower = random_joint(self, &stream, IKB_HINGE);
            follower->leader = 1;
            follower->multiplier = -0.7;
            follower->offset = 0.2;
        }
        random_joint(self, &stream, IKB_BALL);
        random_joint(self, &stream, IKB_FIXED);
        sketch_goal(self, IKB_MATCH_POSE);
    }
}

ikb_task *sketch_task(sketch *self) {
    ikb_rig *rig;
    ikb_task *task;
    assert_ok(ikb_rig_create(&rig, self->joints, self->count, &error));
    assert_ok(ikb_task_create(&task, rig, &self->config, &error));
    ikb_rig_destroy(rig);
    return task;
}

trial trial_create(sketch *from, size_t count) {
    trial self = {.task = sketch_task(from), .batch = ikb_default_batch()};
    const ikb_rig *rig = ikb_task_rig(self.task);
    self.pose_size = (size_t)ikb_rig_pose_size(rig);
    self.goal_count = (size_t)from->config.goal_count;
    self.batch.count = count;
    self.batch.starts = self.starts = test_calloc(count * self.pose_size, sizeof(double));
    self.batch.targets = self.targets = test_calloc(count * self.goal_count, sizeof(ikb_target));
    self.batch.answers = test_calloc(count * self.pose_size, sizeof(double));
    self.batch.results = test_calloc(count, sizeof(ikb_result));
    for (size_t i = 0; i < count; i++) {
        double pose[SKETCH_VALUES];
        ikb_transform frames[TASK_JOINTS];
        ikb_pose_mid(self.starts + i * self.pose_size, rig);
        ikb_pose_random(pose, rig, 7, i);
        ikb_forward_kinematics(frames, rig, pose);
        for (size_t g = 0; g < self.goal_count; g++) {
            const ikb_goal *goal = ikb_task_goal(self.task, (int)g);
            frame tip = frame_read(&frames[goal->tip]);
            vec3 ahead = vec3_scale(vec3_read(goal->forward), goal->match == IKB_MATCH_AIM ? 5 : 0);
            vec3_write(self.targets[i * self.goal_count + g].position, frame_apply(tip, ahead));
            quat_write(self.targets[i * self.goal_count + g].rotation, tip.rotation);
        }
    }
    return self;
}

void trial_destroy(trial *self) {
    ikb_task_destroy(self->task);
    test_free(self->starts);
    test_free(self->targets);
    test_free(self->batch.answers);
    test_free(self->batch.results);
}

static bool must_decline(const trial *self, const char *spec) {
    char names[256];
    char name[64];
    (void)snprintf(names, sizeof names, " %s ", self->declined_by ? self->declined_by : "");
    (void)snprintf(name, sizeof name, " %.*s ", (int)strcspn(spec, ":"), spec);
    return strstr(names, name) != NULL;
}

ikb_solver *trial_solver(const trial *self, const ikb_solver_config *config) {
    ikb_solver *solver;
    ikb_error error;
    ikb_status status = ikb_solver_create(&solver, self->task, config, &error);
    if (status != (must_decline(self, config->spec) ? IKB_UNSUPPORTED : IKB_OK)) {
        fail_test("%s: %s", config->spec, status == IKB_OK ? "it should decline" : error.message);
    }
    return status == IKB_OK ? solver : NULL;
}

bool trial_solve(trial *self, const ikb_solver_config *config) {
    ikb_solver *solver = trial_solver(self, config);
    if (!solver) {
        return false;
    }
    ikb_solve(solver, &self->batch);
    ikb_solver_destroy(solver);
    return true;
}

const double *trial_answer(const trial *self, size_t problem) {
    return self->batch.answers + problem * self->pose_size;
}

static void worst_errors(double *position, double *rotation, const trial *self, size_t problem) {
    ikb_transform frames[TASK_JOINTS];
    ikb_forward_kinematics(frames, ikb_task_rig(self->task), trial_answer(self, problem));
    *position = *rotation = 0;
    for (size_t g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, (int)g);
        const ikb_target *target = &self->targets[problem * self->goal_count + g];
        frame tip = frame_read(&frames[goal->tip]);
        vec3 miss = vec3_sub(vec3_read(target->position), tip.position);
        quat turn =
            goal->match == IKB_MATCH_AIM
                ? quat_between(quat_rotate(tip.rotation, vec3_read(goal->forward)), vec3_unit(miss))
                : quat_mul(quat_read(target->rotation), quat_inverse(tip.rotation));
        double distance = goal->match <= IKB_MATCH_POSE ? vec3_length(miss) : 0;
        double angle = goal->match != IKB_MATCH_POSITION ? vec3_length(quat_log(turn)) : 0;
        *position = distance <= *position ? *position : distance; /* NaN wins */
        *rotation = angle <= *rotation ? *rotation : angle;
    }
}

double trial_position_error(const trial *self, size_t problem) {
    double position;
    double rotation;
    worst_errors(&position, &rotation, self, problem);
    return position;
}

bool trial_within_limits(const trial *self, size_t problem) {
    double clamped[SKETCH_VALUES];
    const double *answer = trial_answer(self, problem);
    memcpy(clamped, answer, self->pose_size * sizeof(double));
    ikb_pose_clamp(clamped, ikb_task_rig(self->task));
    for (size_t i = 0; i < self->pose_size; i++) {
        if (clamped[i] != answer[i]) {
            return false;
        }
    }
    return true;
}

bool trial_solved(const trial *self, size_t problem) {
    double position;
    double rotation;
    worst_errors(&position, &rotation, self, problem);
    const ikb_task_config *settings = ikb_task_settings(self->task);
    return position <= settings->position_tolerance && rotation <= settings->rotation_tolerance &&
           trial_within_limits(self, problem);
}

size_t trial_solved_count(const trial *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->batch.count; i++) {
        count += trial_solved(self, i);
    }
    return count;
}

bool next_variant(variant_walk *walk, const char *name, unsigned flags, const char *options) {
    while ((walk->method = registry_method(NULL, walk->index++))) {
        const ikb_method *method = walk->method;
        if (ikb_isa_available(method->isa) && (method->flags & flags) == flags &&
            (!name || strcmp(name, method->name) == 0)) {
            (void)snprintf(walk->spec, sizeof walk->spec, "%s%s%s", method->name,
                           *options ? ":" : "", options);
            walk->config = ikb_default_solver_config();
            walk->config.spec = walk->spec;
            walk->config.isa = method->isa;
            walk->config.precision = method->precision;
            return true;
        }
    }
    if (!walk->config.spec) {
        fail_test("no variant of %s runs here", name ? name : "any such solver");
    }
    return false;
}
