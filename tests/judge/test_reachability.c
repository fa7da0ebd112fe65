/* The search for a pose, and the proof that there is none. */
#include "bench/judge/reach_proof.h"
#include "scenarios/loader/pivots.h"
#include "tests/judge/workshop.h"

enum { RIGS = 200, PROOF_RIGS = 500 };

static int any_below(random_stream *stream, int count) {
    return (int)(random_bits(stream) % (uint64_t)count);
}

/* Mostly along the axes, so that hinges are often parallel or meet, as a real arm's do. */
static vec3 any_axis(random_stream *stream) {
    const vec3 axes[] = {X, Y, Z, any_direction(stream)};
    return axes[any_below(stream, 4)];
}

static workshop *any_arm(random_stream *stream) {
    const ikb_match matches[] = {IKB_MATCH_POSE, IKB_MATCH_POSE, IKB_MATCH_POSITION,
                                 IKB_MATCH_ORIENTATION};
    workshop *w = begin();
    for (int count = 1 + any_below(stream, 7); count > 0; count--) {
        vec3 origin = vec3_scale(any_axis(stream), any_below(stream, 3) * 0.3);
        ikb_joint *joint = add_joint(w, IKB_HINGE, origin, any_axis(stream));
        if (any_below(stream, 4) > 0) {
            limit(joint, -any_below(stream, 3), any_below(stream, 4) * 0.7);
        }
        joint->stiffness = count > 1 && any_below(stream, 10) == 0;
    }
    add_goal(w, vec3_scale(any_axis(stream), 0.2), matches[any_below(stream, 4)]);
    w->config.position_tolerance = pow(10, random_between(stream, -8, -1));
    w->config.rotation_tolerance = pow(10, random_between(stream, -8, 0));
    finish(w);
    return w;
}

/* Hinges at a limit, or at zero, put the tip on the edge of its workspace. */
static void pose_on_edges(workshop *w, random_stream *stream) {
    ikb_pose_random(w->pose, w->rig, random_bits(stream), 0);
    for (int i = 0; i < ikb_rig_pose_size(w->rig); i++) {
        const double values[] = {w->pose[i], 0, w->joints[i].lower, w->joints[i].upper};
        double value = values[any_below(stream, 4)];
        w->pose[i] = isfinite(value) ? value : 0;
    }
}

static problem_view problem_from(const workshop *w, const double *start) {
    static const target_label open = {REACH_UNKNOWN};
    return (problem_view){.start = start, .held = start, .targets = w->targets, .label = &open};
}

static reachability label_from(workshop *w, const double *start) {
    problem_view problem = problem_from(w, start);
    return judge_settle_label(w->judge, &problem).reach;
}

TEST(no_target_that_a_pose_all_but_misses_is_proved_unreachable) {
    for (uint64_t seed = 0; seed < PROOF_RIGS; seed++) {
        random_stream stream = random_start(1, seed);
        workshop *w = any_arm(&stream);
        pose_on_edges(w, &stream);
        target_the_pose(w);
        disturb_target(w, 0.999, &stream);
        assert_true(measure(w).solved);

        arena memory = {0};
        model arm;
        posture scratch;
        assert_true(model_init(&arm, w->task, &memory));
        posture_init(&scratch, &arm, NULL, &memory);
        assert_false(reach_disprove(&scratch, w->pose, w->targets));
        arena_free(memory);
        end(w);
    }
}

TEST(the_search_finds_nearly_every_pose_that_there_is) {
    int found = 0;
    for (uint64_t seed = 0; seed < RIGS; seed++) {
        random_stream stream = random_start(2, seed);
        workshop *w = any_arm(&stream);
        ikb_pose_random(w->pose, w->rig, seed, 0);
        target_the_pose(w);
        disturb_target(w, 0.9, &stream);
        double start[8];
        ikb_pose_mid(start, w->rig);
        pose_hold_still(start, w->pose, w->task);
        reachability label = label_from(w, start);
        assert_int_not_equal(label, REACH_UNREACHABLE);
        found += label == REACH_REACHABLE;
        end(w);
    }
    assert_in_range(found, RIGS - RIGS / 100, RIGS);
}

TEST(a_limit_parts_reachable_from_unreachable_at_the_tolerance) {
    workshop *w = begin();
    limit(add_joint(w, IKB_HINGE, NOWHERE, Z), -1, 1);
    add_goal(w, X, IKB_MATCH_POSITION);
    finish(w);
    const double start[] = {0};
    w->pose[0] = 1 + 0.99e-5;
    target_the_pose(w);
    assert_int_equal(label_from(w, start), REACH_REACHABLE);
    w->pose[0] = 1.01;
    target_the_pose(w);
    assert_int_equal(label_from(w, start), REACH_UNREACHABLE);

    /* A verdict needs no search beforehand. */
    problem_view problem = problem_from(w, start);
    verdict judged = judge_problem(w->judge, &problem, start);
    assert_int_equal(judged.outcome, OUTCOME_UNREACHABLE);
    assert_int_equal(judged.trapped_count, 0);
    end(w);
}

TEST(a_held_hinge_helps_neither_the_search_nor_the_proof) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z)->stiffness = 1;
    add_joint(w, IKB_HINGE, X, Z);
    add_goal(w, X, IKB_MATCH_POSITION);
    finish(w);
    w->pose[0] = w->pose[1] = 1;
    target_the_pose(w);
    assert_int_equal(label_from(w, (const double[]){1, 0}), REACH_REACHABLE);
    assert_int_equal(label_from(w, (const double[]){0, 0}), REACH_UNREACHABLE);
    end(w);
}

TEST(failed_restarts_prove_nothing) {
    workshop *w = begin();
    add_joint(w, IKB_BALL, NOWHERE, Z)->swing = 0.5;
    add_goal(w, Z, IKB_MATCH_POSITION);
    finish(w);
    vec3_write(w->targets->position, X);
    assert_int_equal(label_from(w, w->pose), REACH_UNKNOWN);
    end(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_target_that_a_pose_all_but_misses_is_proved_unreachable),
        cmocka_unit_test(the_search_finds_nearly_every_pose_that_there_is),
        cmocka_unit_test(a_limit_parts_reachable_from_unreachable_at_the_tolerance),
        cmocka_unit_test(a_held_hinge_helps_neither_the_search_nor_the_proof),
        cmocka_unit_test(failed_restarts_prove_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
