/* The motion that the targets come from, checked by the judge and by plain forward kinematics. */
#include <stdio.h>

#include "bench/judge/judge.h"
#include "scenarios/characters/clip_instance.h"
#include "scenarios/loader/clips.h"
#include "tests/characters/scenes.h"

#define BOTH_FEET "goals: [{tip: [left_foot, right_foot], match: pose}]\n"

/* The built-in humanoid's heel and ball, from its ankle. */
static const vec3 sole_points[] = {{0, -0.08, -0.05}, {0, -0.08, 0.14}};

static void assert_true_poses_solve(const scene *self) {
    judge *referee;
    assert_ok(judge_create(&referee, self->from->task, &error));
    for (size_t row = 0; row < self->set.count; row++) {
        measurement found =
            judge_measure_from(referee, NULL, target_of(self, row, 0), true_pose(self, row));
        assert_int_equal(self->set.labels[row].reach, REACH_REACHABLE);
        assert_true(found.valid && found.position_error < 1e-9 && found.rotation_error < 1e-7);
    }
    judge_destroy(referee);
}

TEST(one_pose_within_limits_reaches_every_target) {
    const char *const names[] = {"limb-pole",    "look-at",    "humanoid-walk",
                                 "stairs",       "table-lean", "hand-off",
                                 "twist-circle", "vr-3-point", "vr-6-point"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene self = scene_named(names[i], 3);
        assert_true_poses_solve(&self);
        scene_free(&self);
    }
}

TEST(added_limits_and_locks_keep_the_targets_reachable) {
    scene self = scene_from_text(SCENE_HEAD "character: {}\njoints: {left_shin: {limits: [0, "
                                            "30deg]}, right_thigh: {stiffness: 1}}\n" BOTH_FEET,
                                 1);
    assert_true_poses_solve(&self);
    int knee = ikb_rig_pose_offset(self.rig, joint_named(&self, "LeftLeg"));
    int hip = ikb_rig_pose_offset(self.rig, joint_named(&self, "RightUpLeg"));
    double most_bent = 0;
    for (size_t row = 0; row < self.set.count; row++) {
        most_bent = fmax(most_bent, true_pose(&self, row)[knee]);
        assert_memory_equal(true_pose(&self, row) + hip, self.set.starts + hip, sizeof(quat));
    }
    assert_near(most_bent, 30 * DEGREE, 1e-12);
    scene_free(&self);
}

TEST(a_ball_split_into_hinges_keeps_the_motion) {
    scene plain = scene_from_text(SCENE_HEAD "character: {}\n" BOTH_FEET, 1);
    scene split = scene_from_text(
        SCENE_HEAD
        "character: {}\njoints: {left_thigh: {axes: {x: free, y: free, z: free}}}\n" BOTH_FEET,
        1);
    assert_int_equal(split.pose_size, plain.pose_size - 1);
    for (size_t row = 0; row < plain.set.count; row++) {
        assert_near(vec3_distance(vec3_read(target_of(&plain, row, 0)->position),
                                  vec3_read(target_of(&split, row, 0)->position)),
                    0, 1e-6);
    }
    scene_free(&plain);
    scene_free(&split);
}

TEST(a_clip_depends_on_its_number_alone_and_differs_from_the_others) {
    scene self = scene_named("stairs", 4);
    size_t frames = (size_t)self.from->frames;
    size_t bytes = frames * 3 * sizeof(ikb_target);
    problem_set alone;
    assert_ok(problems_generate(&alone, self.from, 3 * frames, frames, &error));
    assert_memory_equal(alone.targets, target_of(&self, 3 * frames, 0), bytes);
    assert_memory_not_equal(alone.targets, target_of(&self, 0, 0), bytes);
    problem_set_free(&alone);
    scene_free(&self);
}

typedef struct footwork {
    int touching[2], flat; /* frames on the heel alone, on the ball alone, and on both */
    double deepest, longest_slip;
} footwork;

static footwork watch_foot(const scene *self, const terrain *ground, size_t first,
                           const char *foot) {
    footwork seen = {0};
    for (size_t row = first + 1; row + 1 < first + (size_t)self->from->frames; row++) {
        bool touches[2];
        for (int point = 0; point < 2; point++) {
            vec3 at = frame_apply(true_link(self, row, foot), sole_points[point]);
            vec3 before = frame_apply(true_link(self, row - 1, foot), sole_points[point]);
            double height = at.y - terrain_height(ground, at);
            touches[point] = height < 1e-3;
            seen.deepest = fmax(seen.deepest, -height);
            if (height < 1e-9 && before.y - terrain_height(ground, before) < 1e-9) {
                seen.longest_slip = fmax(seen.longest_slip, vec3_distance(at, before));
            }
        }
        seen.flat += touches[0] && touches[1];
        seen.touching[touches[1]] += touches[0] != touches[1];
    }
    return seen;
}

TEST(feet_stand_on_the_ground_and_roll_from_heel_to_toe) {
    scene self = scene_named("stairs", 9);
    for (int number = 0; number < 9; number++) {
        clip_instance source;
        assert_ok(clips_make_instance(&source, self.from, (uint64_t)number, &error));
        assert_int_equal(source.ground.kind, TERRAIN_UP + number % 3);
        for (int side = 0; side < 2; side++) {
            footwork seen =
                watch_foot(&self, &source.ground, (size_t)number * (size_t)source.frames,
                           side ? "RightFoot" : "LeftFoot");
            assert_true(seen.touching[0] > 0 && seen.flat > 5 && seen.touching[1] > 10);
            assert_near(seen.deepest, 0, 1e-3);
            assert_near(seen.longest_slip, 0, 1e-3);
        }
        clip_instance_free(&source);
    }
    scene_free(&self);
}

TEST(the_figure_climbs_with_its_knees_forward) {
    scene self = scene_named("stairs", 1);
    size_t last = self.set.count - 1;
    assert_true(true_link(&self, last, "Hips").position.y >
                true_link(&self, 0, "Hips").position.y + 0.2);
    for (size_t row = 0; row <= last; row++) {
        vec3 hip = true_link(&self, row, "LeftUpLeg").position;
        vec3 line = vec3_unit(vec3_sub(true_link(&self, row, "LeftFoot").position, hip));
        assert_true(vec3_across(vec3_sub(true_link(&self, row, "LeftLeg").position, hip), line).z >
                    0.03);
    }
    scene_free(&self);
}

/* The farthest that a link gets from where it was, in another's frame, between two shares of a
 * clip. */
static double wandering(const scene *self, const char *link, const char *space, double from,
                        double to) {
    double farthest = 0;
    vec3 first = {0, 0, 0};
    size_t first_row = (size_t)ceil(from * (self->from->frames - 1));
    for (size_t row = first_row; (double)row <= to * (self->from->frames - 1); row++) {
        frame in = space ? true_link(self, row, space) : FRAME_IDENTITY;
        vec3 at = frame_apply(frame_inverse(in), true_link(self, row, link).position);
        first = row == first_row ? at : first;
        farthest = fmax(farthest, vec3_distance(at, first));
    }
    return farthest;
}

TEST(hands_stay_on_the_table_while_the_body_moves) {
    scene self = scene_named("table-lean", 1);
    assert_near(wandering(&self, "LeftHand", NULL, 0.3, 0.7), 0, 1e-9);
    assert_near(wandering(&self, "RightHand", NULL, 0.3, 0.7), 0, 1e-9);
    assert_true(wandering(&self, "Head", NULL, 0.3, 0.7) > 0.05);
    assert_true(wandering(&self, "LeftHand", NULL, 0.7, 1) > 0.1);
    const double *blends = self.set.blends;
    assert_true(blends[0] == 0 && blends[60] == 1 && blends[119] == 0);
    assert_near(blends[30], 0.5, 0.05);
    scene_free(&self);
}

TEST(a_goal_follows_each_space_in_turn_without_a_jump) {
    scene self = scene_from_text(
        SCENE_HEAD
        "goals: [{tip: [left_hand, right_hand], match: pose}]\n"
        "character:\n  motion: hold\n  prop: {travel: [0.04, 0, 0], turn: 0, period: 0.5}\n"
        "  spaces:\n    - {at: 0, goal: left_hand, space: prop}\n"
        "    - {at: 0.3, goal: left_hand, space: right_hand}\n"
        "    - {at: 0.5, goal: left_hand, space: world}\n"
        "    - {at: 0.7, goal: left_hand, space: free}\n",
        1);
    for (size_t row = 0; row < 35; row++) {
        vec3 moved = vec3_sub(true_link(&self, row, "LeftHand").position,
                              true_link(&self, 0, "LeftHand").position);
        assert_near(vec3_distance(moved, (vec3){0.04 * sin(2 * PI * (double)row / 30), 0, 0}), 0,
                    1e-9);
    }
    assert_near(wandering(&self, "LeftHand", "RightHand", 0.3, 0.5), 0, 1e-9);
    assert_true(wandering(&self, "LeftHand", NULL, 0.3, 0.5) > 0.005);
    assert_near(wandering(&self, "LeftHand", NULL, 0.5, 0.7), 0, 1e-9);
    assert_true(wandering(&self, "LeftHand", NULL, 0.7, 1) > 0.005);
    for (size_t row = 1; row < self.set.count; row++) {
        assert_true(vec3_distance(true_link(&self, row, "LeftHand").position,
                                  true_link(&self, row - 1, "LeftHand").position) < 0.012);
    }
    scene_free(&self);
}

TEST(tracking_noise_has_the_deviation_asked_for_and_proves_nothing) {
    scene clean = scene_named("vr-3-point", 4);
    scene noisy = scene_named("vr-3-point-noisy", 4);
    double squares[2] = {0, 0};
    for (size_t i = 0; i < 3 * clean.set.count; i++) {
        const ikb_target *a = &clean.set.targets[i];
        const ikb_target *b = &noisy.set.targets[i];
        quat turn = quat_mul(quat_read(a->rotation), quat_inverse(quat_read(b->rotation)));
        squares[0] += pow(vec3_distance(vec3_read(a->position), vec3_read(b->position)), 2);
        squares[1] += pow(vec3_length(quat_log(turn)), 2);
        assert_int_equal(noisy.set.labels[i / 3].reach, REACH_UNKNOWN);
    }
    assert_near(sqrt(squares[0] / (9 * (double)clean.set.count)), 1e-3, 5e-5);
    assert_near(sqrt(squares[1] / (9 * (double)clean.set.count)), 0.2 * DEGREE, 0.01 * DEGREE);
    scene_free(&clean);
    scene_free(&noisy);
}

TEST(a_vr_solver_is_not_shown_the_true_pose) {
    scene self = scene_named("vr-3-point", 2);
    int shoulder = ikb_rig_pose_offset(self.rig, joint_named(&self, "LeftArm"));
    const double *second_start = self.set.starts + (size_t)self.from->frames * self.pose_size;
    quat start = quat_read(self.set.starts + shoulder);
    assert_near(fabs(quat_dot(start, quat_read(second_start + shoulder))), 1, 1e-12);
    assert_true(fabs(quat_dot(start, quat_read(true_pose(&self, 0) + shoulder))) < cos(0.1));
    scene_free(&self);
}

TEST(motion_and_tolerance_scale_with_height) {
    const char *const texts[] = {
        SCENE_HEAD "character: {ground: upstairs}\ntolerance: {position: 1mm}\n" BOTH_FEET,
        "name: test\nrig: {humanoid: {height: 0.9}}\ntargets: {from: clip}\n"
        "character: {ground: upstairs}\ntolerance: {position: 1mm}\n" BOTH_FEET};
    scene adult = scene_from_text(texts[0], 1);
    scene child = scene_from_text(texts[1], 1);
    assert_near(ikb_task_settings(child.from->task)->position_tolerance, 0.5e-3, 1e-15);
    for (size_t row = 0; row < adult.set.count; row++) {
        vec3 doubled = vec3_scale(vec3_read(target_of(&child, row, 0)->position), 2);
        assert_near(vec3_distance(doubled, vec3_read(target_of(&adult, row, 0)->position)), 0,
                    1e-9);
    }
    scene_free(&adult);
    scene_free(&child);
}

TEST(a_bad_character_section_is_refused_with_its_cause) {
    const char *const cases[][2] = {
        {"{motoin: walk}", "motion"},
        {"{motion: wakl}", "walk"},
        {"{frames: 2}", "frames"},
        {"{frames: all}", "generated motion has no end"},
        {"{source: clip}", "has none"},
        {"{noise: {position: -1mm}}", "negative"},
        {"{bones: {left_hand: LeftHnad}}", "LeftHand"},
        {"{bones: {head: LeftFoot}}", "not below"},
        {"{spaces: [{at: 0, goal: head, space: world}]}", "hand or foot"},
        {"{spaces: [{at: 0, goal: left_hand, space: left_forearm}]}", "its own bones"},
        {"{spaces: [{at: 0, goal: left_hand, space: wrold}]}", "free, world, prop or a bone"},
        {"{blend: [{at: 0.5, weight: 1}, {at: 0.2, weight: 0}]}", "at"},
        {"{blend: 2}", "blend"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        scenario *from;
        snprintf(text, sizeof text, SCENE_HEAD BOTH_FEET "character: %s\n", cases[i][0]);
        assert_refused(scenario_parse(&from, text, &error), IKB_BAD_INPUT, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pose_within_limits_reaches_every_target),
        cmocka_unit_test(added_limits_and_locks_keep_the_targets_reachable),
        cmocka_unit_test(a_ball_split_into_hinges_keeps_the_motion),
        cmocka_unit_test(a_clip_depends_on_its_number_alone_and_differs_from_the_others),
        cmocka_unit_test(feet_stand_on_the_ground_and_roll_from_heel_to_toe),
        cmocka_unit_test(the_figure_climbs_with_its_knees_forward),
        cmocka_unit_test(hands_stay_on_the_table_while_the_body_moves),
        cmocka_unit_test(a_goal_follows_each_space_in_turn_without_a_jump),
        cmocka_unit_test(tracking_noise_has_the_deviation_asked_for_and_proves_nothing),
        cmocka_unit_test(a_vr_solver_is_not_shown_the_true_pose),
        cmocka_unit_test(motion_and_tolerance_scale_with_height),
        cmocka_unit_test(a_bad_character_section_is_refused_with_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
