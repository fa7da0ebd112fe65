/* Only the limbs and the head are found by name. The trunk follows from where they meet, which
 * holds under every naming habit, and however many bones the spine has. */
#include "scenarios/characters/roles.h"

#include "scenarios/characters/poses.h"
#include "solvers/core/error.h"

const char *const role_names[ROLE_COUNT + 1] = {"hips",
                                                "spine",
                                                "chest",
                                                "neck",
                                                "head",
                                                "left_clavicle",
                                                "right_clavicle",
                                                "left_upper_arm",
                                                "right_upper_arm",
                                                "left_forearm",
                                                "right_forearm",
                                                "left_hand",
                                                "right_hand",
                                                "left_thigh",
                                                "right_thigh",
                                                "left_shin",
                                                "right_shin",
                                                "left_foot",
                                                "right_foot",
                                                "left_toe",
                                                "right_toe",
                                                NULL};

typedef struct limb_pattern {
    body_role root, middle, end;
    bone_part root_part, other_root_part, middle_part, end_part;
} limb_pattern;

static const limb_pattern limb_patterns[] = {
    {ROLE_UPPER_ARM, ROLE_FOREARM, ROLE_HAND, PART_UPPER_ARM, PART_SHOULDER, PART_FOREARM,
     PART_HAND},
    {ROLE_THIGH, ROLE_SHIN, ROLE_FOOT, PART_THIGH, PART_HIP, PART_SHIN, PART_FOOT}};

bool joint_hangs_from(const ikb_rig *rig, int joint, int ancestor) {
    while (joint > ancestor) {
        joint = joint_parent(rig, joint);
    }
    return joint == ancestor;
}

static int meeting_point(const ikb_rig *rig, int first, int second) {
    while (!joint_hangs_from(rig, second, first)) {
        first = joint_parent(rig, first);
    }
    return first;
}

/* The child of `top` on the way to `bottom`, or `top` itself if they are one. */
static int first_step(const ikb_rig *rig, int top, int bottom) {
    while (bottom > top && joint_parent(rig, bottom) != top) {
        bottom = joint_parent(rig, bottom);
    }
    return bottom;
}

static bool is_named(const ikb_rig *rig, int joint, bone_part part, body_side side) {
    bone_name name = bone_name_read(ikb_rig_joint(rig, joint)->link);
    return name.part == part && name.side == side;
}

/* The nearest ancestor so named; with `topmost`, the one above its twist bones. */
static int named_ancestor(const ikb_rig *rig, int joint, bone_part part, body_side side,
                          bool topmost) {
    int found = -1;
    while ((joint = joint_parent(rig, joint)) >= 0 && (topmost || found < 0)) {
        found = is_named(rig, joint, part, side) ? joint : found;
    }
    return found;
}

/* Tries each bone named as the limb's end, since rigs also have loose ones such as ik_hand_l. */
static void find_limb(int *roles, const ikb_rig *rig, const limb_pattern *limb, body_side side) {
    int *given_end = &roles[limb->end + side];
    for (int end = 0; end < ikb_rig_joint_count(rig); end++) {
        if (*given_end >= 0 ? end != *given_end : !is_named(rig, end, limb->end_part, side)) {
            continue;
        }
        int middle = roles[limb->middle + side];
        int root = roles[limb->root + side];
        middle = middle >= 0 ? middle : named_ancestor(rig, end, limb->middle_part, side, true);
        middle = middle >= 0 || *given_end < 0 ? middle : joint_parent(rig, end);
        root = root >= 0 ? root : named_ancestor(rig, middle, limb->root_part, side, true);
        root = root >= 0 ? root : named_ancestor(rig, middle, limb->other_root_part, side, false);
        root = root >= 0 || *given_end < 0 ? root : joint_parent(rig, middle);
        if (middle >= 0 && root >= 0) {
            roles[limb->root + side] = root;
            roles[limb->middle + side] = middle;
            *given_end = end;
            return;
        }
    }
}

static int find_head(const ikb_rig *rig, int chest) {
    for (int joint = chest + 1; joint < ikb_rig_joint_count(rig); joint++) {
        if (is_named(rig, joint, PART_HEAD, SIDE_NONE) && joint_hangs_from(rig, joint, chest)) {
            return joint;
        }
    }
    return -1;
}

static int farthest_child(const ikb_rig *rig, int parent) {
    int found = -1;
    double farthest = 0;
    for (int joint = parent + 1; joint < ikb_rig_joint_count(rig); joint++) {
        double distance = vec3_length(vec3_read(ikb_rig_joint(rig, joint)->origin.position));
        if (joint_parent(rig, joint) == parent && distance > farthest) {
            found = joint;
            farthest = distance;
        }
    }
    return found;
}

static void offer(int *roles, int role, int joint) {
    roles[role] = roles[role] >= 0 ? roles[role] : joint;
}

static ikb_status require(const int *roles, int role, ikb_error *error) {
    if (roles[role] < 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "the skeleton is not recognised as a humanoid: no bone was found for %s. Name "
                    "it in a scenario, under character: {bones: {%s: NAME}}",
                    role_names[role], role_names[role]);
    }
    return IKB_OK;
}

static ikb_status require_below(const int *roles, const ikb_rig *rig, int lower, int upper,
                                ikb_error *error) {
    TRY(require(roles, lower, error));
    TRY(require(roles, upper, error));
    if (!joint_hangs_from(rig, joint_parent(rig, roles[lower]), roles[upper])) {
        return FAIL(error, IKB_BAD_INPUT, "the %s bone '%s' is not below the %s bone '%s'",
                    role_names[lower], ikb_rig_joint(rig, roles[lower])->link, role_names[upper],
                    ikb_rig_joint(rig, roles[upper])->link);
    }
    return IKB_OK;
}

ikb_status roles_recognise(int roles[ROLE_COUNT], const ikb_rig *rig, ikb_error *error) {
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        for (size_t i = 0; i < COUNT_OF(limb_patterns); i++) {
            const limb_pattern *limb = &limb_patterns[i];
            find_limb(roles, rig, limb, (body_side)side);
            TRY(require_below(roles, rig, (int)limb->end + side, (int)limb->middle + side, error));
            TRY(require_below(roles, rig, (int)limb->middle + side, (int)limb->root + side, error));
        }
        offer(roles, ROLE_CLAVICLE + side, joint_parent(rig, roles[ROLE_UPPER_ARM + side]));
        offer(roles, ROLE_TOE + side, farthest_child(rig, roles[ROLE_FOOT + side]));
    }
    offer(roles, ROLE_CHEST, meeting_point(rig, roles[ROLE_UPPER_ARM], roles[ROLE_UPPER_ARM + 1]));
    int pelvis = meeting_point(rig, roles[ROLE_THIGH], roles[ROLE_THIGH + 1]);
    offer(roles, ROLE_HIPS, meeting_point(rig, pelvis, roles[ROLE_CHEST]));
    TRY(require_below(roles, rig, ROLE_CHEST, ROLE_HIPS, error));
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        TRY(require_below(roles, rig, ROLE_UPPER_ARM + side, ROLE_CHEST, error));
        TRY(require_below(roles, rig, ROLE_THIGH + side, ROLE_HIPS, error));
    }
    offer(roles, ROLE_HEAD, find_head(rig, roles[ROLE_CHEST]));
    TRY(require_below(roles, rig, ROLE_HEAD, ROLE_CHEST, error));
    offer(roles, ROLE_SPINE, first_step(rig, roles[ROLE_HIPS], roles[ROLE_CHEST]));
    offer(roles, ROLE_NECK, first_step(rig, roles[ROLE_CHEST], roles[ROLE_HEAD]));
    return IKB_OK;
}
