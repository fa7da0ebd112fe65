#include "scenarios/characters/limb_names.h"

typedef struct limb_pattern {
    const ikb_rig *rig;
    body_side side;
    bone_part girdle, root, middle, end;
    bone_part either; /* the middle, unless a bone below it is named as that */
} limb_pattern;

bool joint_is_named(const ikb_rig *rig, int joint, bone_part part, body_side side) {
    bone_name name = bone_name_read(ikb_rig_joint(rig, joint)->link);
    return name.part == part && name.side == side;
}

/* The nearest ancestor so named; with `topmost`, the one above its twist bones. */
static int named_ancestor(const limb_pattern *limb, int joint, bone_part part, bool topmost) {
    int found = -1;
    while ((joint = joint_parent(limb->rig, joint)) >= 0 && (topmost || found < 0)) {
        found = joint_is_named(limb->rig, joint, part, limb->side) ? joint : found;
    }
    return found;
}

static int find_root(const limb_pattern *limb, int middle) {
    int root = named_ancestor(limb, middle, limb->root, true);
    root = root >= 0 ? root : named_ancestor(limb, middle, limb->either, true);
    return root >= 0 ? root : named_ancestor(limb, middle, limb->girdle, false);
}

static limb_joints fill_upwards(const limb_pattern *limb, limb_joints found) {
    if (found.middle < 0) {
        found.middle = named_ancestor(limb, found.end, limb->middle, true);
    }
    if (found.middle < 0) {
        found.middle = named_ancestor(limb, found.end, limb->either, true);
    }
    found.root = found.root >= 0 ? found.root : find_root(limb, found.middle);
    return found;
}

/* An elbow or a knee under its root, where no bone is named as the end. */
static limb_joints find_stump(const limb_pattern *limb, limb_joints known) {
    for (int middle = 0; middle < ikb_rig_joint_count(limb->rig); middle++) {
        bool is_middle = known.middle >= 0
                             ? middle == known.middle
                             : joint_is_named(limb->rig, middle, limb->middle, limb->side) ||
                                   (joint_is_named(limb->rig, middle, limb->either, limb->side) &&
                                    named_ancestor(limb, middle, limb->root, false) >= 0);
        int root = known.root >= 0 || !is_middle ? known.root : find_root(limb, middle);
        if (is_middle && root >= 0 && named_ancestor(limb, middle, limb->end, false) < 0) {
            return (limb_joints){root, middle, -1};
        }
    }
    return known;
}

limb_joints limb_by_names(const ikb_rig *rig, int limb, limb_joints known) {
    body_side side = (body_side)(limb % 2);
    const limb_pattern pattern =
        limb < LIMB_LEG
            ? (limb_pattern){rig,          side,      PART_SHOULDER, PART_UPPER_ARM,
                             PART_FOREARM, PART_HAND, PART_FOREARM}
            : (limb_pattern){rig, side, PART_HIP, PART_THIGH, PART_SHIN, PART_FOOT, PART_LEG};
    if (known.end >= 0) {
        return fill_upwards(&pattern, known);
    }
    /* Rigs also have loose bones that are named as ends, such as ik_hand_l. */
    limb_joints end_alone = known;
    for (int end = 0; end < ikb_rig_joint_count(rig); end++) {
        if (joint_is_named(rig, end, pattern.end, side)) {
            limb_joints found =
                fill_upwards(&pattern, (limb_joints){known.root, known.middle, end});
            if (found.root >= 0 && found.middle >= 0) {
                return found;
            }
            bool is_attached = found.middle >= 0 || find_root(&pattern, end) >= 0;
            end_alone.end = is_attached && end_alone.end < 0 ? end : end_alone.end;
        }
    }
    limb_joints stump = find_stump(&pattern, known);
    return stump.middle >= 0 ? stump : end_alone;
}
