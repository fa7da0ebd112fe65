/* Where a task puts the parts of links that are off its chains. */
#include "tests/solvers/collision_fixtures.h"

enum { TREE_JOINTS = 12 };

/* Hinges and sliders that branch at random, of which a third mimic another. Each link, and the
 * world, carries a part. */
static void sketch_linkage(sketch *tree, outfit *worn, random_stream *stream) {
    sketch_begin(tree, 1e-3, 0);
    outfit_begin(worn, tree);
    outfit_add(worn, -1, sphere_at((vec3){0, 0, 1}, 0.01));
    for (int i = 0; i < TREE_JOINTS; i++) {
        ikb_joint_kind kind = random_bits(stream) % 4 ? IKB_HINGE : IKB_SLIDER;
        vec3 offset = random_point(stream, 0.5);
        ikb_joint *joint = sketch_joint(tree, kind, offset, random_point(stream, 1));
        quat_write(joint->origin.rotation, quat_exp(random_point(stream, 2)));
        joint->parent = (int)(random_bits(stream) % (uint64_t)(i + 1)) - 1;
        joint->lower = -1;
        joint->upper = 1;
        if (i % 3 == 2) {
            joint->leader = 3 * (int)(random_bits(stream) % (TREE_JOINTS / 3));
            joint->multiplier = -0.7;
            joint->offset = 0.2;
        }
        outfit_add(worn, i, sphere_at(random_point(stream, 0.3), 0.01));
    }
}

static frame link_frame(const ikb_transform *links, int joint) {
    return joint < 0 ? FRAME_IDENTITY : frame_read(&links[joint]);
}

/* Gives how many joints the task has for its parts alone. */
static int compare_with_whole_rig(sketch *tree, const outfit *worn, const ikb_rig *whole,
                                  const double *held) {
    ikb_task *task = sketch_task(tree);
    ikb_task *bare;
    assert_ok(collisions_strip(&bare, task, &error));
    const ikb_rig *rig = ikb_task_rig(task);
    assert_int_equal(ikb_rig_pose_size(ikb_task_rig(bare)), ikb_rig_pose_size(rig));
    double pose[TREE_JOINTS];
    double whole_pose[TREE_JOINTS];
    ikb_pose_random(pose, rig, 1, 1);
    memcpy(whole_pose, held, sizeof whole_pose);
    ikb_task_pose_to_rig(whole_pose, task, pose);
    ikb_transform links[3 * TREE_JOINTS];
    ikb_transform whole_links[TREE_JOINTS];
    ikb_forward_kinematics(links, rig, pose);
    ikb_forward_kinematics(whole_links, whole, whole_pose);
    frame from_world = frame_inverse(link_frame(whole_links, tree->config.base));
    for (int i = 0; i < worn->collisions.part_count; i++) {
        const ikb_part *given = &worn->parts[i];
        const ikb_part *own = ikb_task_part(task, i);
        vec3 wanted = frame_apply(frame_mul(from_world, link_frame(whole_links, given->joint)),
                                  vec3_read(given->shapes->frame.position));
        vec3 found =
            frame_apply(link_frame(links, own->joint), vec3_read(own->shapes->frame.position));
        assert_near(vec3_length(vec3_sub(found, wanted)), 0, 1e-12);
    }
    int added = ikb_rig_joint_count(rig) - ikb_rig_joint_count(ikb_task_rig(bare));
    ikb_task_destroy(bare);
    ikb_task_destroy(task);
    return added;
}

TEST(every_part_stands_where_the_whole_rig_puts_it_from_any_base) {
    int added = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        random_stream stream = random_start(seed, 0);
        sketch tree;
        outfit worn;
        sketch_linkage(&tree, &worn, &stream);
        ikb_goal *goal = sketch_goal(&tree, IKB_MATCH_POSITION);
        ikb_rig *whole;
        assert_ok(ikb_rig_create(&whole, tree.joints, tree.count, &error));
        double held[TREE_JOINTS] = {0};
        ikb_pose_random(held, whole, seed, 0);
        worn.collisions.held_pose = held;
        for (tree.config.base = -1; tree.config.base < TREE_JOINTS; tree.config.base++) {
            for (goal->tip = 0; goal->tip < TREE_JOINTS; goal->tip++) {
                added += goal->tip == tree.config.base
                             ? 0
                             : compare_with_whole_rig(&tree, &worn, whole, held);
            }
        }
        ikb_rig_destroy(whole);
    }
    assert_true(added > 1000);
}

/* An arm's first hinge swings a counterweight the other way, through an obstacle. */
static void swing_counterweight(double height) {
    sketch arm;
    outfit worn;
    sketch_begin(&arm, 1e-3, 0);
    sketch_arm(&arm, 1);
    arm.joints[0].origin.position[2] = height;
    sketch_goal(&arm, IKB_MATCH_POSITION);
    ikb_joint *weight = sketch_joint(&arm, IKB_HINGE, (vec3){3, 0, height}, (vec3){0, 0, 1});
    weight->parent = -1;
    weight->leader = 0;
    weight->multiplier = -1;
    outfit_begin(&worn, &arm);
    outfit_add(&worn, arm.count - 1, sphere_at((vec3){1, 0, 0}, 0.1));
    ikb_shape obstacle = sphere_at((vec3){4, 0, height}, 0.8);
    worn.collisions.obstacles = &obstacle;
    worn.collisions.obstacle_count = 1;
    trial t = trial_create(&arm, 16);
    const char *const specs[] = {"auto", "lm:restarts=30", "ccd:restarts=30", "pbik:restarts=30"};
    for (size_t turn = 0; turn < 2 * sizeof specs / sizeof *specs; turn++) {
        ikb_solver_config config = ikb_default_solver_config();
        config.spec = specs[turn / 2];
        config.precision = turn % 2 ? IKB_F32 : IKB_F64;
        trial_solve(&t, &config);
        int claims = 0;
        for (size_t i = 0; i < t.batch.count; i++) {
            /* The two spheres touch where the chord of the hinge's angle is 0.9. */
            assert_true(!t.batch.results[i].solved ||
                        (trial_solved(&t, i) && fabs(2 * sin(*trial_answer(&t, i) / 2)) >= 0.9));
            claims += t.batch.results[i].solved;
        }
        assert_true(claims >= 14);
    }
    trial_destroy(&t);
}

TEST(solvers_heed_a_part_on_a_mimic_joint_off_the_chain) {
    swing_counterweight(0);
    swing_counterweight(5000);
}

TEST(a_bad_model_is_refused_with_its_cause) {
    sketch tree;
    outfit worn;
    random_stream stream = random_start(0, 0);
    sketch_linkage(&tree, &worn, &stream);
    sketch_goal(&tree, IKB_MATCH_POSITION);
    ikb_rig *rig;
    ikb_task *task;
    assert_ok(ikb_rig_create(&rig, tree.joints, tree.count, &error));
#define REFUSED(words)                                                                             \
    assert_refused(ikb_task_create(&task, rig, &tree.config, &error), IKB_BAD_INPUT, words)
    worn.collisions.disabled = &(ikb_part_pair){0, TREE_JOINTS + 1};
    worn.collisions.disabled_count = 1;
    REFUSED("disabled pair 0 names no part");
    worn.shapes[2].radius = 1e300;
    REFUSED("shape 0 of j1: a size is negative or not finite");
    worn.parts[3].joint = TREE_JOINTS;
    REFUSED("part 3 needs a joint of the rig");
    worn.parts[1].shape_count = IKB_SHAPE_LIMIT;
    REFUSED("at most 4096 shapes");
    worn.collisions.held_pose = (double[TREE_JOINTS]){0, NAN};
    REFUSED("value 1 of the held pose");
    worn.collisions.problem_obstacles = IKB_OBSTACLE_LIMIT + 1;
    REFUSED("from 0 to 1024 obstacles");
    ikb_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_stands_where_the_whole_rig_puts_it_from_any_base),
        cmocka_unit_test(solvers_heed_a_part_on_a_mimic_joint_off_the_chain),
        cmocka_unit_test(a_bad_model_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
