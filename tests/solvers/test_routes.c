/* Tasks from any base, and with tools, against the forward kinematics of the rig that was given. */
#include <ikbench/collisions.h>

#include "solvers/core/joint.h"
#include "solvers/core/random.h"
#include "tests/solvers/fixtures.h"

enum { RIGS = 300 };

typedef struct rerooted {
    sketch sketch;
    ikb_rig *rig;
    ikb_task *task;
    ikb_shape shape;
    ikb_part parts[SKETCH_JOINTS + 1]; /* on the world, and then on every link */
    ikb_collisions collisions;
} rerooted;

static void add_parts(rerooted *self) {
    self->shape = (ikb_shape){{{0.1, 0.2, 0.3}, {0, 0, 0, 1}}, .radius = 0.1, .kind = IKB_SPHERE};
    for (int i = 0; i <= self->sketch.count; i++) {
        self->parts[i] = ikb_default_part();
        self->parts[i].joint = i - 1;
        self->parts[i].shapes = &self->shape;
        self->parts[i].shape_count = 1;
    }
    self->collisions = ikb_default_collisions();
    self->collisions.parts = self->parts;
    self->collisions.part_count = self->sketch.count + 1;
    self->sketch.config.collisions = &self->collisions;
}

/* Three branches, of which the last may stand on the world. The base is any link but a tip. */
static void reroot(rerooted *self, uint64_t seed, bool with_mimic) {
    sketch *s = &self->sketch;
    random_stream stream = random_start(seed, 1);
    sketch_begin(s, 0, 0);
    sketch_random(s, seed, 3, with_mimic);
    if (seed % 3 == 0) {
        s->joints[s->goals[1].tip + 1].parent = -1;
    }
    s->config.base = s->goals[2].tip - (int)(random_bits(&stream) % 6);
    s->config.goal_count = 2;
    s->goals[1].tip = seed % 5 == 0 ? 0 : s->goals[1].tip;
    s->goals[0].offset = (ikb_transform){{0.1, -0.2, 0.3}, {0.2, 0.4, -0.4, 0.8}};
    add_parts(self);
    assert_ok(ikb_rig_create(&self->rig, s->joints, s->count, &error));
    assert_ok(ikb_task_create(&self->task, self->rig, &s->config, &error));
}

static void rerooted_free(rerooted *self) {
    ikb_task_destroy(self->task);
    ikb_rig_destroy(self->rig);
}

static void assert_same_frame(frame actual, frame expected) {
    assert_near(vec3_length(vec3_sub(actual.position, expected.position)), 0, 1e-12);
    quat between = quat_mul(quat_inverse(actual.rotation), expected.rotation);
    assert_near(vec3_length(quat_log(between)), 0, 1e-12);
}

/* `links` are those of the given rig, in the base's frame; [-1] is the world. */
static void place_both(frame *links, ikb_transform *task_links, const rerooted *self,
                       const double *pose) {
    double task_pose[SKETCH_VALUES];
    ikb_transform world[SKETCH_JOINTS];
    ikb_forward_kinematics(world, self->rig, pose);
    links[-1] = frame_inverse(frame_read(&world[self->sketch.config.base]));
    for (int i = 0; i < self->sketch.count; i++) {
        links[i] = frame_mul(links[-1], frame_read(&world[i]));
    }
    ikb_task_pose_from_rig(task_pose, self->task, pose);
    ikb_forward_kinematics(task_links, ikb_task_rig(self->task), task_pose);
}

TEST(tools_and_links_are_where_the_given_rig_puts_them) {
    for (uint64_t seed = 0; seed < RIGS; seed++) {
        rerooted self;
        reroot(&self, seed, seed % 4 < 2);
        double pose[SKETCH_VALUES];
        frame links[SKETCH_JOINTS + 1];
        ikb_transform task_links[TASK_JOINTS];
        ikb_pose_random(pose, self.rig, seed, 0);
        pose[0] += 0.1 * (self.sketch.joints[0].kind == IKB_FLOATING);
        place_both(links + 1, task_links, &self, pose);
        const ikb_rig *rig = ikb_task_rig(self.task);
        for (int g = 0; g < 2; g++) {
            const ikb_goal *given = &self.sketch.goals[g];
            int tip = ikb_task_goal(self.task, g)->tip;
            assert_same_frame(frame_read(&task_links[tip]),
                              frame_mul(links[1 + given->tip], frame_read(&given->offset)));
            for (int i = tip; i >= 0; i = ikb_rig_joint(rig, i)->parent) {
                int own = ikb_rig_find_link(self.rig, ikb_rig_joint(rig, i)->link);
                if (own >= 0) {
                    assert_same_frame(frame_read(&task_links[i]), links[1 + own]);
                }
            }
        }
        rerooted_free(&self);
    }
}

static bool is_within_limits(const double *pose, const ikb_rig *rig) {
    double clamped[SKETCH_VALUES];
    ikb_pose_clamp(memcpy(clamped, pose, (size_t)ikb_rig_pose_size(rig) * sizeof *pose), rig);
    bool same = true;
    for (int i = 0; i < ikb_rig_pose_size(rig); i++) {
        same &= fabs(clamped[i] - pose[i]) < 1e-9;
    }
    return same;
}

TEST(reversed_joints_allow_just_the_poses_that_they_did) {
    for (uint64_t seed = 0; seed < RIGS; seed++) {
        rerooted self;
        reroot(&self, seed, seed % 4 < 2);
        const ikb_rig *rig = ikb_task_rig(self.task);
        double pose[SKETCH_VALUES];
        double task_pose[SKETCH_VALUES];
        double again[SKETCH_VALUES];
        ikb_pose_random(pose, self.rig, seed, 0);
        ikb_task_pose_from_rig(task_pose, self.task, pose);
        assert_true(is_within_limits(task_pose, rig));
        ikb_pose_random(task_pose, rig, seed, 1);
        ikb_task_pose_to_rig(pose, self.task, task_pose);
        assert_true(is_within_limits(pose, self.rig));
        ikb_task_pose_from_rig(again, self.task, pose);
        for (int i = 0; i < ikb_rig_pose_size(rig); i++) {
            assert_near(again[i], task_pose[i], 1e-14);
        }
        rerooted_free(&self);
    }
}

TEST(parts_move_with_their_links) {
    for (uint64_t seed = 0; seed < RIGS; seed++) {
        rerooted self;
        reroot(&self, 3 * seed + 1, false);
        double pose[SKETCH_VALUES];
        double task_pose[SKETCH_VALUES];
        frame links[SKETCH_JOINTS + 1];
        ikb_transform task_links[TASK_JOINTS];
        ikb_pose_zero(pose, self.rig);
        ikb_pose_clamp(pose, self.rig);
        ikb_pose_random(task_pose, ikb_task_rig(self.task), seed, 0);
        ikb_task_pose_to_rig(pose, self.task, task_pose);
        place_both(links + 1, task_links, &self, pose);
        for (int i = 0; i <= self.sketch.count; i++) {
            const ikb_part *part = ikb_task_part(self.task, i);
            frame carrier = part->joint < 0 ? FRAME_IDENTITY : frame_read(&task_links[part->joint]);
            assert_same_frame(frame_mul(carrier, frame_read(&part->shapes->frame)),
                              frame_mul(links[i], frame_read(&self.shape.frame)));
        }
        rerooted_free(&self);
    }
}

TEST(a_tasks_settings_make_the_same_task_of_its_rig) {
    rerooted self;
    reroot(&self, 1, true);
    const ikb_rig *rig = ikb_task_rig(self.task);
    ikb_task *again;
    assert_ok(ikb_task_create(&again, rig, ikb_task_settings(self.task), &error));
    assert_int_equal(ikb_rig_joint_count(ikb_task_rig(again)), ikb_rig_joint_count(rig));
    assert_int_equal(ikb_task_goal(again, 0)->tip, ikb_task_goal(self.task, 0)->tip);
    assert_near(ikb_task_reach(again), ikb_task_reach(self.task), 0);
    ikb_task_destroy(again);
    rerooted_free(&self);
}

TEST(a_chain_length_counts_from_the_tip_of_a_reversed_chain) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_arm(&s, 1);
    ikb_goal *goal = sketch_goal(&s, IKB_MATCH_POSITION);
    goal->tip = 0;
    goal->chain_length = 2;
    s.config.base = 6;
    ikb_task *task = sketch_task(&s);
    for (int i = 1; i < 6; i++) {
        int joint = ikb_rig_find_joint(ikb_task_rig(task), s.names[i]);
        assert_int_equal(ikb_task_joint_moves(task, joint), i <= 2);
    }
    ikb_task_destroy(task);
}

TEST(the_closed_form_solves_a_reversed_arm_with_a_tool) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_joint(&s, IKB_FIXED, (vec3){0, 0, 0}, (vec3){1, 0, 0});
    sketch_arm(&s, 1);
    ikb_goal *goal = sketch_goal(&s, IKB_MATCH_POSE);
    goal->tip = 0;
    goal->offset.position[0] = 0.2;
    s.config.base = s.count - 1;
    trial t = trial_create(&s, 200);
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = "analytic-6r";
    assert_true(trial_solve(&t, &config));
    assert_int_equal(trial_solved_count(&t), 200);
    trial_destroy(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tools_and_links_are_where_the_given_rig_puts_them),
        cmocka_unit_test(reversed_joints_allow_just_the_poses_that_they_did),
        cmocka_unit_test(parts_move_with_their_links),
        cmocka_unit_test(a_tasks_settings_make_the_same_task_of_its_rig),
        cmocka_unit_test(a_chain_length_counts_from_the_tip_of_a_reversed_chain),
        cmocka_unit_test(the_closed_form_solves_a_reversed_arm_with_a_tool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
