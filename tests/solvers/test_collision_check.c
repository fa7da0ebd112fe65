/* The check in lanes, against the judge's exact distances. */
#include "tests/solvers/collision_fixtures.h"

enum { POSES = 48 };

static const vec3 up = {0, 0, 1};

/* Holds every variant to the exact clearances: none passes a collision, and none fails a pose that
 * is further than `rounding` from one, in single precision, or a hundredth of that in double. */
static void hold_to_exact(const ikb_task *task, const double *poses, const ikb_shape *obstacles,
                          const double *clearances, double rounding) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    EACH_VARIANT(walk, "lm", "") {
        ikb_checker *checker;
        bool collides[POSES];
        assert_ok(
            ikb_checker_create(&checker, task, walk.config.isa, walk.config.precision, &error));
        assert_ok(ikb_check_poses(checker, poses, obstacles, POSES, collides, &error));
        for (size_t i = 0; i < POSES; i++) { /* a lone pose has its obstacles across the lanes */
            bool alone;
            assert_ok(ikb_check_poses(checker, poses + i * pose_size,
                                      obstacles + i * problem_obstacles_of(task), 1, &alone,
                                      &error));
            assert_for(walk, alone == collides[i]);
        }
        ikb_checker_destroy(checker);
        double allowed = walk.config.precision == IKB_F32 ? rounding : rounding / 100;
        for (int i = 0; i < POSES; i++) {
            if (collides[i] ? clearances[i] > allowed : clearances[i] < 0) {
                fail_test("%s, precision %d: pose %d has the clearance %g, and %s",
                          ikb_isa_name(walk.config.isa), walk.config.precision, i, clearances[i],
                          collides[i] ? "fails" : "passes");
            }
        }
    }
}

/* Slides `moved` out from the centre of `still` until it is at that distance. */
static void place_at_distance(ikb_shape *moved, const ikb_shape *still, vec3 way, double distance) {
    double near = 0;
    double far = 2;
    for (int step = 0; step < 34; step++) {
        double middle = (near + far) / 2;
        vec3_write(moved->frame.position,
                   vec3_add(vec3_read(still->frame.position), vec3_scale(way, middle)));
        *(shape_distance(moved, still) < distance ? &near : &far) = middle;
    }
}

/* Obstacles of every kind, a hair either side of the margin. A third are square to the part, so
 * that faces, edges and axes are parallel. */
static void graze(int64_t kind, double margin, double rounding) {
    static const double hairs[] = {-1e-8, -1e-6, 1e-6, 3e-5};
    random_stream stream = random_start((uint64_t)kind, 1);
    sketch arm;
    outfit worn;
    sketch_begin(&arm, 0, 0);
    sketch_joint(&arm, IKB_BALL, (vec3){0.1, 0.2, 0.3}, up);
    sketch_goal(&arm, IKB_MATCH_ORIENTATION);
    outfit_begin(&worn, &arm);
    outfit_add(&worn, 0, random_shape(&stream, kind, (vec3){0.3, 0, 0.1}, 0.2));
    worn.collisions.margin = margin;
    worn.collisions.problem_obstacles = 1;
    ikb_task *task = sketch_task(&arm);
    double poses[POSES][4];
    ikb_shape obstacles[POSES];
    double clearances[POSES];
    for (int i = 0; i < POSES; i++) {
        ikb_transform link;
        ikb_pose_random(poses[i], ikb_task_rig(task), 3, (uint64_t)i);
        ikb_forward_kinematics(&link, ikb_task_rig(task), poses[i]);
        ikb_shape part = worn.shapes[0];
        frame_write(&part.frame, frame_mul(frame_read(&link), frame_read(&part.frame)));
        obstacles[i] = random_shape(&stream, IKB_SPHERE + i / 4 % 4, up, 0.3);
        obstacles[i].frame = i % 3 == 0 ? part.frame : obstacles[i].frame;
        place_at_distance(&obstacles[i], &part, vec3_unit(random_point(&stream, 1)),
                          margin + hairs[i % 4]);
        clearances[i] = exact_clearance(task, poses[i], &obstacles[i]);
    }
    hold_to_exact(task, poses[0], obstacles, clearances, rounding);
    ikb_task_destroy(task);
}

TEST(every_pair_of_kinds_is_told_apart_at_its_margin) {
    for (int64_t kind = IKB_SPHERE; kind <= IKB_CYLINDER; kind++) {
        graze(kind, 0, 2e-5);
        graze(kind, 0.03, 2e-5);
    }
}

TEST(a_negative_margin_allows_that_much_overlap) {
    for (int64_t kind = IKB_SPHERE; kind <= IKB_CYLINDER; kind++) {
        graze(kind, -0.001, 2e-5);
        graze(kind, -0.025, 2e-5);
    }
}

static void dress_at_random(outfit *worn, const sketch *tree, random_stream *stream,
                            bool only_spheres) {
    for (int joint = -1; joint < tree->count; joint += 3) {
        ikb_part *part = NULL;
        for (uint64_t left = 1 + random_bits(stream) % (only_spheres ? 20 : 8); left > 0; left--) {
            int64_t kind = only_spheres ? IKB_SPHERE : random_kind(stream);
            part = outfit_add(worn, joint,
                              random_shape(stream, kind, random_point(stream, 0.1), 0.04));
        }
        part->self_margin = random_between(stream, -0.002, 0.01);
    }
}

TEST(trees_of_many_shapes_agree_with_the_exact_clearance) {
    enum { SHARED = 3, OWN = 3 };
    int free_poses = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        random_stream stream = random_start(seed, 2);
        sketch tree;
        outfit worn;
        sketch_begin(&tree, 0, 0);
        sketch_random(&tree, seed, 2, seed % 4 == 0);
        outfit_begin(&worn, &tree);
        dress_at_random(&worn, &tree, &stream, seed % 3 == 0);
        ikb_shape obstacles[SHARED + POSES * OWN];
        for (int i = 0; i < SHARED + POSES * OWN; i++) {
            int64_t kind = i >= SHARED && i % 5 == 0 ? IKB_NO_SHAPE : random_kind(&stream);
            obstacles[i] = random_shape(&stream, kind, random_point(&stream, 1.2), 0.25);
        }
        worn.collisions.self = true;
        worn.collisions.obstacles = obstacles;
        worn.collisions.obstacle_count = SHARED;
        worn.collisions.problem_obstacles = OWN;
        ikb_task *task = sketch_task(&tree);
        size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
        double poses[POSES * SKETCH_VALUES];
        double clearances[POSES];
        for (size_t i = 0; i < POSES; i++) {
            ikb_pose_random(poses + i * pose_size, ikb_task_rig(task), seed, i);
            clearances[i] =
                exact_clearance(task, poses + i * pose_size, &obstacles[SHARED + i * OWN]);
            free_poses += clearances[i] > 0;
        }
        hold_to_exact(task, poses, obstacles + SHARED, clearances, 5e-5);
        ikb_task_destroy(task);
    }
    assert_in_range(free_poses, POSES, 7 * POSES);
}

TEST(bad_input_is_named_and_a_pose_that_is_not_finite_fails) {
    sketch arm;
    outfit worn;
    sketch_begin(&arm, 0, 0);
    sketch_arm(&arm, 1);
    sketch_goal(&arm, IKB_MATCH_POSE);
    ikb_task *bare = sketch_task(&arm);
    ikb_checker *checker;
    assert_refused(ikb_checker_create(&checker, bare, IKB_ISA_BEST, IKB_F32, &error), IKB_BAD_INPUT,
                   "a task with collisions");
    ikb_task_destroy(bare);

    outfit_begin(&worn, &arm);
    outfit_add(&worn, 5, sphere_at(up, 0.1));
    worn.collisions.problem_obstacles = 1;
    ikb_task *task = sketch_task(&arm);
    assert_ok(ikb_checker_create(&checker, task, IKB_ISA_BEST, IKB_F32, &error));
    const double poses[3][6] = {{0}, {[5] = NAN}, {[2] = INFINITY}};
    ikb_shape obstacles[3] = {{.radius = NAN}};
    bool collides[3];
    assert_ok(ikb_check_poses(checker, poses[0], obstacles, 3, collides, &error));
    assert_true(!collides[0] && collides[1] && collides[2]);
    assert_refused(ikb_check_poses(checker, poses[0], NULL, 3, collides, &error), IKB_BAD_INPUT,
                   "brings 1 obstacles, but none are given");
    obstacles[2] = sphere_at(up, -1);
    assert_refused(ikb_check_poses(checker, poses[0], obstacles, 3, collides, &error),
                   IKB_BAD_INPUT, "obstacle 0 of problem 2: a size is negative");
    ikb_checker_destroy(checker);
    ikb_task_destroy(task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_kinds_is_told_apart_at_its_margin),
        cmocka_unit_test(a_negative_margin_allows_that_much_overlap),
        cmocka_unit_test(trees_of_many_shapes_agree_with_the_exact_clearance),
        cmocka_unit_test(bad_input_is_named_and_a_pose_that_is_not_finite_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
