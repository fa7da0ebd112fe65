/* Starts and targets of every kind. */
#include "tests/loader/fixtures.h"

static const char every_joint[] =
    "rig:\n  joints:\n"
    "    - {name: a, type: floating}\n"
    "    - {name: b, type: slider, limits: [0, 1], rotation: [1, 2, 3]}\n"
    "    - {name: c, type: hinge, axis: [1, 2, 3], position: [0, 1, 0]}\n"
    "    - {name: d, type: ball, swing: 2, twist: [0, 1], position: [1, 0, 1]}\n"
    "    - {name: e, type: hinge, position: [1, 0, 0], mimic: {joint: c, multiplier: 3}}\n";

static double distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* Each true pose is within the limits and puts every tip on its target. */
static void assert_witnessed(const scenario *from) {
    const ikb_rig *rig = ikb_task_rig(from->task);
    int goals = ikb_task_settings(from->task)->goal_count;
    problem_set set = problems_of(from);
    for (size_t i = 0; i < set.count; i++) {
        const double *pose = set.true_poses + i * pose_size_of(from);
        assert_int_equal(set.labels[i].reach, REACH_REACHABLE);
        assert_true(is_within_limits(rig, pose));
        assert_true(is_within_limits(rig, set.starts + i * pose_size_of(from)));
        for (int g = 0; g < goals; g++) {
            const ikb_target *target = &set.targets[i * goals + g];
            frame tip =
                link_frame(rig, pose, ikb_rig_joint(rig, ikb_task_goal(from->task, g)->tip)->link);
            quat turn = quat_mul(quat_inverse(tip.rotation), quat_read(target->rotation));
            assert_near(distance(tip.position, vec3_read(target->position)), 0, 1e-13);
            assert_near(vec3_length(quat_log(turn)), 0, 1e-13);
        }
    }
}

TEST(reachable_targets_come_from_a_pose_within_the_limits) {
    const char *const bases[] = {"extends: ur5\n", "extends: panda\n", "extends: humanoid\n",
                                 "extends: chain-tight\n", every_joint};
    const char *const sources[] = {"poses", "singular", "path"};
    for (size_t b = 0; b < COUNT_OF(bases); b++) {
        for (size_t s = 0; s < COUNT_OF(sources); s++) {
            assert_witnessed(
                scenario_of(printed("%stargets: {from: %s, count: 300}", bases[b], sources[s])));
        }
    }
}

TEST(joints_that_may_not_move_are_posed_as_they_start) {
    const scenario *read = scenario_of(
        "rig: ur5\nstart: random\ngoals: {chain_length: 3}\njoints: {wrist_3_joint: locked}");
    problem_set set = problems_of(read);
    for (size_t i = 0; i < set.count * 6; i++) {
        assert_int_equal(set.starts[i] == set.true_poses[i], i % 6 != 3 && i % 6 != 4);
    }
    assert_witnessed(read);
}

TEST(a_problem_depends_on_its_index_alone) {
    const char *const sources[] = {"poses", "ball", "singular", "path, frames: 10"};
    for (size_t s = 0; s < COUNT_OF(sources); s++) {
        const scenario *read = scenario_of(
            printed("rig: panda\nstart: random\ntargets: {count: 50, from: %s}", sources[s]));
        problem_set whole = problems_of(read);
        problem_set head;
        problem_set tail;
        assert_ok(problems_generate(&tail, read, 20, 30, &error));
        assert_ok(problems_generate(&head, read, 0, 20, &error));
        assert_memory_equal(tail.targets, whole.targets + 20, 30 * sizeof *tail.targets);
        assert_memory_equal(tail.starts, whole.starts + 20 * 7, sizeof(double[30][7]));
        assert_int_equal(problems_hash(&head, read) + problems_hash(&tail, read),
                         problems_hash(&whole, read));
        problem_set_free(&head);
        problem_set_free(&tail);
    }
}

TEST(the_hash_tells_problem_sets_apart) {
    const char *const changes[] = {"",
                                   "targets: {seed: 2}",
                                   "targets: {count: 999}",
                                   "start: random",
                                   "tolerance: {position: 0.011mm}",
                                   "goals: {match: position}",
                                   "blend: 0.5",
                                   "joints: {elbow_joint: {stiffness: 0.1}}"};
    uint64_t hashes[COUNT_OF(changes)];
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        hashes[i] = hash_of(scenario_of(printed("extends: ur5\n%s", changes[i])));
        for (size_t before = 0; before < i; before++) {
            assert_int_not_equal(hashes[i], hashes[before]);
        }
    }
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A solver's restarts draw from the scenario's own seed, and must never meet a target's pose. */
TEST(no_random_stream_repeats_another) {
    enum { COUNT = 500, VALUES = COUNT * 6, SEEDS = 3 };
    static double drawn[SEEDS][3][VALUES];
    for (int seed = 0; seed < SEEDS; seed++) {
        const scenario *read = scenario_of(
            printed("extends: haviland-corke\ntargets: {count: %d, seed: %d}", COUNT, seed));
        problem_set set = problems_of(read);
        memcpy(drawn[seed][0], set.starts, sizeof drawn[0][0]);
        memcpy(drawn[seed][1], set.true_poses, sizeof drawn[0][0]);
        for (int i = 0; i < COUNT; i++) {
            ikb_pose_random(&drawn[seed][2][i * 6], ikb_task_rig(read->task), read->seed,
                            (uint64_t)i);
        }
    }
    double *all = (double *)drawn;
    size_t count = sizeof drawn / sizeof(double);
    qsort(all, count, sizeof *all, compare_numbers);
    for (size_t i = 1; i < count; i++) {
        assert_true(all[i - 1] < all[i]);
        assert_near(all[i], PI * (2.0 * (double)i / (double)count - 1), 0.1);
    }
}

TEST(rest_is_the_nearest_pose_within_the_limits) {
    const double *rest = problems_of(scenario_of("rig: panda\nstart: rest")).starts;
    assert_memory_equal(rest, ((double[]){0, 0, 0, -0.0698, 0, 0, 0}), sizeof(double[7]));
    assert_near(problems_of(scenario_of("rig: panda\nstart: mid")).starts[5], 1.8675, 1e-15);
    const double *given = problems_of(scenario_of("rig: panda\nstart: {panda_joint2: 0.5}")).starts;
    assert_memory_equal(given, ((double[]){0, 0.5, 0, -0.0698, 0, 0, 0}), sizeof(double[7]));
}

static void assert_uniform_between(const char *source, double inner, double outer,
                                   reachability reach) {
    problem_set set = problems_of(
        scenario_of(printed("extends: chain-10\ntargets: {count: 20000, from: %s}", source)));
    double inner_half = 0;
    double near_axis = 0;
    vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < set.count; i++) {
        vec3 point = vec3_read(set.targets[i].position);
        double radius = vec3_length(point);
        assert_true(radius >= inner && radius <= outer);
        assert_int_equal(set.labels[i].reach, reach);
        assert_near(set.labels[i].least_error, fmax(radius - 10, 0), 1e-12);
        inner_half += 2 * pow(radius, 3) < pow(inner, 3) + pow(outer, 3);
        near_axis += fabs(point.z) > radius / 2;
        sum = vec3_add(sum, vec3_unit(point));
    }
    assert_near(inner_half / 20000, 0.5, 0.015);
    assert_near(near_axis / 20000, 0.5, 0.015);
    assert_near(vec3_length(sum) / 20000, 0, 0.02);
}

TEST(volumes_are_filled_evenly) {
    assert_uniform_between("ball", 0, 10, REACH_REACHABLE);
    assert_uniform_between("shell", 9, 10, REACH_REACHABLE);
    assert_uniform_between("beyond", 11, 15, REACH_UNREACHABLE);
    assert_uniform_between("ball, radius: [0.2, 0.3]", 2, 3, REACH_REACHABLE);
}

/* Of the six-joint arm's Jacobian, by finite differences and Gram-Schmidt. */
static double jacobian_volume(const ikb_rig *rig, const double *pose) {
    double columns[6][6];
    double volume = 1;
    frame back = frame_inverse(link_frame(rig, pose, "tool0"));
    for (int j = 0; j < 6; j++) {
        double moved[6];
        memcpy(moved, pose, sizeof moved);
        moved[j] += 1e-7;
        frame change = frame_mul(back, link_frame(rig, moved, "tool0"));
        vec3_write(columns[j], vec3_scale(change.position, 1e7));
        vec3_write(columns[j] + 3, vec3_scale(quat_log(change.rotation), 1e7));
        for (int k = 0; k <= j; k++) {
            double dot = 0;
            for (int r = 0; r < 6; r++) {
                dot += columns[j][r] * columns[k][r];
            }
            for (int r = 0; r < 6; r++) {
                columns[j][r] = k < j ? columns[j][r] - dot * columns[k][r]
                                      : columns[j][r] / sqrt(dot + 1e-300);
            }
            volume *= k < j ? 1 : sqrt(dot);
        }
    }
    return volume;
}

static int count_singular(const char *rig, const char *source) {
    const scenario *read =
        scenario_of(printed("rig: %s\ntargets: {from: %s, count: 200}", rig, source));
    problem_set set = problems_of(read);
    int count = 0;
    for (size_t i = 0; i < set.count; i++) {
        count += jacobian_volume(ikb_task_rig(read->task), set.true_poses + i * 6) < 1e-6;
    }
    return count;
}

TEST(singular_poses_have_a_singular_jacobian) {
    assert_int_equal(count_singular("ur5", "singular"), 200);
    assert_int_equal(count_singular("wrist-arm", "singular"), 200);
    assert_in_range(count_singular("ur5", "poses"), 0, 4);
}

TEST(singular_targets_hold_both_straight_limbs_and_gimbal_locks) {
    problem_set arm = problems_of(scenario_of("rig: ur5\ntargets: {from: singular}"));
    int straight = 0;
    int locked = 0;
    for (size_t i = 0; i < arm.count; i++) {
        straight += fabs(arm.true_poses[i * 6 + 2]) < 1e-9;
        locked += fabs(sin(arm.true_poses[i * 6 + 4])) < 1e-9;
    }
    assert_true(straight > 200 && locked > 200 && straight + locked == 1000);
    problem_set chain = problems_of(scenario_of("rig: chain\ntargets: {from: singular}"));
    for (size_t i = 0; i < chain.count; i++) {
        assert_near(vec3_length(vec3_read(chain.targets[i].position)), 10, 1e-12);
    }
    assert_text_refused("rig: {chain: {bones: 1}}\ntargets: {from: singular}",
                        "no limb to straighten");
}

TEST(paths_are_smooth_and_start_where_their_clip_does) {
    const scenario *read =
        scenario_of("rig: humanoid\nbase: Hips\ngoals: {tip: LeftHand}\n"
                    "targets: {from: path, count: 9001, frames: 300, frame_time: 10ms}");
    assert_int_equal(read->count, 9300);
    problem_set set = problems_of(read);
    double travelled = 0;
    for (size_t i = 0; i < set.count; i++) {
        vec3 from =
            link_frame(ikb_task_rig(read->task), set.starts + i * pose_size_of(read), "LeftHand")
                .position;
        double step = distance(from, vec3_read(set.targets[i].position));
        assert_near(step, 0, 0.03);
        travelled += step;
    }
    assert_true(travelled / 31 > 0.5);
    assert_refused(problems_generate(&set, read, 10, 300, &error), IKB_BAD_INPUT, "whole clips");
}

TEST(a_generated_pole_lies_on_the_elbow_s_side) {
    const scenario *read = scenario_of("extends: two-bone\ngoals: {match: position, pole: true}");
    problem_set set = problems_of(read);
    for (size_t i = 0; i < set.count; i++) {
        vec3 elbow = link_frame(ikb_task_rig(read->task), set.true_poses + i * 5, "lower").position;
        vec3 target = vec3_read(set.targets[i].position);
        vec3 by_pole = vec3_unit(vec3_cross(target, vec3_read(set.targets[i].pole)));
        assert_near(distance(by_pole, vec3_unit(vec3_cross(target, elbow))), 0, 1e-6);
    }
}

TEST(an_aim_target_lies_along_the_forward_axis) {
    const scenario *read =
        scenario_of("rig: ur5\ngoals: {match: aim, forward: y}\ntargets: {count: 50}");
    problem_set set = problems_of(read);
    for (size_t i = 0; i < set.count; i++) {
        frame tip = link_frame(ikb_task_rig(read->task), set.true_poses + i * 6, "tool0");
        assert_near(
            vec3_unit(frame_apply(frame_inverse(tip), vec3_read(set.targets[i].position))).y, 1,
            1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reachable_targets_come_from_a_pose_within_the_limits),
        cmocka_unit_test(joints_that_may_not_move_are_posed_as_they_start),
        cmocka_unit_test(a_problem_depends_on_its_index_alone),
        cmocka_unit_test(the_hash_tells_problem_sets_apart),
        cmocka_unit_test(no_random_stream_repeats_another),
        cmocka_unit_test(rest_is_the_nearest_pose_within_the_limits),
        cmocka_unit_test(volumes_are_filled_evenly),
        cmocka_unit_test(singular_poses_have_a_singular_jacobian),
        cmocka_unit_test(singular_targets_hold_both_straight_limbs_and_gimbal_locks),
        cmocka_unit_test(paths_are_smooth_and_start_where_their_clip_does),
        cmocka_unit_test(a_generated_pole_lies_on_the_elbow_s_side),
        cmocka_unit_test(an_aim_target_lies_along_the_forward_axis),
    };
    return RUN_TESTS(tests);
}
