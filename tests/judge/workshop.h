/* Builds small rigs and tasks for the judge's tests. */
#ifndef IKBENCH_TESTS_JUDGE_WORKSHOP_H
#define IKBENCH_TESTS_JUDGE_WORKSHOP_H

#include "tests/testing.h"

#include <stdio.h>

#include "bench/judge/judge.h"
#include "solvers/core/geometry.h"
#include "solvers/core/random.h"

enum { MOST_JOINTS = 1024, MOST_GOALS = 4 };

#define X ((vec3){1, 0, 0})
#define Y ((vec3){0, 1, 0})
#define Z ((vec3){0, 0, 1})
#define NOWHERE ((vec3){0, 0, 0})

typedef struct workshop {
    ikb_joint joints[MOST_JOINTS];
    char names[MOST_JOINTS][8];
    int count;
    ikb_goal goals[MOST_GOALS];
    ikb_task_config config;

    /* From finish(). */
    ikb_task *task;
    const ikb_rig *rig;
    judge *judge;
    ikb_target targets[MOST_GOALS];
    double pose[4 * MOST_JOINTS];
} workshop;

static inline workshop *begin(void) {
    workshop *self = calloc(1, sizeof *self);
    if (!self) {
        fail_test("out of memory");
    }
    self->config = ikb_default_task_config();
    self->config.goals = self->goals;
    return self;
}

/* Below the last joint. */
static inline ikb_joint *add_joint(workshop *self, ikb_joint_kind kind, vec3 origin, vec3 axis) {
    ikb_joint *joint = &self->joints[self->count];
    *joint = ikb_default_joint();
    (void)snprintf(self->names[self->count], sizeof self->names[0], "j%d",
                   self->count % MOST_JOINTS);
    joint->name = self->names[self->count];
    joint->parent = self->count++ - 1;
    joint->kind = kind;
    vec3_write(joint->origin.position, origin);
    vec3_write(joint->axis, axis);
    return joint;
}

static inline ikb_joint *limit(ikb_joint *joint, double lower, double upper) {
    joint->lower = lower;
    joint->upper = upper;
    return joint;
}

/* Ends a limb with a fixed tip. */
static inline ikb_goal *add_goal(workshop *self, vec3 origin, ikb_match match) {
    add_joint(self, IKB_FIXED, origin, X);
    ikb_goal *goal = &self->goals[self->config.goal_count++];
    *goal = ikb_default_goal();
    goal->tip = self->count - 1;
    goal->match = match;
    return goal;
}

/* Leaves the pose at zero, and each target at the origin, unturned. */
static inline void finish(workshop *self) {
    ikb_rig *rig;
    assert_ok(ikb_rig_create(&rig, self->joints, self->count, &error));
    assert_ok(ikb_task_create(&self->task, rig, &self->config, &error));
    ikb_rig_destroy(rig);
    assert_ok(judge_create(&self->judge, self->task, &error));
    self->rig = ikb_task_rig(self->task);
    ikb_pose_zero(self->pose, self->rig);
    for (int g = 0; g < MOST_GOALS; g++) {
        self->targets[g].rotation[3] = 1;
    }
}

static inline void end(workshop *self) {
    judge_destroy(self->judge);
    ikb_task_destroy(self->task);
    free(self);
}

/* Puts the targets where the library's kinematics put the tips. An aim's lies ahead of its tip. */
static inline void target_the_pose(workshop *self) {
    static ikb_transform frames[MOST_JOINTS];
    ikb_forward_kinematics(frames, self->rig, self->pose);
    for (int g = 0; g < self->config.goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        frame tip = frame_read(&frames[goal->tip]);
        vec3 ahead = goal->match == IKB_MATCH_AIM ? vec3_read(goal->forward) : NOWHERE;
        vec3_write(self->targets[g].position, frame_apply(tip, ahead));
        quat_write(self->targets[g].rotation, tip.rotation);
    }
}

static inline vec3 any_direction(random_stream *stream) {
    return vec3_unit((vec3){random_between(stream, -1, 1), random_between(stream, -1, 1),
                            random_between(stream, -1, 1)});
}

/* Moves and turns the first target, in random directions, by this share of each tolerance. */
static inline void disturb_target(workshop *self, double share, random_stream *stream) {
    const ikb_task_config *settings = ikb_task_settings(self->task);
    vec3 shift = vec3_scale(any_direction(stream), share * settings->position_tolerance);
    quat turn = quat_about(any_direction(stream), share * settings->rotation_tolerance);
    vec3_write(self->targets->position, vec3_add(vec3_read(self->targets->position), shift));
    quat_write(self->targets->rotation, quat_mul(turn, quat_read(self->targets->rotation)));
}

static inline measurement measure(workshop *self) {
    return judge_measure_from(self->judge, NULL, self->targets, self->pose);
}

static inline verdict judge_pose(workshop *self) {
    return judge_answer_from(self->judge, NULL, self->targets, NULL, self->pose);
}

#define assert_outcome(self, name) assert_string_equal(outcome_name(judge_pose(self).outcome), name)

#endif
