/* The limbs and the head come from a VRM's map, from names, or from the skeleton's shape. The trunk
 * follows from where they meet, which holds however many bones the spine has. */
#include "scenarios/characters/roles.h"

#include <stdlib.h>

#include "base/memory.h"
#include "scenarios/characters/limb_names.h"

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

static const char *const vrm_names[ROLE_COUNT] = {
    "hips",          "spine",         "upperChest",   "neck",          "head",
    "leftShoulder",  "rightShoulder", "leftUpperArm", "rightUpperArm", "leftLowerArm",
    "rightLowerArm", "leftHand",      "rightHand",    "leftUpperLeg",  "rightUpperLeg",
    "leftLowerLeg",  "rightLowerLeg", "leftFoot",     "rightFoot",     "leftToes",
    "rightToes"};

typedef struct recognition {
    const ikb_rig *rig;
    int *roles;
    role_route *routes;
    body_shape shape;
    ikb_transform *links; /* standing, if the shape was found to */
} recognition;

static void offer(const recognition *self, int role, int joint, role_route route) {
    if (self->roles[role] < 0 && joint >= 0) {
        self->roles[role] = joint;
        self->routes[role] = route;
    }
}

static limb_joints limb_so_far(const recognition *self, int limb) {
    const int *roles = self->roles + limb_first_role(limb);
    return (limb_joints){roles[0], roles[2], roles[4]};
}

static void offer_limb(const recognition *self, int limb, limb_joints joints, role_route route) {
    offer(self, limb_first_role(limb), joints.root, route);
    offer(self, limb_first_role(limb) + 2, joints.middle, route);
    offer(self, limb_first_role(limb) + 4, joints.end, route);
}

static bool is_whole(limb_joints limb) {
    return limb.root >= 0 && limb.middle >= 0 && limb.end >= 0;
}

static int lowest_of(limb_joints limb) {
    return limb.end >= 0 ? limb.end : limb.middle >= 0 ? limb.middle : limb.root;
}

static vec3 place_of(const recognition *self, int joint) {
    return vec3_read(self->links[joint].position);
}

static double span(const recognition *self, int from, int to) {
    return vec3_distance(place_of(self, from), place_of(self, to));
}

/* Whether the step from `joint` to `tip` is a short one across the line from `far`, as a toe is. */
static bool juts_out(const recognition *self, int far, int joint, int tip) {
    vec3 bone = vec3_sub(place_of(self, joint), place_of(self, far));
    vec3 step = vec3_sub(place_of(self, tip), place_of(self, joint));
    double length = vec3_length(step);
    return length > 0.1 * vec3_length(bone) && length < 0.55 * vec3_length(bone) &&
           vec3_dot(vec3_unit(bone), vec3_unit(step)) < cos(35 * DEGREE);
}

static bool is_in_proportion(const recognition *self, limb_joints limb) {
    double upper = span(self, limb.root, limb.middle);
    double lower = span(self, limb.middle, limb.end);
    return fmax(upper, lower) < 3 * fmin(upper, lower);
}

static bool share_a_chain(const recognition *self, limb_joints shaped, int joint) {
    return joint >= 0 && joint_hangs_from(self->rig, joint, shaped.root);
}

/* What the shape makes of a limb that the names gave whole: a "foot" may be the toes, a "hip" part
 * of the pelvis, and a "shoulder" the collar bone. */
static limb_joints correct_names(const recognition *self, int limb, limb_joints named,
                                 limb_joints shaped) {
    const ikb_rig *rig = self->rig;
    if (!is_in_proportion(self, named) && is_whole(shaped) &&
        share_a_chain(self, shaped, named.end)) {
        return shaped;
    }
    int above_end = joint_parent(rig, named.end);
    int below_root = joint_towards(rig, named.root, named.middle);
    if (juts_out(self, named.middle, above_end, named.end)) {
        named.end = above_end;
    }
    bone_part girdle = limb < LIMB_LEG ? PART_SHOULDER : PART_HIP;
    if (joint_is_named(rig, named.root, girdle, (body_side)(limb % 2))) {
        named.root = shaped.middle == named.middle && shaped.root > named.root ? shaped.root
                     : juts_out(self, named.middle, below_root, named.root)    ? below_root
                                                                               : named.root;
    }
    return named;
}

/* Fills the gaps in a limb from the shape's where they agree, and else from the next bones. */
static limb_joints complete_limb(const recognition *self, limb_joints limb, limb_joints shaped,
                                 bool end_is_sure) {
    const ikb_rig *rig = self->rig;
    bool agrees = limb.middle >= 0 ? limb.middle == shaped.middle
                  : end_is_sure
                      ? limb.end == shaped.end
                      : lowest_of(limb) < 0 || share_a_chain(self, shaped, lowest_of(limb));
    if (is_whole(shaped) && agrees) {
        return shaped;
    }
    if (limb.end >= 0) {
        limb.middle = limb.middle >= 0 ? limb.middle : joint_parent(rig, limb.end);
        limb.root = limb.root >= 0 ? limb.root : joint_parent(rig, limb.middle);
        return end_is_sure || (is_whole(limb) && is_in_proportion(self, limb)) ? limb
                                                                               : NO_LIMB_JOINTS;
    }
    if (limb.root >= 0 && limb.middle >= 0) {
        limb.end = joint_farthest_child(rig, limb.middle);
        limb.end = limb.end >= 0 && is_in_proportion(self, limb) ? limb.end : -1;
    }
    return limb;
}

/* The shape's limb, unless it has none or another limb has that chain. */
static limb_joints shaped_limb(const recognition *self, const limb_joints *named, int limb) {
    limb_joints shaped = self->shape.limbs[limb];
    bool is_free = self->shape.stance == STANCE_UPRIGHT;
    for (int other = 0; other < LIMB_COUNT && is_free; other++) {
        is_free = other == limb || !share_a_chain(self, shaped, lowest_of(named[other]));
    }
    return is_free ? shaped : NO_LIMB_JOINTS;
}

/* The shape only guesses which way a body faces, so any word on its sides counts for more. */
static void settle_sides(recognition *self, const limb_joints *named) {
    limb_joints *shaped = self->shape.limbs;
    int votes = 0;
    for (int i = 0; i < LIMB_COUNT && self->shape.stance == STANCE_UPRIGHT; i++) {
        body_side side = bone_name_read(ikb_rig_joint(self->rig, shaped[i].middle)->link).side;
        votes += side == SIDE_NONE ? 0 : (int)side == i % 2 ? 1 : -1;
        votes += LIMB_COUNT * (share_a_chain(self, shaped[i], lowest_of(named[i])) -
                               share_a_chain(self, shaped[i], lowest_of(named[i ^ 1])));
    }
    for (int i = 0; i < LIMB_COUNT && votes < -1; i += 2) {
        limb_joints left = shaped[i + 1];
        shaped[i + 1] = shaped[i];
        shaped[i] = left;
    }
}

static limb_joints common_joints(limb_joints one, limb_joints other) {
    return (limb_joints){one.root == other.root ? one.root : -1,
                         one.middle == other.middle ? one.middle : -1,
                         one.end == other.end ? one.end : -1};
}

static void find_limbs(recognition *self) {
    limb_joints named[LIMB_COUNT];
    for (int i = 0; i < LIMB_COUNT; i++) {
        named[i] = limb_by_names(self->rig, i, limb_so_far(self, i));
    }
    settle_sides(self, named);
    for (int i = 0; i < LIMB_COUNT; i++) {
        limb_joints known = limb_so_far(self, i);
        limb_joints shaped = shaped_limb(self, named, i);
        limb_joints found = !is_whole(named[i])
                                ? complete_limb(self, named[i], shaped, known.end >= 0)
                            : lowest_of(known) < 0 ? correct_names(self, i, named[i], shaped)
                                                   : named[i];
        /* A limb needs a trunk to hang from. */
        if (joint_parent(self->rig, found.root) >= 0) {
            offer_limb(self, i, common_joints(found, named[i]), ROUTE_NAME);
            offer_limb(self, i, found, lowest_of(known) < 0 ? ROUTE_SHAPE : ROUTE_TREE);
        }
    }
}

/* A limb in which the user names a bone is the user's. */
static void read_vrm(const recognition *self, const asset *skeleton) {
    bool is_taken[ROLE_COUNT] = {false};
    for (int i = 0; i < LIMB_COUNT; i++) {
        bool is_given = lowest_of(limb_so_far(self, i)) >= 0;
        int first = i < LIMB_LEG ? ROLE_CLAVICLE + i % 2 : limb_first_role(i);
        for (int role = first; role <= first + 6; role += 2) {
            is_taken[role] = is_given;
        }
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        offer(self, role, is_taken[role] ? -1 : asset_find_body_part(skeleton, vrm_names[role]),
              ROUTE_VRM);
    }
    offer(self, ROLE_CHEST, asset_find_body_part(skeleton, "chest"), ROUTE_VRM);
}

static int find_named(const ikb_rig *rig, bone_part part, int ancestor, int descendant) {
    for (int joint = ancestor + 1; joint < ikb_rig_joint_count(rig); joint++) {
        if (joint_is_named(rig, joint, part, SIDE_NONE) && joint_hangs_from(rig, joint, ancestor) &&
            (descendant < 0 || joint_hangs_from(rig, descendant, joint))) {
            return joint;
        }
    }
    return -1;
}

/* Where two parts meet; -1 unless there are both. */
static int junction(const recognition *self, int one, int other) {
    return one < 0 || other < 0 ? -1 : joints_meeting_point(self->rig, one, other);
}

static int either_side(const recognition *self, int left_role) {
    return self->roles[left_role + (self->roles[left_role] < 0)];
}

static void find_chest(const recognition *self) {
    const int *roles = self->roles;
    int arm = either_side(self, ROLE_UPPER_ARM);
    offer(self, ROLE_CHEST, junction(self, roles[ROLE_UPPER_ARM], roles[ROLE_UPPER_ARM + 1]),
          ROUTE_TREE);
    offer(self, ROLE_HEAD, find_named(self->rig, PART_HEAD, roles[ROLE_CHEST], -1), ROUTE_NAME);
    offer(self, ROLE_CHEST, junction(self, arm, roles[ROLE_HEAD]), ROUTE_TREE);
    /* Else it carries the one collar bone, or the neck, and is above any legs. */
    int above = joint_parent(self->rig, arm >= 0 ? arm : roles[ROLE_HEAD]);
    int higher = joint_parent(self->rig, above);
    int leg = either_side(self, ROLE_THIGH);
    offer(self, ROLE_CHEST,
          higher >= 0 && (leg < 0 || !joint_hangs_from(self->rig, leg, above)) ? higher : above,
          ROUTE_TREE);
}

static void find_hips(const recognition *self) {
    const int *roles = self->roles;
    int legs = junction(self, roles[ROLE_THIGH], roles[ROLE_THIGH + 1]);
    legs = legs >= 0 ? legs : joint_parent(self->rig, either_side(self, ROLE_THIGH));
    offer(self, ROLE_HIPS, roles[ROLE_CHEST] < 0 ? legs : junction(self, legs, roles[ROLE_CHEST]),
          ROUTE_TREE);
    if (legs < 0 && roles[ROLE_CHEST] >= 0) {
        offer(self, ROLE_HIPS, find_named(self->rig, PART_PELVIS, -1, roles[ROLE_CHEST]),
              ROUTE_NAME);
        offer(self, ROLE_HIPS, joint_towards(self->rig, -1, roles[ROLE_CHEST]), ROUTE_TREE);
    }
}

static int shaped_head(const recognition *self) {
    const int *roles = self->roles;
    int fork = junction(self, roles[ROLE_UPPER_ARM], roles[ROLE_UPPER_ARM + 1]);
    if (fork < 0 || roles[ROLE_HIPS] < 0) {
        return -1;
    }
    vec3 waist = place_of(self, roles[ROLE_HIPS]);
    if (junction(self, roles[ROLE_THIGH], roles[ROLE_THIGH + 1]) >= 0) {
        waist =
            vec3_mix(place_of(self, roles[ROLE_THIGH]), place_of(self, roles[ROLE_THIGH + 1]), 0.5);
    }
    return shape_find_head(self->rig, self->links, fork, roles + ROLE_UPPER_ARM, waist);
}

static void find_trunk(const recognition *self) {
    const int *roles = self->roles;
    find_chest(self);
    find_hips(self);
    offer(self, ROLE_HEAD, shaped_head(self), ROUTE_SHAPE);
    int hips = roles[ROLE_HIPS];
    int chest = roles[ROLE_CHEST];
    offer(self, ROLE_SPINE, chest < 0 ? -1 : joint_towards(self->rig, hips, chest), ROUTE_TREE);
    offer(self, ROLE_NECK, joint_towards(self->rig, chest, roles[ROLE_HEAD]), ROUTE_TREE);
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        int foot = roles[ROLE_FOOT + side];
        offer(self, ROLE_CLAVICLE + side, joint_parent(self->rig, roles[ROLE_UPPER_ARM + side]),
              ROUTE_TREE);
        offer(self, ROLE_TOE + side, foot < 0 ? -1 : joint_farthest_child(self->rig, foot),
              ROUTE_TREE);
    }
}

static ikb_status require_below(const recognition *self, int lower, int upper, ikb_error *error) {
    const ikb_rig *rig = self->rig;
    const int *roles = self->roles;
    /* A simple figure has one bone for its whole trunk. */
    int from = lower == ROLE_CHEST ? roles[lower] : joint_parent(rig, roles[lower]);
    if (roles[lower] < 0 || (roles[upper] >= 0 && joint_hangs_from(rig, from, roles[upper]))) {
        return IKB_OK;
    }
    const char *name = ikb_rig_joint(rig, roles[lower])->link;
    if (roles[upper] < 0) {
        return FAIL(error, IKB_BAD_INPUT, "no bone above the %s bone '%s' was found for %s",
                    role_names[lower], name, role_names[upper]);
    }
    return FAIL(error, IKB_BAD_INPUT, "the %s bone '%s' is not below the %s bone '%s'%s",
                role_names[lower], name, role_names[upper], ikb_rig_joint(rig, roles[upper])->link,
                self->routes[lower] == ROUTE_VRM ? ", in the file's VRM bone map" : "");
}

static ikb_status check_order(const recognition *self, ikb_error *error) {
    for (int i = 0; i < LIMB_COUNT; i++) {
        int root = limb_first_role(i);
        TRY(require_below(self, root + 4, root + 2, error));
        TRY(require_below(self, root + 2, root, error));
        TRY(require_below(self, root, i < LIMB_LEG ? ROLE_CHEST : ROLE_HIPS, error));
    }
    TRY(require_below(self, ROLE_CHEST, ROLE_HIPS, error));
    return require_below(self, ROLE_HEAD, ROLE_CHEST, error);
}

/* Many creatures have a bone named "head". A body also has a limb, or hips that are so named. */
static ikb_status check_evidence(const recognition *self, ikb_error *error) {
    bool is_stated = false;
    bool has_limb = false;
    for (int role = 0; role < ROLE_COUNT; role++) {
        is_stated |= self->routes[role] == ROUTE_GIVEN || self->routes[role] == ROUTE_VRM;
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        has_limb |= limb_so_far(self, i).middle >= 0;
    }
    bool is_bust =
        self->roles[ROLE_HEAD] >= 0 && (is_stated || self->routes[ROLE_HIPS] == ROUTE_NAME);
    const char *fault =
        self->shape.stance == STANCE_ON_ALL_FOURS && !is_stated ? "it stands on four legs"
        : !has_limb && !is_bust ? "neither its names nor its shape show arms and legs"
                                : NULL;
    return fault ? FAIL(error, IKB_BAD_INPUT,
                        "the skeleton is not recognised as a humanoid: %s. If it is one, name its "
                        "bones in a scenario, under character: {bones: {left_hand: NAME, ...}}",
                        fault)
                 : IKB_OK;
}

static ikb_status recognise(recognition *self, const asset *skeleton, ikb_error *error) {
    for (int role = 0; role < ROLE_COUNT; role++) {
        self->routes[role] = self->roles[role] >= 0 ? ROUTE_GIVEN : ROUTE_NONE;
    }
    read_vrm(self, skeleton);
    TRY(shape_find(&self->shape, self->links, skeleton, error));
    find_limbs(self);
    find_trunk(self);
    TRY(check_evidence(self, error));
    return check_order(self, error);
}

ikb_status roles_recognise(int roles[ROLE_COUNT], role_route routes[ROLE_COUNT],
                           const asset *skeleton, ikb_error *error) {
    recognition self = {skeleton->rig, roles, routes};
    self.links = TRY_NEW(NULL, ikb_transform, ikb_rig_joint_count(self.rig));
    ikb_status status = self.links ? recognise(&self, skeleton, error) : FAIL_MEMORY(error);
    free(self.links);
    return status;
}
