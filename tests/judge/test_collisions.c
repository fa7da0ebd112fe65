/* The judge among obstacles. */
#include "tests/judge/workshop.h"

#include "tests/distance/shapes.h"

static ikb_shape ball_at(double x, double y, double radius) {
    return (ikb_shape){{{x, y, 0}, {0, 0, 0, 1}}, .radius = radius, .kind = IKB_SPHERE};
}

/* Two unit bones in a plane, with a ball of 0.1 at the elbow. The target (1, 1) is met with the
 * elbow at (1, 0), as in the pose, or at (0, 1). Each problem brings two obstacles. */
static workshop *elbow_arm(double margin) {
    workshop *self = begin();
    add_joint(self, IKB_HINGE, NOWHERE, Z);
    limit(add_joint(self, IKB_HINGE, X, Z), -3, 3);
    add_goal(self, X, IKB_MATCH_POSITION);
    ikb_shape elbow = ball_at(0, 0, 0.1);
    ikb_part part = {sizeof part, .joint = 1, .shapes = &elbow, .shape_count = 1};
    ikb_collisions collisions = {sizeof collisions, &part, 1, .problem_obstacles = 2,
                                 .margin = margin};
    self->config.collisions = &collisions;
    finish(self);
    self->config.collisions = NULL;
    self->pose[1] = M_PI / 2;
    target_the_pose(self);
    return self;
}

static problem_view among(const workshop *arm, const ikb_shape *obstacles) {
    static const double start[] = {0, 1.5};
    static const target_label open = {REACH_UNKNOWN};
    return (problem_view){0, start, start, arm->targets, &open, obstacles};
}

static void assert_verdict(workshop *arm, ikb_shape obstacle, const char *name, double clearance) {
    const ikb_shape obstacles[] = {{.kind = IKB_NO_SHAPE}, obstacle};
    problem_view problem = among(arm, obstacles);
    verdict found = judge_problem(arm->judge, &problem, arm->pose);
    assert_string_equal(outcome_name(found.outcome), name);
    assert_near(found.clearance, clearance, 1e-12);
    assert_int_equal(judge_measure_problem(arm->judge, &problem, arm->pose).solved,
                     found.outcome == OUTCOME_SOLVED);
    assert_int_equal(clearance_closest(judge_probe(arm->judge)).obstacle, 1);
}

TEST(a_valid_answer_that_meets_its_goals_and_collides_is_colliding) {
    workshop *arm = elbow_arm(0);
    assert_verdict(arm, ball_at(1.5, 0, 0.4 - 1e-9), "solved", 1e-9);
    assert_verdict(arm, ball_at(1.5, 0, 0.4 + 1e-9), "colliding", -1e-9);
    arm->pose[1] += 2 * M_PI;
    assert_verdict(arm, ball_at(1.5, 0, 0.5), "invalid", -0.1);
    end(arm);
}

TEST(a_margin_counts_against_the_clearance) {
    workshop *arm = elbow_arm(0.25);
    assert_verdict(arm, ball_at(1.5, 0, 0.2), "colliding", -0.05);
    end(arm);
}

TEST(a_miss_is_unfinished_only_if_the_descent_ends_free) {
    workshop *arm = elbow_arm(0);
    arm->pose[1] = 1.3;
    assert_verdict(arm, ball_at(1.5, 0, 0.2), "unfinished", 0.2);
    assert_verdict(arm, ball_at(1.5, 0, 0.5), "undetermined", -0.1);
    end(arm);
}

TEST(a_pose_that_collides_is_no_witness) {
    workshop *arm = elbow_arm(0);
    ikb_shape obstacles[] = {ball_at(1, 0, 0.3), ball_at(0, 1, 0.3)};
    problem_view problem = among(arm, obstacles);
    assert_int_equal(judge_settle_label(arm->judge, &problem).reach, REACH_UNKNOWN);
    obstacles[1].kind = IKB_NO_SHAPE;
    assert_int_equal(judge_settle_label(arm->judge, &problem).reach, REACH_REACHABLE);
    end(arm);
}

enum { PARTS = 5, SHAPES = 4, OBSTACLES = 6 };

static ikb_shape placed_shape(const ikb_part *part, int index, const ikb_transform *links) {
    ikb_shape shape = part->shapes[index];
    frame_write(&shape.frame, frame_mul(frame_read(&links[part->joint]), frame_read(&shape.frame)));
    return shape;
}

/* Every pair, with no bounds. Neighbours are disabled. */
static double least_of_all_pairs(const ikb_collisions *model, const ikb_transform *links) {
    double least = HUGE_VAL;
    for (int i = 0; i < PARTS * SHAPES; i++) {
        const ikb_part *part = &model->parts[i / SHAPES];
        ikb_shape shape = placed_shape(part, i % SHAPES, links);
        for (int j = 0; j < OBSTACLES; j++) {
            least = fmin(least, shape_distance(&shape, &model->obstacles[j]));
        }
        for (int j = (i / SHAPES + 2) * SHAPES; j < PARTS * SHAPES; j++) {
            const ikb_part *other = &model->parts[j / SHAPES];
            ikb_shape second = placed_shape(other, j % SHAPES, links);
            least = fmin(least,
                         shape_distance(&shape, &second) - part->self_margin - other->self_margin);
        }
    }
    return least - model->margin;
}

TEST(bounds_hide_no_pair) {
    uint64_t random = 5;
    workshop *arm = begin();
    ikb_shape shapes[PARTS * SHAPES + OBSTACLES];
    for (int i = 0; i < (int)COUNT_OF(shapes); i++) {
        shapes[i] = random_shape(&random, IKB_SPHERE + i % 4, i < PARTS * SHAPES ? 0.5 : 7);
    }
    ikb_part parts[PARTS];
    ikb_part_pair disabled[PARTS];
    for (int i = 0; i < PARTS; i++) {
        add_joint(arm, i % 2 ? IKB_BALL : IKB_HINGE, vec3_scale(X, 2), Y);
        parts[i] = (ikb_part){sizeof *parts, NULL, i, shapes + i * SHAPES, SHAPES, 0.05 * (i - 2)};
        disabled[i] = (ikb_part_pair){i, i + 1};
    }
    add_goal(arm, X, IKB_MATCH_POSITION);
    ikb_collisions model = {sizeof model,
                            parts,
                            PARTS,
                            .self = true,
                            .disabled = disabled,
                            .disabled_count = PARTS - 1,
                            .obstacles = shapes + PARTS * SHAPES,
                            .obstacle_count = OBSTACLES,
                            .margin = 0.02};
    arm->config.collisions = &model;
    finish(arm);
    int collided = 0;
    for (uint64_t trial = 0; trial < 60; trial++) {
        ikb_transform links[PARTS + 1];
        ikb_pose_random(arm->pose, arm->rig, 1, trial);
        ikb_forward_kinematics(links, arm->rig, arm->pose);
        double expected = least_of_all_pairs(&model, links);
        assert_near(measure(arm).clearance, expected, 1e-12);
        clearance_probe *probe = judge_probe(arm->judge);
        clearance_place(probe, links);
        assert_true(clearance_is_below(probe, expected + 1e-9));
        assert_false(clearance_is_below(probe, expected - 1e-9));
        collided += clearance_collides(probe);
    }
    assert_in_range(collided, 5, 55);
    end(arm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_valid_answer_that_meets_its_goals_and_collides_is_colliding),
        cmocka_unit_test(a_margin_counts_against_the_clearance),
        cmocka_unit_test(a_miss_is_unfinished_only_if_the_descent_ends_free),
        cmocka_unit_test(a_pose_that_collides_is_no_witness),
        cmocka_unit_test(bounds_hide_no_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
