/* Seeded random trees with every kind of joint, and awkward names. */
#ifndef IKBENCH_TESTS_FORMATS_RANDOM_RIG_H
#define IKBENCH_TESTS_FORMATS_RANDOM_RIG_H

#include <stdio.h>

#include "solvers/core/random.h"
#include "tests/testing.h"

enum { RANDOM_JOINTS = 16, RANDOM_POSE_LIMIT = 7 * RANDOM_JOINTS };

static inline void fill_random(double *values, int count, random_stream *stream) {
    for (int i = 0; i < count; i++) {
        values[i] = random_between(stream, -1, 1);
    }
}

/* It may have several roots, and its order is not depth first. */
static inline ikb_rig *random_rig(uint64_t seed) {
    static const char *const stems[] = {"bone ", "=é,\"", "#a:b.", "Joint_", "-"};
    random_stream stream = random_start(seed, 0);
    ikb_joint *joints = test_calloc(RANDOM_JOINTS, sizeof *joints);
    char names[RANDOM_JOINTS][32];
    int leader = -1;
    for (int i = 0; i < RANDOM_JOINTS; i++) {
        ikb_joint *joint = &joints[i];
        *joint = ikb_default_joint();
        (void)snprintf(names[i], sizeof names[i], "%s%d", stems[i % 5], i);
        joint->name = names[i];
        joint->parent = i == 0 ? -1 : (int)floor(random_between(&stream, -0.2, i));
        joint->kind = (ikb_joint_kind)random_between(&stream, IKB_FIXED, IKB_FLOATING + 1);
        fill_random(joint->origin.position, 3, &stream);
        fill_random(joint->origin.rotation, 4, &stream);
        fill_random(joint->axis, 3, &stream);
        if (joint->kind == IKB_HINGE || joint->kind == IKB_SLIDER) {
            joint->lower = -2;
            joint->upper = 3;
            joint->leader = i % 3 == 0 ? leader : -1;
            leader = i;
        }
    }
    ikb_rig *rig;
    assert_ok(ikb_rig_create(&rig, joints, RANDOM_JOINTS, &error));
    test_free(joints);
    return rig;
}

#endif
