/* Axis goals, ranges, relative goals and a goal's own tolerances, in each solver that takes them.
 */
#include "solvers/core/error.h"
#include "solvers/core/miss.h"
#include "tests/solvers/fixtures.h"

enum { PROBLEMS = 40 };

#define CLOSED_FORMS "aim analytic-3r analytic-6r analytic-7r two-bone limb"

static const char *const newton_like[] = {"lm", "halley", "pinv", "sdls"};

static bool meets_goals(const trial *t, size_t problem) {
    ikb_transform frames[TASK_JOINTS];
    ikb_forward_kinematics(frames, ikb_task_rig(t->task), trial_answer(t, problem));
    bool met = true;
    for (size_t g = 0; g < t->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(t->task, (int)g);
        const ikb_target *target = &t->targets[problem * t->goal_count + g];
        met &=
            miss_is_tolerated(miss_of(goal, target, goal_tip_frame(goal, frames)), t->task, goal);
    }
    return met;
}

/* Each problem starts 0.05 from a pose whose tips are at `off` in their targets' frames. */
static trial trial_nearby(sketch *s, frame off) {
    trial t = trial_create(s, PROBLEMS);
    for (size_t i = 0; i < PROBLEMS; i++) {
        double *start = t.starts + i * t.pose_size;
        ikb_transform frames[TASK_JOINTS];
        ikb_pose_random(start, ikb_task_rig(t.task), 7, i);
        ikb_forward_kinematics(frames, ikb_task_rig(t.task), start);
        for (size_t g = 0; g < t.goal_count; g++) {
            frame tip = goal_tip_frame(ikb_task_goal(t.task, (int)g), frames);
            frame target = frame_mul(tip, frame_inverse(off));
            vec3_write(t.targets[i * t.goal_count + g].position, target.position);
            quat_write(t.targets[i * t.goal_count + g].rotation, target.rotation);
        }
        for (size_t k = 0; k < t.pose_size; k++) {
            start[k] += k % 2 ? 0.05 : -0.05;
        }
    }
    return t;
}

/* How many problems are solved, truly and by the claim, within so many iterations. */
static int solved_within(const trial *t, const variant_walk *walk, int iterations) {
    int count = 0;
    for (size_t i = 0; i < PROBLEMS; i++) {
        assert_for(*walk, !t->batch.results[i].solved || meets_goals(t, i));
        count += t->batch.results[i].solved && t->batch.results[i].iterations <= iterations;
    }
    return count;
}

/* An error of 0.05 falls below 1e-11 in six steps only if each all but squares it. */
static void assert_converges_quadratically(sketch *s, frame off) {
    s->config.position_tolerance = s->config.rotation_tolerance = 1e-11;
    s->config.ignore_limits = true;
    trial t = trial_nearby(s, off);
    for (size_t i = 0; i < COUNT_OF(newton_like); i++) {
        EACH_VARIANT(walk, newton_like[i], "") {
            if (walk.config.precision == IKB_F64) {
                assert_true(trial_solve(&t, &walk.config));
                assert_for(walk, solved_within(&t, &walk, 6) >= PROBLEMS * 3 / 4);
            }
        }
    }
    trial_destroy(&t);
}

/* So that no freedom is to spare, and a direction that is not really free must show. */
static ikb_goal *sketch_fewer_joints(sketch *s, int joints, ikb_match match) {
    sketch_begin(s, 1e-4, 1e-4);
    sketch_arm(s, 1);
    for (int i = joints; i < 6; i++) {
        s->joints[i].kind = IKB_FIXED;
    }
    return sketch_goal(s, match);
}

static void set_range(ikb_goal *goal, int axis, double lower, double upper) {
    goal->within[axis][0] = lower;
    goal->within[axis][1] = upper;
}

/* Two arms on one turning trunk, with the second's goal relative to the first's hand. */
static void sketch_two_arms(sketch *s) {
    sketch_begin(s, 1e-4, 1e-4);
    sketch_joint(s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){1, 0, 0});
    sketch_arm(s, 1);
    int hand = sketch_goal(s, IKB_MATCH_POSE)->tip;
    sketch_arm(s, 0.8);
    s->joints[hand + 1].parent = 0;
    sketch_goal(s, IKB_MATCH_POSE)->relative_to = hand;
}

TEST(five_joints_meet_an_axis_whatever_the_targets_roll) {
    sketch s;
    sketch_fewer_joints(&s, 5, IKB_MATCH_AXIS);
    assert_converges_quadratically(&s, (frame){{0, 0, 0}, quat_about((vec3){0, 0, 1}, 2.5)});
}

TEST(four_joints_meet_a_pose_that_is_free_along_one_axis_and_about_another) {
    sketch s;
    ikb_goal *goal = sketch_fewer_joints(&s, 4, IKB_MATCH_POSE);
    set_range(goal, 0, -HUGE_VAL, HUGE_VAL);
    set_range(goal, 5, -HUGE_VAL, HUGE_VAL);
    assert_converges_quadratically(&s, (frame){{0.4, 0, 0}, quat_about((vec3){0, 0, 1}, 2.5)});
}

TEST(five_joints_meet_bounded_ranges_far_from_the_target) {
    sketch s;
    ikb_goal *goal = sketch_fewer_joints(&s, 5, IKB_MATCH_POSE);
    set_range(goal, 1, 0.2, 0.201);
    set_range(goal, 3, 1, 2);
    set_range(goal, 4, -1, -1);
    assert_converges_quadratically(&s, (frame){{0, 0.2005, 0}, quat_exp((vec3){1.5, -1, 0})});
}

TEST(two_arms_meet_a_relative_goal_beside_an_ordinary_one) {
    sketch s;
    sketch_two_arms(&s);
    assert_converges_quadratically(&s, FRAME_IDENTITY);
}

/* Every iterative solver either declares the feature and then solves most problems, or declines. */
static void assert_taken_or_declined(sketch *s, frame off, uint64_t feature, const char *words) {
    trial t = trial_nearby(s, off);
    EACH_ITERATIVE(walk, "iterations=2000") {
        ikb_solver *solver;
        if (!(walk.method->takes & feature)) {
            ikb_error error;
            assert_int_equal(ikb_solver_create(&solver, t.task, &walk.config, &error),
                             IKB_UNSUPPORTED);
            assert_for(walk,
                       strstr(error.message, words) || strstr(CLOSED_FORMS, walk.method->name));
        } else {
            assert_true(trial_solve(&t, &walk.config));
            assert_for(walk, solved_within(&t, &walk, 2000) >= PROBLEMS / 2);
        }
    }
    trial_destroy(&t);
}

TEST(each_solver_takes_a_kind_of_goal_or_names_it_in_declining) {
    frame rolled = {{0, 0, 0}, quat_about((vec3){0, 0, 1}, 2.5)};
    sketch s;
    sketch_fewer_joints(&s, 5, IKB_MATCH_AXIS);
    assert_taken_or_declined(&s, rolled, IKB_TAKES_AXIS_GOALS, "no axis goals");
    set_range(sketch_fewer_joints(&s, 5, IKB_MATCH_POSE), 5, 2, 3);
    assert_taken_or_declined(&s, rolled, IKB_TAKES_GOAL_RANGES, "no ranges");
    sketch_two_arms(&s);
    assert_taken_or_declined(&s, FRAME_IDENTITY, IKB_TAKES_RELATIVE_GOALS, "no relative goals");
    s.goals[0].match = s.goals[1].match = IKB_MATCH_POSITION;
    s.goals[1].relative_to = -1;
    s.goals[0].position_tolerance = 0.05;
    assert_taken_or_declined(&s, FRAME_IDENTITY, IKB_TAKES_GOAL_TOLERANCES, "no tolerances that");
}

TEST(a_lone_goals_tolerance_becomes_the_tasks_and_so_needs_no_feature) {
    sketch s;
    sketch_fewer_joints(&s, 6, IKB_MATCH_POSE)->position_tolerance = 0.02;
    trial t = trial_create(&s, PROBLEMS);
    assert_near(ikb_task_settings(t.task)->position_tolerance, 0.02, 0);
    assert_near(ikb_task_settings(t.task)->rotation_tolerance, 1e-4, 0);
    EACH_VARIANT(walk, "analytic-6r", "") {
        assert_true(trial_solve(&t, &walk.config));
    }
    trial_destroy(&t);
}

TEST(joints_above_both_ends_of_a_lone_relative_goal_are_held) {
    sketch s;
    sketch_two_arms(&s);
    s.goals[0] = s.goals[1];
    s.config.goal_count = 1;
    ikb_task *task = sketch_task(&s);
    for (int i = 0; i < s.count; i++) {
        assert_int_equal(ikb_task_joint_moves(task, i), i > 0 && s.joints[i].kind == IKB_HINGE);
    }
    ikb_task_destroy(task);
}

static void assert_goal_refused(sketch *s, const char *words) {
    ikb_rig *rig;
    ikb_task *task;
    assert_ok(ikb_rig_create(&rig, s->joints, s->count, &error));
    assert_refused(ikb_task_create(&task, rig, &s->config, &error), IKB_BAD_INPUT, words);
    ikb_rig_destroy(rig);
}

TEST(a_goal_that_cannot_mean_anything_is_refused) {
    sketch s;
    set_range(sketch_fewer_joints(&s, 6, IKB_MATCH_POSE), 0, 1, -1);
    assert_goal_refused(&s, "lower bound is above");
    set_range(sketch_fewer_joints(&s, 6, IKB_MATCH_POSE), 2, NAN, 1);
    assert_goal_refused(&s, "not a usable number");
    set_range(sketch_fewer_joints(&s, 6, IKB_MATCH_POSE), 3, 2, 4);
    assert_goal_refused(&s, "within half a turn");
    set_range(sketch_fewer_joints(&s, 6, IKB_MATCH_AXIS), 3, -1, 1);
    assert_goal_refused(&s, "needs a pose or an orientation");
    set_range(sketch_fewer_joints(&s, 6, IKB_MATCH_AIM), 0, -1, 1);
    assert_goal_refused(&s, "matches no position");
    sketch_fewer_joints(&s, 6, IKB_MATCH_POSE)->offset.rotation[3] = 0;
    assert_goal_refused(&s, "its offset");
    sketch_fewer_joints(&s, 6, IKB_MATCH_POSE)->relative_to = 6;
    assert_goal_refused(&s, "relative to its own tip");
    sketch_fewer_joints(&s, 6, IKB_MATCH_POSE)->rotation_tolerance = 0.1;
    s.config.energy_tolerance = 1e-6;
    assert_goal_refused(&s, "energy tolerance");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_joints_meet_an_axis_whatever_the_targets_roll),
        cmocka_unit_test(four_joints_meet_a_pose_that_is_free_along_one_axis_and_about_another),
        cmocka_unit_test(five_joints_meet_bounded_ranges_far_from_the_target),
        cmocka_unit_test(two_arms_meet_a_relative_goal_beside_an_ordinary_one),
        cmocka_unit_test(each_solver_takes_a_kind_of_goal_or_names_it_in_declining),
        cmocka_unit_test(a_lone_goals_tolerance_becomes_the_tasks_and_so_needs_no_feature),
        cmocka_unit_test(joints_above_both_ends_of_a_lone_relative_goal_are_held),
        cmocka_unit_test(a_goal_that_cannot_mean_anything_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
