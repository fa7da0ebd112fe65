/* Finds up, facing, height, bend axes and soles from a rest pose, which may be a T, an A, or any
 * upright moment of a clip. */
#include "scenarios/characters/humanoid.h"

#include <stdlib.h>

#include "scenarios/characters/poses.h"
#include "solvers/core/error.h"

#define FIGURE_HEIGHT 1.8
#define HEEL_LENGTH 0.05
#define UPRIGHT 0.7

vec3 snap_to_axis(vec3 direction) {
    const vec3 axes[] = {STAGE_ACROSS, STAGE_UP, STAGE_FORWARD};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double along = vec3_dot(direction, axes[i]);
        if (fabs(along) > cos(25 * DEGREE)) {
            return vec3_scale(axes[i], copysign(1, along));
        }
    }
    return direction;
}

static vec3 rest_position(const humanoid *self, int role) {
    return self->rest[self->roles[role]].position;
}

static vec3 between_sides(const humanoid *self, int left_role) {
    return vec3_mix(rest_position(self, left_role), rest_position(self, left_role + 1), 0.5);
}

/* How far the bones that hang from `top` stand out from it in a direction. */
static double extent_below(const humanoid *self, const ikb_rig *rig, int top, vec3 direction) {
    double extent = 0;
    for (int joint = top + 1; joint < ikb_rig_joint_count(rig); joint++) {
        if (joint_hangs_from(rig, joint, top)) {
            vec3 offset = vec3_sub(self->rest[joint].position, self->rest[top].position);
            extent = fmax(extent, vec3_dot(offset, direction));
        }
    }
    return extent;
}

static double limb_length(const humanoid *self, const body_limb *limb) {
    vec3 middle = self->rest[limb->middle].position;
    return vec3_distance(self->rest[limb->root].position, middle) +
           vec3_distance(middle, self->rest[limb->end].position);
}

/* The toes have the last word, since a mirrored skeleton has its left on the other side. */
static vec3 find_forward(const humanoid *self, vec3 up) {
    vec3 left = vec3_sub(rest_position(self, ROLE_THIGH), rest_position(self, ROLE_THIGH + 1));
    vec3 forward = vec3_unit(vec3_across(snap_to_axis(vec3_unit(vec3_cross(left, up))), up));
    if (self->roles[ROLE_TOE] < 0 || self->roles[ROLE_TOE + 1] < 0) {
        return forward;
    }
    vec3 toes = vec3_sub(between_sides(self, ROLE_TOE), between_sides(self, ROLE_FOOT));
    return vec3_scale(forward, vec3_dot(vec3_unit(toes), forward) < -0.3 ? -1 : 1);
}

/* Skeletons rarely mark the soles or the crown. Where the floor through the origin, or a bone above
 * the head, is at a likely distance it is believed, and otherwise an adult's proportion is used. */
static ikb_status find_stage(humanoid *self, const ikb_rig *rig, double *ankle_height,
                             ikb_error *error) {
    vec3 ankles = between_sides(self, ROLE_FOOT);
    vec3 up = snap_to_axis(vec3_unit(vec3_sub(rest_position(self, ROLE_HEAD), ankles)));
    vec3 forward = find_forward(self, up);
    vec3 trunk = vec3_sub(rest_position(self, ROLE_HEAD), between_sides(self, ROLE_THIGH));
    double ankle_to_head = limb_length(self, &self->limbs[LIMB_LEG]) + vec3_dot(trunk, up);
    if (!(ankle_to_head > 0) || vec3_length(forward) < 0.5) {
        return FAIL(error, IKB_BAD_INPUT,
                    "the rest pose has no height or no width, so it shows no up or forward");
    }
    double above_floor = vec3_dot(ankles, up) / ankle_to_head;
    double crown = extent_below(self, rig, self->roles[ROLE_HEAD], up) / ankle_to_head;
    above_floor = above_floor > 0.03 && above_floor < 0.09 ? above_floor : 0.052;
    crown = crown > 0.06 && crown < 0.2 ? crown : 0.12;
    double height = ankle_to_head * (1 + above_floor + crown);
    vec3 floor = vec3_sub(ankles, vec3_scale(up, above_floor * ankle_to_head));
    self->stage = (stage){{self->root >= 0 ? (vec3){0, 0, 0} : floor,
                           quat_aligning(STAGE_UP, STAGE_FORWARD, up, forward)},
                          height / FIGURE_HEIGHT};
    *ankle_height = above_floor * ankle_to_head / self->stage.units_per_metre;
    return IKB_OK;
}

/* Elbows flex forward and knees back. A hinge, or a clear bend at rest, says about which axis. */
static ikb_status measure_limb(body_limb *limb, const humanoid *self, const ikb_rig *rig,
                               vec3 flexes_towards, ikb_error *error) {
    frame middle = self->rest[limb->middle];
    vec3 upper = vec3_unit(vec3_sub(middle.position, self->rest[limb->root].position));
    vec3 lower = vec3_unit(vec3_sub(self->rest[limb->end].position, middle.position));
    const ikb_joint *joint = ikb_rig_joint(rig, limb->middle);
    if (vec3_length(upper) == 0 || vec3_length(lower) == 0) {
        return FAIL(error, IKB_BAD_INPUT, "a bone next to '%s' has no length", joint->link);
    }
    vec3 usual = vec3_cross(upper, flexes_towards);
    usual = vec3_length(usual) > 0.1 ? vec3_unit(usual) : vec3_cross(upper, STAGE_UP);
    vec3 axis = vec3_cross(upper, lower);
    if (joint->kind == IKB_HINGE) {
        axis = quat_rotate(middle.rotation, vec3_read(joint->axis));
        double lopsided = joint->upper + joint->lower;
        axis = vec3_scale(axis,
                          isfinite(lopsided) && lopsided != 0 ? lopsided : vec3_dot(axis, usual));
    } else if (vec3_length(axis) < sin(15 * DEGREE) || vec3_dot(axis, usual) < 0) {
        axis = usual;
    }
    limb->bend_axis = quat_rotate(quat_inverse(middle.rotation), vec3_unit(axis));

    limb->length = limb_length(self, limb);
    double across = self->rest[limb->root].position.x - between_sides(self, ROLE_THIGH).x;
    limb->outward = copysign(1, across);
    return IKB_OK;
}

/* From the ankle to the toe, once the leg is swung under the hip by `straighten`. */
static vec3 toe_offset(quat *straighten, const humanoid *self, int side) {
    vec3 ankle = rest_position(self, ROLE_FOOT + side);
    *straighten =
        quat_between(vec3_unit(vec3_sub(rest_position(self, ROLE_THIGH + side), ankle)), STAGE_UP);
    if (self->roles[ROLE_TOE + side] < 0) {
        return STAGE_FORWARD;
    }
    return quat_rotate(*straighten, vec3_sub(rest_position(self, ROLE_TOE + side), ankle));
}

/* A rest pose taken in mid-stride has one heel raised, so the flatter foot speaks for both. */
static void measure_feet(humanoid *self, double ankle_height) {
    quat straighten[2];
    vec3 toes[] = {toe_offset(&straighten[0], self, 0), toe_offset(&straighten[1], self, 1)};
    double slopes[] = {atan2(-toes[0].y, toes[0].z), atan2(-toes[1].y, toes[1].z)};
    double slope = fmin(slopes[0], slopes[1]);
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        quat flatten = quat_mul(quat_about(STAGE_ACROSS, slope - slopes[side]), straighten[side]);
        quat flat = quat_mul(flatten, self->rest[self->roles[ROLE_FOOT + side]].rotation);
        double ball = clamp_between(vec3_length(toes[side]) * cos(slope), 0.1, 0.16);
        self->feet[side] = (body_foot){.sole = frame_inverse((frame){{0, ankle_height, 0}, flat}),
                                       .heel = {0, 0, -HEEL_LENGTH},
                                       .ball = {0, 0, ball},
                                       .ankle_height = ankle_height};
    }
}

/* Places the links in `rest_pose`, and gives how straight the figure then stands, up to 1. */
static double stand_at_rest(humanoid *self, const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int above = joint_parent(rig, i);
        self->rest[i] = frame_mul(above < 0 ? FRAME_IDENTITY : self->rest[above],
                                  pose_local_frame(rig, self->rest_pose, i));
    }
    vec3 hips = between_sides(self, ROLE_THIGH);
    vec3 trunk = vec3_unit(vec3_sub(rest_position(self, ROLE_HEAD), hips));
    return vec3_dot(trunk, vec3_sub(hips, between_sides(self, ROLE_FOOT))) /
           limb_length(self, &self->limbs[LIMB_LEG]);
}

/* Some exporters lay every bone along one axis. Their clip's most upright moment serves instead. */
static ikb_status find_rest(humanoid *self, const asset *skeleton, ikb_error *error) {
    enum { MOMENTS = 100 };
    const ikb_rig *rig = skeleton->rig;
    self->rest = calloc((size_t)ikb_rig_joint_count(rig), sizeof *self->rest);
    self->rest_pose = calloc((size_t)ikb_rig_pose_size(rig) + 1, sizeof *self->rest_pose);
    if (!self->rest || !self->rest_pose) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(self->rest_pose, rig);
    double straightest = stand_at_rest(self, rig);
    self->stands_at_zero = straightest > UPRIGHT;
    if (!self->stands_at_zero && skeleton->clip_count > 0) {
        double best = 0;
        for (int i = 0; i < MOMENTS; i++) {
            double seconds = skeleton->clips[0].duration * i / MOMENTS;
            asset_sample_pose(self->rest_pose, skeleton, 0, seconds);
            double straightness = stand_at_rest(self, rig);
            best = straightness > straightest ? seconds : best;
            straightest = fmax(straightest, straightness);
        }
        asset_sample_pose(self->rest_pose, skeleton, 0, best);
        straightest = stand_at_rest(self, rig);
    }
    return straightest > UPRIGHT ? IKB_OK
                                 : FAIL(error, IKB_BAD_INPUT,
                                        "the skeleton does not stand upright on two legs, at rest "
                                        "or in its first clip");
}

static ikb_status measure(humanoid *self, const asset *skeleton, ikb_error *error) {
    const ikb_rig *rig = skeleton->rig;
    TRY(roles_recognise(self->roles, rig, error));
    self->root = self->roles[ROLE_HIPS];
    while (self->root >= 0 && ikb_rig_joint(rig, self->root)->kind != IKB_FLOATING) {
        self->root = joint_parent(rig, self->root);
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        const int *roles = self->roles + side;
        self->limbs[LIMB_ARM + side] =
            (body_limb){roles[ROLE_UPPER_ARM], roles[ROLE_FOREARM], roles[ROLE_HAND]};
        self->limbs[LIMB_LEG + side] =
            (body_limb){roles[ROLE_THIGH], roles[ROLE_SHIN], roles[ROLE_FOOT]};
    }
    TRY(find_rest(self, skeleton, error));
    double ankle_height = 0;
    TRY(find_stage(self, rig, &ankle_height, error));
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        self->rest[i] = stage_from_world(&self->stage, self->rest[i]);
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        vec3 flexes_towards = vec3_scale(STAGE_FORWARD, i < LIMB_LEG ? 1 : -1);
        TRY(measure_limb(&self->limbs[i], self, rig, flexes_towards, error));
    }
    measure_feet(self, ankle_height);
    return IKB_OK;
}

ikb_status humanoid_create(humanoid **out, const asset *skeleton, const int roles[ROLE_COUNT],
                           ikb_error *error) {
    *out = calloc(1, sizeof **out);
    if (!*out) {
        return FAIL_MEMORY(error);
    }
    memcpy((*out)->roles, roles, sizeof(*out)->roles);
    ikb_status status = measure(*out, skeleton, error);
    if (status != IKB_OK) {
        humanoid_destroy(*out);
        *out = NULL;
    }
    return status;
}

void humanoid_destroy(humanoid *self) {
    if (self) {
        free(self->rest);
        free(self->rest_pose);
        free(self);
    }
}

const body_limb *humanoid_limb_ending_at(const humanoid *self, int joint) {
    for (int i = 0; self && i < LIMB_COUNT; i++) {
        if (self->limbs[i].end == joint) {
            return &self->limbs[i];
        }
    }
    return NULL;
}

/* A straight limb shows no direction of its own, so a little of its bend axis's is mixed in. */
vec3 limb_bend_direction(const body_limb *limb, vec3 root, frame middle, vec3 end) {
    vec3 line = vec3_sub(end, root);
    vec3 natural = vec3_cross(line, quat_rotate(middle.rotation, limb->bend_axis));
    vec3 offset = vec3_across(vec3_sub(middle.position, root), vec3_unit(line));
    return vec3_unit(vec3_add(offset, vec3_scale(natural, 0.02)));
}
