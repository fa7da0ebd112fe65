/* URDF cannot say that a slider has no limits, so people write 999999 or 1e16, and do the same for
 * hinges. Such a limit still holds. But it says nothing of the rig's size or of where it works. */
#include "solvers/core/ranges.h"

#include <stdlib.h>

#include "solvers/core/joint.h"

/* A limit means "unbounded" from here on. A rig may be in millimetres, so a slider's must also
 * dwarf the rig; or, if that has no size to compare with, be huge in any unit. */
#define HUGE_LIMIT 999.0
#define HUGE_IN_RIG_SIZES 200.0
#define HUGE_IN_ANY_UNIT 99999.0

typedef struct joint_scale {
    bool moves;     /* it does, or a joint above it */
    double extent;  /* the path to it from the first joint that moves */
    double gearing; /* the slowest of it and its followers, against itself */
} joint_scale;

/* Gives the rig's size: its longest path, with the travel of sliders that is plainly meant. */
static double measure_rig(joint_scale *scales, const ikb_joint *joints, int count) {
    double size = 0;
    for (int i = 0; i < count; i++) {
        const ikb_joint *joint = &joints[i];
        joint_scale above = joint->parent >= 0 ? scales[joint->parent] : (joint_scale){0};
        double travel = joint->kind == IKB_SLIDER ? joint->upper - joint->lower : 0;
        double offset = above.moves ? vec3_length(vec3_read(joint->origin.position)) : 0;
        scales[i] = (joint_scale){above.moves || joint->kind != IKB_FIXED,
                                  above.extent + offset + (travel < HUGE_LIMIT ? travel : 0), 1};
        size = fmax(size, scales[i].extent);
    }
    for (const ikb_joint *joint = joints; joint < joints + count; joint++) {
        if (joint->leader >= 0 && joint->multiplier != 0) {
            double *gearing = &scales[joint->leader].gearing;
            *gearing = fmin(*gearing, fabs(joint->multiplier));
        }
    }
    return size;
}

static joint_range range_of(ikb_joint joint, double huge) {
    if (joint.upper - joint.lower >= huge) {
        joint.lower = joint.lower <= -huge ? -HUGE_VAL : joint.lower;
        joint.upper = joint.upper >= huge ? HUGE_VAL : joint.upper;
    }
    joint_range range;
    joint_sampling_range(&range.lower, &range.upper, &joint);
    return range;
}

joint_range *ranges_find(const ikb_joint *joints, int count) {
    joint_scale *scales = calloc((size_t)count, sizeof *scales);
    joint_range *ranges = scales ? calloc((size_t)count, sizeof *ranges) : NULL;
    if (ranges) {
        double size = measure_rig(scales, joints, count);
        double length = size > 0 ? fmax(HUGE_LIMIT, HUGE_IN_RIG_SIZES * size) : HUGE_IN_ANY_UNIT;
        for (int i = 0; i < count; i++) {
            double huge = joints[i].kind == IKB_SLIDER ? length : HUGE_LIMIT;
            ranges[i] = range_of(joints[i], huge / scales[i].gearing);
        }
    }
    free(scales);
    return ranges;
}
