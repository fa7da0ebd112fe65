/* Public skeletons with their names taken away must be recognised as they are with them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "scenarios/characters/humanoid.h"
#include "scenarios/loader/scenario.h"
#include "tests/testing.h"

static const char *const figures[] = {"bvh/blender_6ch_figure.bvh",
                                      "bvh/cmu_03_02_uneven_terrain.bvh",
                                      "bvh/cmu_12_01_walk.bvh",
                                      "bvh/cmu_131_03_dance_hop.bvh",
                                      "bvh/makehuman_tpose.bvh",
                                      "bvh/rokoko_dance.bvh",
                                      "fbx/maya_character_ascii.fbx",
                                      "fbx/pab_walk.fbx",
                                      "gltf/RiggedFigure.glb",
                                      "../more-rigs/bvh/fair_dab.bvh",
                                      "../more-rigs/bvh/makehuman_benchmark.bvh",
                                      "../more-rigs/bvh/pybvh_mixed_orders.bvh",
                                      "../more-rigs/bvh/pybvh_yxz.bvh",
                                      "../more-rigs/bvh/pymo_walk.bvh",
                                      "../more-rigs/fbx/kenney_character.fbx",
                                      "../more-rigs/gltf/CesiumMan.glb"};

static const char *const others[] = {"gltf/Fox.glb",
                                     "gltf/RiggedSimple.gltf",
                                     "urdf/panda.urdf",
                                     "urdf/pr2.urdf",
                                     "urdf/robotiq_2f85.urdf",
                                     "urdf/unitree_go2.urdf",
                                     "urdf/ur5.urdf",
                                     "../more-rigs/urdf/hyq.urdf",
                                     "../more-rigs/urdf/kinova_jaco.urdf",
                                     "../more-rigs/urdf/unitree_as2.urdf"};

/* NULL where the file is not at hand. */
static asset *load_public(const char *name) {
    const char *folder = getenv("IKBENCH_TEST_RIGS");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "", name);
    asset *loaded = NULL;
    if (folder && access(path, R_OK) == 0) {
        assert_ok(rig_load(&loaded, path, NULL, &error));
    }
    return loaded;
}

static void take_names_away(asset *skeleton) {
    arena memory = {0};
    int count = ikb_rig_joint_count(skeleton->rig);
    ikb_joint *joints = NEW(&memory, ikb_joint, count);
    for (int i = 0; i < count; i++) {
        joints[i] = *ikb_rig_joint(skeleton->rig, i);
        joints[i].name = joints[i].link = formatted(&memory, "b%d", i);
    }
    ikb_rig_destroy(skeleton->rig);
    assert_ok(ikb_rig_create(&skeleton->rig, joints, count, &error));
    arena_free(memory);
}

static ikb_status recognise(humanoid **body, const asset *skeleton, ikb_error *error) {
    int roles[ROLE_COUNT];
    memset(roles, -1, sizeof roles);
    return humanoid_create(body, skeleton, roles, error);
}

static int count_differences(asset *skeleton, const char *name) {
    humanoid *named;
    humanoid *shaped;
    assert_ok(recognise(&named, skeleton, &error));
    take_names_away(skeleton);
    assert_ok(recognise(&shaped, skeleton, &error));
    assert_int_equal(shaped->routes[ROLE_HAND], ROUTE_SHAPE);
    int differences = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (shaped->roles[role] != named->roles[role]) {
            print_error("%s: %s is joint %d by shape, and %d by name\n", name, role_names[role],
                        shaped->roles[role], named->roles[role]);
            differences++;
        }
    }
    humanoid_destroy(named);
    humanoid_destroy(shaped);
    return differences;
}

TEST(the_shape_alone_gives_the_roles_that_the_names_do) {
    int tried = 0;
    int differences = 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        asset *skeleton = load_public(figures[i]);
        differences += skeleton ? count_differences(skeleton, figures[i]) : 0;
        tried += skeleton != NULL;
        asset_destroy(skeleton);
    }
    assert_int_equal(differences, 0);
    if (tried == 0) {
        skip();
    }
}

TEST(animals_and_robot_arms_are_no_humanoids) {
    int tried = 0;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        asset *skeleton = load_public(others[i]);
        for (int pass = 0; skeleton && pass < 2; pass++, tried++) {
            humanoid *body;
            if (recognise(&body, skeleton, NULL) != IKB_BAD_INPUT) {
                fail_test("%s was taken for a humanoid", others[i]);
            }
            take_names_away(skeleton);
        }
        asset_destroy(skeleton);
    }
    if (tried == 0) {
        skip();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shape_alone_gives_the_roles_that_the_names_do),
        cmocka_unit_test(animals_and_robot_arms_are_no_humanoids)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
