/* Baking poses and reading them back, and clips as poses of a rigid rig. */
#include "scenarios/characters/clip_player.h"
#include "scenarios/formats/writers/motion.h"
#include "solvers/core/geometry.h"
#include "tests/formats/random_rig.h"
#include "tests/formats/scratch.h"

enum { FRAMES = 5, READ_JOINT_LIMIT = 2 * RANDOM_JOINTS }; /* BVH adds an end to each branch */
#define FRAME_TIME (1.0 / 30)

static bool has_fbx; /* the argument `fbx` says so */

static void assert_same_frame(const ikb_transform *a, const ikb_transform *b, double tolerance) {
    frame difference = frame_mul(frame_inverse(frame_read(a)), frame_read(b));
    assert_near(vec3_length(difference.position), 0, tolerance);
    assert_near(vec3_length(quat_log(difference.rotation)), 0, tolerance);
}

static ikb_status write_poses(const char *path, const ikb_rig *rig, const double *poses,
                              int frame_count, ikb_error *error) {
    frame links[FRAMES * READ_JOINT_LIMIT];
    int count = ikb_rig_joint_count(rig);
    for (int index = 0; index < frame_count; index++) {
        ikb_transform posed[READ_JOINT_LIMIT];
        ikb_forward_kinematics(posed, rig, poses + (ptrdiff_t)index * ikb_rig_pose_size(rig));
        for (int i = 0; i < count; i++) {
            links[index * count + i] = frame_read(&posed[i]);
        }
    }
    return motion_write(path, &(motion){"moves", rig, links, frame_count, FRAME_TIME}, NULL, error);
}

static void assert_reads_back(const char *path, const ikb_rig *rig, const double *poses,
                              int frame_count, double tolerance) {
    asset *baked;
    assert_ok(write_poses(path, rig, poses, frame_count, &error));
    assert_ok(asset_read(&baked, path, NULL, &error));
    double unit = baked->metres_per_unit > 0 ? baked->metres_per_unit : 1;
    assert_int_equal(baked->clip_count, 1);
    assert_int_equal(baked->clips->frame_count, frame_count);
    assert_near(baked->clips->frame_time, FRAME_TIME, 1e-8);
    assert_in_range(ikb_rig_joint_count(baked->rig), ikb_rig_joint_count(rig), READ_JOINT_LIMIT);
    for (int index = 0; index < frame_count; index++) {
        ikb_transform expected[READ_JOINT_LIMIT];
        ikb_transform found[READ_JOINT_LIMIT];
        ikb_forward_kinematics(expected, rig, poses + (ptrdiff_t)index * ikb_rig_pose_size(rig));
        asset_sample_frames(found, baked, 0, index * baked->clips->frame_time);
        for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
            int link = ikb_rig_find_link(baked->rig, ikb_rig_joint(rig, i)->link);
            assert_true(link >= 0);
            vec3_write(found[link].position, vec3_scale(vec3_read(found[link].position), unit));
            assert_same_frame(&found[link], &expected[i], tolerance);
        }
    }
    asset_destroy(baked);
}

/* In FBX that is read as a prop, and not as a bone. */
static bool has_lone_root(const ikb_rig *rig) {
    int count = ikb_rig_joint_count(rig);
    bool found = false;
    for (int i = 0; i < count; i++) {
        bool is_alone = joint_parent(rig, i) < 0;
        for (int other = i + 1; other < count; other++) {
            is_alone &= joint_parent(rig, other) != i;
        }
        found |= is_alone;
    }
    return found;
}

TEST(baked_clips_of_random_rigs_reproduce_every_link) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        ikb_rig *rig = random_rig(seed);
        double poses[FRAMES * RANDOM_POSE_LIMIT];
        random_stream stream = random_start(seed, 1);
        fill_random(poses, FRAMES * RANDOM_POSE_LIMIT, &stream);
        int frame_count = seed == 0 ? 1 : FRAMES;
        assert_reads_back("baked clip.bvh", rig, poses, frame_count, 1e-9);
        assert_reads_back("baked clip.GLB", rig, poses, frame_count, 2e-6);
        if (has_fbx && !has_lone_root(rig)) {
            assert_reads_back("baked clip.fbx", rig, poses, frame_count, 1e-5);
        }
        ikb_rig_destroy(rig);
    }
}

static asset *read_text(const char *name, const char *text) {
    asset *loaded;
    assert_ok(asset_read(&loaded, scratch_write(name, text), NULL, &error));
    return loaded;
}

#define TURNS " Zrotation Xrotation Yrotation\n"
#define MOVES "CHANNELS 6 Xposition Yposition Zposition" TURNS
#define LIMB(name, offset)                                                                         \
    "JOINT " name " { OFFSET " offset " CHANNELS 3" TURNS "End Site { OFFSET 0 -1 0 } }\n"

/* The root stays on the floor while the pelvis moves; the first frame is in gimbal lock. */
static const char walker[] =
    "HIERARCHY ROOT floor { OFFSET 0 0 0 " MOVES
    "JOINT pelvis { OFFSET 0 2 0 " MOVES LIMB("a", "1 0 0") LIMB("b", "-1 0 0") LIMB("c", "0 0 1")
        LIMB("d",
             "0 1 0") "} }\nMOTION Frames: 2 Frame Time: 1\n"
                      "0 0 0 0 0 0  0 2 0 0 0 0  20 90 35  20 -90 35  180 89.9999999 0  0 180 0\n"
                      "1 0 2 10 20 30  0.5 1 3 40 50 60  1 2 3  4 5 6  7 8 9  10 11 12\n";

TEST(a_sampled_pose_keeps_a_pelvis_that_moves_under_the_root) {
    asset *loaded = read_text("a.bvh", walker);
    double pose[RANDOM_POSE_LIMIT];
    ikb_transform posed[READ_JOINT_LIMIT];
    ikb_transform played[READ_JOINT_LIMIT];
    player_sample(pose, &(clip_player){loaded, loaded->rig, .hips = 1}, 0.75);
    ikb_forward_kinematics(posed, loaded->rig, pose);
    asset_sample_frames(played, loaded, 0, 0.75);
    for (int i = 1; i < ikb_rig_joint_count(loaded->rig); i++) {
        assert_same_frame(&posed[i], &played[i], 1e-12);
    }
    asset_destroy(loaded);
}

TEST(a_skeleton_bakes_through_gimbal_lock_and_keeps_its_end_sites) {
    asset *loaded = read_text("a.bvh", walker);
    double pose[RANDOM_POSE_LIMIT];
    player_sample(pose, &(clip_player){loaded, loaded->rig, .hips = 1}, 0);
    assert_reads_back("b.bvh", loaded->rig, pose, 1, 1e-9);
    asset *baked;
    assert_ok(asset_read(&baked, "b.bvh", NULL, &error));
    assert_int_equal(ikb_rig_joint_count(baked->rig), ikb_rig_joint_count(loaded->rig));
    asset_destroy(baked);
    asset_destroy(loaded);
}

TEST(a_root_floats_and_other_bones_twist_about_their_length) {
    asset *loaded = read_text("a.bvh", walker);
    const ikb_joint *limb = ikb_rig_joint(loaded->rig, ikb_rig_find_link(loaded->rig, "a"));
    assert_int_equal(ikb_rig_joint(loaded->rig, 0)->kind, IKB_FLOATING);
    assert_int_equal(limb->kind, IKB_BALL);
    assert_near(limb->axis[1], -1, 1e-15);
    asset_destroy(loaded);
}

TEST(a_failed_bake_leaves_the_file_that_was_there) {
    asset *loaded = read_text("a.bvh", walker);
    double pose[RANDOM_POSE_LIMIT];
    ikb_pose_zero(pose, loaded->rig);
    assert_refused(write_poses("a.obj", loaded->rig, pose, 1, &error), IKB_BAD_INPUT, ".glb");
    assert_refused(write_poses("absent/a.bvh", loaded->rig, pose, 1, &error), IKB_BAD_INPUT,
                   "cannot write absent/a.bvh");
    pose[8] = NAN;
    assert_refused(write_poses("a.bvh", loaded->rig, pose, 1, &error), IKB_BAD_INPUT,
                   "frame 0: joint 'pelvis' is not finite");
    asset_destroy(loaded);
    assert_ok(asset_read(&loaded, "a.bvh", NULL, &error));
    assert_int_equal(loaded->clips->frame_count, 2);
    asset_destroy(loaded);
}

TEST(non_uniform_scale_inside_a_chain_is_refused_by_name) {
    asset *loaded = read_text(
        "a.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": ["
                  "{\"name\": \"mirror\", \"scale\": [-0.1, 0.1, 0.1], \"children\": [1]},"
                  "{\"name\": \"upper arm\", \"scale\": [1, 2, 1], \"children\": [2]},"
                  "{\"name\": \"forearm\", \"children\": [3]}, {\"name\": \"hand\"}]}");
    assert_ok(asset_check_chain(loaded, -1, 1, &error));
    assert_refused(asset_check_chain(loaded, -1, 3, &error), IKB_BAD_INPUT,
                   "a.gltf: node 1: 'upper arm' has a non-uniform scale");
    assert_refused(asset_check_chain(loaded, 2, 3, &error), IKB_BAD_INPUT, "'upper arm'");
    asset_destroy(loaded);
}

int main(int count, char **words) {
    has_fbx = count > 1 && strcmp(words[1], "fbx") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baked_clips_of_random_rigs_reproduce_every_link),
        cmocka_unit_test(a_sampled_pose_keeps_a_pelvis_that_moves_under_the_root),
        cmocka_unit_test(a_skeleton_bakes_through_gimbal_lock_and_keeps_its_end_sites),
        cmocka_unit_test(a_root_floats_and_other_bones_twist_about_their_length),
        cmocka_unit_test(a_failed_bake_leaves_the_file_that_was_there),
        cmocka_unit_test(non_uniform_scale_inside_a_chain_is_refused_by_name)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
