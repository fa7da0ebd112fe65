#include "scenarios/characters/t_pose.h"

#include "base/memory.h"

enum { FRAMES = 4 };

static quat local_rotation(const ikb_rig *rig, const ikb_transform *links, int joint) {
    const ikb_transform *parent = &links[ikb_rig_joint(rig, joint)->parent];
    return quat_mul(quat_inverse(quat_read(parent->rotation)), quat_read(links[joint].rotation));
}

static double angle_between(quat from, quat to) {
    return vec3_length(quat_log(quat_mul(quat_inverse(from), to)));
}

/* The sum over all bones. */
static double turn_between(const ikb_rig *rig, const ikb_transform *from, const ikb_transform *to) {
    double sum = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_rig_joint(rig, i)->kind == IKB_BALL) {
            sum += angle_between(local_rotation(rig, from, i), local_rotation(rig, to, i));
        }
    }
    return sum;
}

static bool is_at_rest(const ikb_rig *rig, const ikb_transform *links, int joint) {
    quat rest = quat_read(ikb_rig_joint(rig, joint)->origin.rotation);
    return angle_between(rest, local_rotation(rig, links, joint)) < 1 * DEGREE;
}

/* Most of the bones that the second frame turns are at rest in the first. */
static bool leaves_rest(const ikb_rig *rig, const ikb_transform *first,
                        const ikb_transform *second) {
    int balance = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_rig_joint(rig, i)->kind == IKB_BALL && !is_at_rest(rig, second, i)) {
            balance += is_at_rest(rig, first, i) ? 1 : -1;
        }
    }
    return balance > 0;
}

static vec3 direction_between(const ikb_transform *links, int from, int to) {
    return vec3_unit(vec3_sub(vec3_read(links[to].position), vec3_read(links[from].position)));
}

/* Every limb is straight, and the arms point away from each other. */
static bool is_spread(const humanoid *body, const ikb_transform *links) {
    vec3 lines[LIMB_COUNT] = {0};
    for (int i = 0; i < LIMB_COUNT; i++) {
        const body_limb *limb = &body->limbs[i];
        if (!limb_exists(limb)) {
            continue;
        }
        lines[i] = direction_between(links, limb->root, limb->middle);
        if (vec3_dot(lines[i], direction_between(links, limb->middle, limb->end)) <
            cos(25 * DEGREE)) {
            return false;
        }
    }
    return limb_exists(&body->limbs[LIMB_ARM]) && limb_exists(&body->limbs[LIMB_ARM + 1]) &&
           vec3_dot(lines[LIMB_ARM], lines[LIMB_ARM + 1]) < cos(60 * DEGREE);
}

ikb_status clip_opens_with_t_pose(bool *answer, const asset *from, int clip_index,
                                  const humanoid *body, ikb_error *error) {
    const clip *played = &from->clips[clip_index];
    int count = ikb_rig_joint_count(from->rig);
    ikb_transform *links = TRY_NEW(NULL, ikb_transform, FRAMES * count);
    if (!links) {
        return FAIL_MEMORY(error);
    }
    double steps[FRAMES] = {0};
    for (int f = 0; f < FRAMES; f++) {
        asset_sample_frames(links + f * count, from, clip_index, f * played->frame_time);
        steps[f] = f > 0 ? turn_between(from->rig, links + (f - 1) * count, links + f * count) : 0;
    }
    bool jumps = played->frame_count > FRAMES && played->frame_time < 0.11 &&
                 steps[1] > fmax(2 * fmax(steps[2], steps[3]), 30 * DEGREE);
    *answer =
        jumps && (leaves_rest(from->rig, links, links + count) || (body && is_spread(body, links)));
    free(links);
    return IKB_OK;
}
