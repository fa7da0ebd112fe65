/* Labels must be sound on any rig, and tight where the workspace is known. */
#include "scenarios/loader/labels.h"
#include "solvers/core/random.h"
#include "tests/loader/fixtures.h"

enum { MOST_JOINTS = 7, MOST_VALUES = 7 * MOST_JOINTS };

static void assert_label(const char *task, const char *table, reachability reach, double least) {
    write_text("t.csv", table);
    target_label label =
        problems_of(scenario_of(printed("%s\ntargets: {file: t.csv}", task))).labels[0];
    assert_int_equal(label.reach, reach);
    assert_near(label.least_error, least, 1e-12);
}

#define AT(point) "x,y,z\n" point "\n"

TEST(the_outer_and_inner_radii_give_the_least_error) {
    assert_label("rig: {chain: {bones: 3, length: 40}}", AT("0,150,0"), REACH_UNREACHABLE, 30);
    assert_label("rig: {chain: {bones: 3, length: 40}}", AT("0,0,-100"), REACH_REACHABLE, 0);
    assert_label("rig: {chain: {lengths: [1, 0.5]}}", AT("0.2,0,0"), REACH_UNREACHABLE, 0.3);
    assert_label("rig: {two-bone: {lower: 0.5}}", AT("0,0,0"), REACH_UNREACHABLE, 0.5);
    assert_label("rig: {chain: {lengths: [1, 5, 1]}}", AT("0,1,0"), REACH_UNREACHABLE, 2);
}

TEST(a_target_within_the_tolerance_of_the_edge_is_not_unreachable) {
    assert_label("rig: two-bone", AT("0,2.0000000000000004,0"), REACH_REACHABLE, 0);
    assert_label("rig: two-bone\ntolerance: {position: 0.1}", AT("0,2.09,0"), REACH_UNKNOWN, 0.09);
    assert_label("rig: two-bone\ntolerance: {energy: 0.005}", AT("0,2.09,0"), REACH_UNKNOWN, 0.09);
    assert_label("rig: two-bone\ntolerance: {energy: 0.005}", AT("0,2.11,0"), REACH_UNREACHABLE,
                 0.11);
}

TEST(an_elbow_s_limits_narrow_the_shell) {
    const char *limb = "rig: {two-bone: {elbow: [60deg, 120deg]}}";
    assert_label(limb, AT("0,0,2"), REACH_UNREACHABLE, 2 - sqrt(3));
    assert_label(limb, AT("0,0.25,0"), REACH_UNREACHABLE, 0.75);
    assert_label("rig: {chain: {bones: 2, limit: 90deg}}", AT("1,0,0"), REACH_UNREACHABLE,
                 sqrt(2) - 1);
    assert_label("rig: {chain: {bones: 2, limit: 90deg}}", AT("0,0,-1.9"), REACH_UNKNOWN, 0);
}

TEST(a_planar_chain_cannot_leave_its_plane) {
    assert_label("rig: {chain: {bones: 3, joint: planar}}", AT("0.5,1,1"), REACH_UNREACHABLE, 0.5);
    assert_label("rig: {chain: {bones: 3, joint: planar}}", AT("3,7,0"), REACH_UNREACHABLE, 5);
    assert_label("rig: {chain: {bones: 3, joint: planar}}", AT("0,1,1"), REACH_REACHABLE, 0);
}

TEST(sliders_extend_the_reach_along_their_axes) {
    const char *rail = "rig: {joints: [{name: a, type: slider, %s}, {name: b, type: ball},"
                       " {name: c, type: fixed, position: [0, 0, 1]}]}";
    const char *bounded = printed(rail, "limits: [0, 10]");
    assert_label(bounded, AT("10.5,0,0"), REACH_UNKNOWN, 0);
    assert_label(bounded, AT("13,0,4"), REACH_UNREACHABLE, 4);
    assert_label(bounded, AT("5,3,0"), REACH_UNREACHABLE, 2);
    assert_label(printed(rail, "limits: none"), AT("1e6,0,0"), REACH_UNKNOWN, 0);
    assert_label("rig: two-bone\ngoals: {stretch: 1.2}", AT("0,3,0"), REACH_UNREACHABLE, 0.6);
}

TEST(only_the_joints_of_the_chain_count) {
    const char *task = "rig: chain\nstart: rest\ngoals: {chain_length: 2}";
    assert_label(task, AT("0,0,1"), REACH_UNREACHABLE, 5);
    assert_label(task, AT("1,0,8"), REACH_REACHABLE, 0);
}

TEST(a_floating_root_reaches_anywhere_but_cannot_be_torn_apart) {
    assert_label("rig: chain\nroot: free", AT("500,0,0"), REACH_REACHABLE, 0);
    const char *fork = "rig: {tree: {trunk: 0, bones: 2}}\nroot: free\ngoals: {}";
    const char *header = "tip1.x,tip1.y,tip1.z,tip2.x,tip2.y,tip2.z\n";
    assert_label(fork, printed("%s100,0,0,103,0,0", header), REACH_UNKNOWN, 0);
    assert_label(fork, printed("%s100,0,0,110,0,0", header), REACH_UNREACHABLE, 3);
}

TEST(a_pose_is_unreachable_if_its_wrist_is) {
    const char *chain = "rig: {chain: {bones: 3}}";
    assert_label(chain, "x,y,z,qx,qy,qz,qw\n0,0,2.5,0,0,0,1", REACH_UNKNOWN, 0);
    assert_label(chain, "x,y,z,qx,qy,qz,qw\n0,0,2.5,1,0,0,0", REACH_UNREACHABLE, 0);
}

static vec3 random_vector(random_stream *stream) {
    double values[3];
    for (int i = 0; i < 3; i++) { /* often along an axis, or zero, as real rigs are */
        values[i] = random_bits(stream) % 2 ? random_between(stream, -1, 1) : 0;
    }
    return vec3_read(values);
}

static ikb_joint random_joint(random_stream *stream, int index, const ikb_joint *earlier) {
    static const char *const names[MOST_JOINTS] = {"a", "b", "c", "d", "e", "f", "g"};
    static const ikb_joint_kind kinds[] = {IKB_HINGE, IKB_HINGE,  IKB_HINGE, IKB_BALL,
                                           IKB_BALL,  IKB_SLIDER, IKB_FIXED};
    ikb_joint joint = ikb_default_joint();
    joint.name = names[index];
    joint.parent = index - 1;
    joint.kind = kinds[random_bits(stream) % (COUNT_OF(kinds) - (index == 0))];
    vec3_write(joint.origin.position, random_vector(stream));
    quat_write(joint.origin.rotation, quat_exp(random_vector(stream)));
    vec3 axis = random_vector(stream);
    vec3_write(joint.axis, vec3_length(axis) > 0 ? axis : (vec3){0, 0, 1});
    if (joint.kind == IKB_SLIDER || random_bits(stream) % 3) {
        joint.lower = random_between(stream, -2, 1);
        joint.upper = joint.lower + random_between(stream, 0, 2);
        joint.swing = random_between(stream, 0, 2);
        quat_write(joint.centre, quat_exp(random_vector(stream)));
    }
    joint.stiffness = random_bits(stream) % 8 == 0;
    if (index > 1 && joint_is_scalar(&joint) && joint_is_scalar(&earlier[0]) &&
        random_bits(stream) % 4 == 0) {
        joint.leader = 0;
        joint.multiplier = random_between(stream, -2, 2);
        joint.offset = 0.3;
    }
    return joint;
}

static ikb_task *random_task(random_stream *stream) {
    ikb_joint joints[MOST_JOINTS];
    int count = 2 + (int)(random_bits(stream) % (MOST_JOINTS - 1));
    for (int i = 0; i < count; i++) {
        joints[i] = random_joint(stream, i, joints);
    }
    ikb_goal goal = ikb_default_goal();
    goal.tip = count - 1;
    goal.match = IKB_MATCH_POSE;
    goal.chain_length = random_bits(stream) % 4 ? 0 : 2;
    ikb_task_config config = ikb_default_task_config();
    config.goals = &goal;
    config.goal_count = 1;
    ikb_rig *rig;
    ikb_task *task;
    assert_ok(ikb_rig_create(&rig, joints, count, &error));
    assert_ok(ikb_task_create(&task, rig, &config, &error));
    ikb_rig_destroy(rig);
    return task;
}

static frame tip_frame(const ikb_task *task, const double *pose) {
    const ikb_rig *rig = ikb_task_rig(task);
    return link_frame(rig, pose, ikb_rig_joint(rig, ikb_task_goal(task, 0)->tip)->link);
}

/* The least distance that a random descent finds, which no true lower bound can exceed. */
static double search_nearest(const ikb_task *task, const double *start, vec3 point,
                             random_stream *stream, int steps) {
    const ikb_rig *rig = ikb_task_rig(task);
    int size = ikb_rig_pose_size(rig);
    double best[MOST_VALUES];
    double nearest = HUGE_VAL;
    for (int step = 0; step < steps; step++) {
        double pose[MOST_VALUES];
        ikb_pose_random(pose, rig, random_bits(stream), 0);
        double stride = pow(1e-3, random_between(stream, 0, 1));
        for (int i = 0; i < size && step > steps / 8; i++) {
            pose[i] = best[i] + stride * random_between(stream, -1, 1);
        }
        ikb_pose_clamp(pose, rig);
        pose_hold_still(pose, start, task);
        double found = vec3_distance(tip_frame(task, pose).position, point);
        if (!(found >= nearest)) {
            nearest = found;
            memcpy(best, pose, (size_t)size * sizeof *pose);
        }
    }
    return nearest;
}

TEST(no_pose_of_a_random_rig_beats_its_label) {
    int proved = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        random_stream stream = random_start(seed, 0);
        ikb_task *task = random_task(&stream);
        labeller labels;
        double start[MOST_VALUES];
        ikb_pose_random(start, ikb_task_rig(task), seed, 1);
        assert_ok(labeller_create(&labels, task, &error));
        labeller_set_start(&labels, start);
        ikb_target target;
        for (uint64_t i = 0; i < 200; i++) {
            double pose[MOST_VALUES];
            ikb_pose_random(pose, ikb_task_rig(task), seed, i);
            pose_hold_still(pose, start, task);
            frame tip = tip_frame(task, pose);
            vec3_write(target.position, tip.position);
            quat_write(target.rotation, tip.rotation);
            assert_int_not_equal(labeller_label(&labels, &target).reach, REACH_UNREACHABLE);
            assert_near(labeller_label(&labels, &target).least_error, 0, 1e-12);
        }
        for (int i = 0; i < 4; i++) {
            vec3 point =
                vec3_add(labels.goals[0].tip.centre, vec3_scale(random_vector(&stream), i * i));
            vec3_write(target.position, point);
            double least = labeller_label(&labels, &target).least_error;
            proved += least > 0;
            assert_true(least <= search_nearest(task, start, point, &stream, 200) + 1e-12);
        }
        labeller_free(&labels);
        ikb_task_destroy(task);
    }
    assert_in_range(proved, 800, 1600);
}

TEST(the_least_error_is_tight_on_arms_without_limits) {
    const char *const arms[] = {"ur5", "panda", "wrist-arm"};
    random_stream stream = random_start(1, 0);
    for (size_t a = 0; a < COUNT_OF(arms); a++) {
        const scenario *read = scenario_of(
            printed("rig: %s\nlimits: no\ntargets: {from: beyond, count: 10}", arms[a]));
        problem_set set = problems_of(read);
        double closest = HUGE_VAL;
        double mean = 0;
        for (size_t i = 0; i < set.count; i++) {
            double found = search_nearest(read->task, set.starts,
                                          vec3_read(set.targets[i].position), &stream, 4000);
            assert_int_equal(set.labels[i].reach, REACH_UNREACHABLE);
            closest = fmin(closest, found - set.labels[i].least_error);
            mean += (found - set.labels[i].least_error) / 10;
        }
        assert_true(closest >= -1e-12);
        assert_near(mean, 0, 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outer_and_inner_radii_give_the_least_error),
        cmocka_unit_test(a_target_within_the_tolerance_of_the_edge_is_not_unreachable),
        cmocka_unit_test(an_elbow_s_limits_narrow_the_shell),
        cmocka_unit_test(a_planar_chain_cannot_leave_its_plane),
        cmocka_unit_test(sliders_extend_the_reach_along_their_axes),
        cmocka_unit_test(only_the_joints_of_the_chain_count),
        cmocka_unit_test(a_floating_root_reaches_anywhere_but_cannot_be_torn_apart),
        cmocka_unit_test(a_pose_is_unreachable_if_its_wrist_is),
        cmocka_unit_test(no_pose_of_a_random_rig_beats_its_label),
        cmocka_unit_test(the_least_error_is_tight_on_arms_without_limits),
    };
    return RUN_TESTS(tests);
}
