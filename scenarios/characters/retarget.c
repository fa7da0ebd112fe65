/* Each moment is carried over by itself, on the two stages, so units and axes never meet:
 *   1. The trunk turns from its rest as the source's does, over however many bones it has.
 *   2. Each bone of a limb points where the source's does, and bends in the same plane.
 *   3. The paths of the hips and the feet are scaled by the legs' lengths. One scale for all keeps
 * a planted foot planted. The legs are then bent to reach the feet.
 *   4. Toes, and fingers and such that have the same name in both, bend as the source's do. */
#include "scenarios/characters/retarget.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "scenarios/characters/pose_editor.h"

#define MOST_EXTENSION 0.995

typedef struct figure_pair {
    pose_editor from, to;
    double scale;
} figure_pair;

/* The source's side that lies where this one does. They differ if one skeleton is mirrored. */
static int source_side(const figure_pair *pair, int first_limb, int side) {
    bool agree =
        pair->from.body->limbs[first_limb].outward == pair->to.body->limbs[first_limb].outward;
    return agree ? side : 1 - side;
}

static double length_between(const pose_editor *figure, int top, int bottom) {
    double length = 0;
    for (; bottom > top; bottom = joint_parent(figure->rig, bottom)) {
        length += vec3_distance(figure->body->rest[bottom].position,
                                figure->body->rest[joint_parent(figure->rig, bottom)].position);
    }
    return length;
}

/* How a chain is turned from rest, on average, between two shares of its length. */
static quat turn_along(const pose_editor *figure, int top, int bottom, double from, double to) {
    double whole = length_between(figure, top, bottom);
    quat mean = editor_turn_of(figure, top);
    double covered = 0;
    for (int end = bottom; end > top && whole > 0; end = joint_parent(figure->rig, end)) {
        int bone = joint_parent(figure->rig, end);
        double overlap = fmin(to, length_between(figure, top, end) / whole) -
                         fmax(from, length_between(figure, top, bone) / whole);
        if (overlap > 0) {
            covered += overlap;
            mean = quat_slerp(mean, editor_turn_of(figure, bone), overlap / covered);
        }
    }
    return mean;
}

/* The joints below one role, down to and with another. */
static void copy_chain(const figure_pair *pair, int top_role, int bottom_role) {
    const int *from = pair->from.body->roles;
    const int *to = pair->to.body->roles;
    int top = to[top_role];
    int bottom = to[bottom_role];
    if (from[bottom_role] < 0 || bottom <= top) {
        return;
    }
    double whole = length_between(&pair->to, top, bottom);
    for (int joint = joint_towards(pair->to.rig, top, bottom); joint != bottom;) {
        int next = joint_towards(pair->to.rig, joint, bottom);
        double begin = length_between(&pair->to, top, joint);
        double end = length_between(&pair->to, top, next);
        if (end > begin) {
            editor_turn_from_rest(&pair->to, joint,
                                  turn_along(&pair->from, from[top_role], from[bottom_role],
                                             begin / whole, end / whole));
        }
        joint = next;
    }
    editor_turn_from_rest(&pair->to, bottom, editor_turn_of(&pair->from, from[bottom_role]));
}

static vec3 rest_direction(const humanoid *body, int top, int bottom) {
    return vec3_unit(vec3_sub(body->rest[bottom].position, body->rest[top].position));
}

static vec3 rest_bend_axis(const humanoid *body, const body_limb *limb) {
    return quat_rotate(body->rest[limb->middle].rotation, limb->bend_axis);
}

static vec3 link_place(const pose_editor *figure, int joint) {
    return editor_link(figure, joint).position;
}

/* A hinge cannot follow a bend out of its plane, so the whole limb turns to that of the source. */
static void follow_with_hinge(const figure_pair *pair, const body_limb *from, const body_limb *to) {
    vec3 root = link_place(&pair->from, from->root);
    frame middle = editor_link(&pair->from, from->middle);
    vec3 end = link_place(&pair->from, from->end);
    vec3 lower = vec3_scale(
        vec3_unit(vec3_sub(end, middle.position)),
        vec3_distance(link_place(&pair->to, to->middle), link_place(&pair->to, to->end)));
    editor_reach(&pair->to, to, vec3_add(link_place(&pair->to, to->middle), lower),
                 limb_bend_direction(from, root, middle, end));
}

static void copy_limb(const figure_pair *pair, int first_limb, int side) {
    const humanoid *source = pair->from.body;
    const humanoid *body = pair->to.body;
    const body_limb *from = &source->limbs[first_limb + source_side(pair, first_limb, side)];
    const body_limb *to = &body->limbs[first_limb + side];
    if (!limb_exists(from) || !limb_exists(to)) {
        return;
    }
    quat upper = quat_aligning(rest_direction(body, to->root, to->middle), rest_bend_axis(body, to),
                               rest_direction(source, from->root, from->middle),
                               rest_bend_axis(source, from));
    quat lower = quat_aligning(rest_direction(body, to->middle, to->end), rest_bend_axis(body, to),
                               rest_direction(source, from->middle, from->end),
                               rest_bend_axis(source, from));
    editor_turn_from_rest(&pair->to, to->root,
                          quat_mul(editor_turn_of(&pair->from, from->root), upper));
    editor_turn_from_rest(&pair->to, to->middle,
                          quat_mul(editor_turn_of(&pair->from, from->middle), lower));
    if (ikb_rig_joint(pair->to.rig, to->middle)->kind == IKB_HINGE) {
        follow_with_hinge(pair, from, to);
    }
    editor_turn_from_rest(&pair->to, to->end,
                          quat_mul(editor_turn_of(&pair->from, from->end), lower));
}

static void copy_clavicle(const figure_pair *pair, int side) {
    const int *from = pair->from.body->roles;
    const int *to = pair->to.body->roles;
    int source = from[ROLE_CLAVICLE + source_side(pair, LIMB_ARM, side)];
    if (source >= 0 && to[ROLE_CLAVICLE + side] > to[ROLE_CHEST]) {
        editor_turn_from_rest(&pair->to, to[ROLE_CLAVICLE + side],
                              editor_turn_of(&pair->from, source));
    }
}

static double hip_offset(const humanoid *body, int side) {
    return body->rest[body->limbs[LIMB_LEG + side].root].position.x - body->between_hips.x;
}

/* The end of the sole that bears the weight follows the scaled path of the source's, so a foot of
 * another length rolls over its own heel and ball. Wider hips have a wider stance. */
static frame carried_ankle(const figure_pair *pair, int side, int other) {
    const body_foot *from = &pair->from.body->feet[other];
    const body_foot *to = &pair->to.body->feet[side];
    frame sole = editor_sole(&pair->from, other);
    /* The two agree where the sole is level, so the change from one to the other is no jump. */
    bool is_on_ball = quat_rotate(sole.rotation, STAGE_FORWARD).y < 0;
    vec3 source_pivot = is_on_ball ? from->ball : from->heel;
    vec3 pivot = is_on_ball ? to->ball : to->heel;
    vec3 offset = vec3_sub(pivot, vec3_scale(source_pivot, pair->scale));
    offset.x += hip_offset(pair->to.body, side) - pair->scale * hip_offset(pair->from.body, other);
    /* A sole that is upside down has no heading, and bears no weight. */
    double upright = ease(quat_rotate(sole.rotation, STAGE_UP).y, -0.9, -0.3);
    quat heading = quat_about(STAGE_UP, quat_twist(sole.rotation, STAGE_UP));
    offset = vec3_mix(quat_rotate(sole.rotation, offset), quat_rotate(heading, offset), upright);
    vec3 at = vec3_add(vec3_scale(frame_apply(sole, source_pivot), pair->scale), offset);
    sole.position = vec3_sub(at, quat_rotate(sole.rotation, pivot));
    return frame_mul(sole, frame_inverse(to->sole));
}

static bool has_legs(const humanoid *body) {
    return limb_exists(&body->limbs[LIMB_LEG]) && limb_exists(&body->limbs[LIMB_LEG + 1]);
}

/* The hips go where the legs are as bent as the source's, and then down until both feet are in
 * reach. */
static void plant_feet(const figure_pair *pair) {
    const body_limb *legs = pair->to.body->limbs + LIMB_LEG;
    frame ankles[2];
    double reaches[2];
    vec3 shift = {0, 0, 0};
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        int other = source_side(pair, LIMB_LEG, side);
        const body_limb *source = &pair->from.body->limbs[LIMB_LEG + other];
        vec3 line =
            vec3_sub(link_place(&pair->from, source->root), link_place(&pair->from, source->end));
        ankles[side] = carried_ankle(pair, side, other);
        reaches[side] =
            legs[side].length * fmax(vec3_length(line) / source->length, MOST_EXTENSION);
        vec3 hip =
            vec3_add(ankles[side].position, vec3_scale(line, legs[side].length / source->length));
        shift.y += (hip.y - link_place(&pair->to, legs[side].root).y) / 2;
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        vec3 line = vec3_sub(link_place(&pair->to, legs[side].root), ankles[side].position);
        double aside = vec3_length(vec3_across(line, STAGE_UP));
        double room = sqrt(fmax(reaches[side] * reaches[side] - aside * aside, 0)) - line.y;
        /* A leg that is raised far to the side is better left short of its foot. */
        shift.y += fmin(room - shift.y, 0) * (1 - ease(aside / reaches[side], 0.7, 0.9));
    }
    editor_move(&pair->to, frame_shift(shift));
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        editor_place(&pair->to, &legs[side], ankles[side]);
    }
}

static vec3 between_hips(const pose_editor *figure) {
    int hips = figure->body->roles[ROLE_HIPS];
    return frame_apply(
        frame_mul(editor_link(figure, hips), frame_inverse(figure->body->rest[hips])),
        figure->body->between_hips);
}

static void copy_pose(const figure_pair *pair) {
    const humanoid *body = pair->to.body;
    memcpy(pair->to.pose, body->rest_pose,
           (size_t)ikb_rig_pose_size(pair->to.rig) * sizeof(double));
    editor_turn_from_rest(&pair->to, body->roles[ROLE_HIPS],
                          editor_turn_of(&pair->from, pair->from.body->roles[ROLE_HIPS]));
    editor_move(&pair->to, frame_shift(vec3_sub(vec3_scale(between_hips(&pair->from), pair->scale),
                                                between_hips(&pair->to))));
    copy_chain(pair, ROLE_HIPS, ROLE_CHEST);
    copy_chain(pair, ROLE_CHEST, ROLE_HEAD);
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        copy_clavicle(pair, side);
        copy_limb(pair, LIMB_ARM, side);
        copy_limb(pair, LIMB_LEG, side);
    }
    if (has_legs(pair->from.body) && has_legs(body)) {
        plant_feet(pair);
    }
}

/* Each turns against its parent as its partner does. */
static void copy_extremities(const figure_pair *pair, const int *partners) {
    for (int joint = 0; joint < ikb_rig_joint_count(pair->to.rig); joint++) {
        int partner = partners[joint];
        if (partner >= 0) {
            quat parent = editor_turn_of(&pair->from, joint_parent(pair->from.rig, partner));
            quat bend = quat_mul(editor_turn_of(&pair->from, partner), quat_inverse(parent));
            editor_orient(&pair->to, joint, quat_mul(bend, editor_link(&pair->to, joint).rotation));
        }
    }
}

/* It hangs from the hips, and is neither a role nor on the way to one. */
static bool is_extremity(const humanoid *body, const ikb_rig *rig, int joint) {
    bool is_free = joint_hangs_from(rig, joint, body->roles[ROLE_HIPS]);
    for (int role = 0; role < ROLE_COUNT; role++) {
        is_free &= !joint_hangs_from(rig, body->roles[role], joint);
    }
    return is_free;
}

static const char *name_without_namespace(const ikb_rig *rig, int joint) {
    const char *name = ikb_rig_joint(rig, joint)->link;
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

static int find_namesake(const retargeting *self, const char *name) {
    const ikb_rig *source = self->player->rig;
    for (int joint = 0; joint < ikb_rig_joint_count(source); joint++) {
        if (strcasecmp(name_without_namespace(source, joint), name) == 0 &&
            is_extremity(self->from, source, joint)) {
            return joint;
        }
    }
    return -1;
}

ikb_status retarget_pair_bones(retargeting *self, const ikb_rig *rig, ikb_error *error) {
    self->partners = TRY_NEW(NULL, int, ikb_rig_joint_count(rig));
    if (!self->partners) {
        return FAIL_MEMORY(error);
    }
    figure_pair pair = {{.body = self->from}, {.body = self->to}};
    bool is_mirrored = source_side(&pair, LIMB_ARM, SIDE_LEFT) != SIDE_LEFT;
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        self->partners[joint] = !is_mirrored && is_extremity(self->to, rig, joint)
                                    ? find_namesake(self, name_without_namespace(rig, joint))
                                    : -1;
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        if (self->to->roles[ROLE_TOE + side] >= 0) {
            self->partners[self->to->roles[ROLE_TOE + side]] =
                self->from->roles[ROLE_TOE + source_side(&pair, LIMB_LEG, side)];
        }
    }
    return IKB_OK;
}

bool retarget_sample(double *pose, const ikb_rig *rig, const retargeting *self, double seconds) {
    const ikb_rig *source = self->player->rig;
    figure_pair pair = {
        {source, self->from, self->from_stage, TRY_NEW(NULL, double, ikb_rig_pose_size(source))},
        {rig, self->to, self->to->stage},
        humanoid_any_limb(self->to, LIMB_LEG)->length /
            humanoid_any_limb(self->from, LIMB_LEG)->length};
    if (!pair.from.pose) {
        return false;
    }
    pair.to.pose = pose;
    player_sample(pair.from.pose, self->player, seconds);
    copy_pose(&pair);
    copy_extremities(&pair, self->partners);
    free(pair.from.pose);
    return true;
}
