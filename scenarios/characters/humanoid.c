/* Finds up, facing, height, bend axes and soles from a rest pose. */
#include "scenarios/characters/humanoid.h"

#include <stdlib.h>

#include "scenarios/characters/standing.h"
#include "solvers/core/error.h"

#define HEEL_LENGTH 0.05

/* An adult's, which stand in for parts that a skeleton lacks. A trunk is from the hips to the head.
 */
#define USUAL_ARM 0.56
#define USUAL_LEG 0.85
#define USUAL_TRUNK 0.68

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

/* How far the bones that hang from `top` stand out from it in a direction. */
static double extent_below(const humanoid *self, const ikb_rig *rig, int top, vec3 direction) {
    double extent = 0;
    for (int joint = top + 1; top >= 0 && joint < ikb_rig_joint_count(rig); joint++) {
        if (joint_hangs_from(rig, joint, top)) {
            vec3 offset = vec3_sub(self->rest[joint].position, self->rest[top].position);
            extent = fmax(extent, vec3_dot(offset, direction));
        }
    }
    return extent;
}

/* Gives the height from the ankles to the head, and where the ankles of a body without legs and
 * the hips between them would be. */
static double complete_figure(landmarks *at, const humanoid *self, vec3 up) {
    double leg = standing_limb_length(self, humanoid_any_limb(self, LIMB_LEG));
    double arm = standing_limb_length(self, humanoid_any_limb(self, LIMB_ARM));
    double trunk = vec3_dot(vec3_sub(at->head, at->hips), up);
    bool has_head = self->roles[ROLE_HEAD] >= 0;
    if (leg > 0) {
        return leg + (has_head ? trunk : leg * USUAL_TRUNK / USUAL_LEG);
    }
    double scale = arm > 0 ? arm / USUAL_ARM : trunk / USUAL_TRUNK;
    at->hips = vec3_sub(at->head, vec3_scale(up, scale * USUAL_TRUNK * (has_head ? 1 : 0.8)));
    at->ankles = vec3_sub(at->hips, vec3_scale(up, scale * USUAL_LEG));
    return scale * (USUAL_LEG + USUAL_TRUNK);
}

/* Skeletons rarely mark the soles or the crown. Where the floor through the origin, or a bone above
 * the head, is at a likely distance it is believed, and otherwise an adult's proportion is used. */
static ikb_status find_stage(humanoid *self, const ikb_rig *rig, double *ankle_height,
                             ikb_error *error) {
    landmarks at = landmarks_find(self, self->rest);
    vec3 up = standing_up(self);
    vec3 forward = standing_forward(self, up);
    double ankle_to_head = complete_figure(&at, self, up);
    if (!(ankle_to_head > 0) || vec3_length(forward) < 0.5) {
        return FAIL(error, IKB_BAD_INPUT,
                    "the rest pose has no height or no width, so it shows no up or forward");
    }
    double above_floor = vec3_dot(at.ankles, up) / ankle_to_head;
    double crown = extent_below(self, rig, self->roles[ROLE_HEAD], up) / ankle_to_head;
    above_floor = above_floor > 0.03 && above_floor < 0.09 ? above_floor : 0.052;
    crown = crown > 0.06 && crown < 0.2 ? crown : 0.12;
    double height = ankle_to_head * (1 + above_floor + crown);
    vec3 floor = vec3_sub(at.ankles, vec3_scale(up, above_floor * ankle_to_head));
    self->stage = (stage){{self->root >= 0 ? (vec3){0, 0, 0} : floor,
                           quat_aligning(STAGE_UP, STAGE_FORWARD, up, forward)},
                          height / FIGURE_HEIGHT};
    self->between_hips = stage_from_world(&self->stage, frame_shift(at.hips)).position;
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

    limb->length = standing_limb_length(self, limb);
    double across = self->rest[limb->root].position.x - self->between_hips.x;
    limb->outward = copysign(1, across);
    return IKB_OK;
}

/* From the ankle to the toe, once the leg is swung under the hip by `straighten`. */
static vec3 toe_offset(quat *straighten, const humanoid *self, int side) {
    side = limb_exists(&self->limbs[LIMB_LEG + side]) ? side : 1 - side;
    if (!limb_exists(&self->limbs[LIMB_LEG + side])) {
        *straighten = QUAT_IDENTITY;
        return STAGE_FORWARD;
    }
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
        int foot = self->limbs[LIMB_LEG + side].end;
        quat flat = foot < 0 ? QUAT_IDENTITY : quat_mul(flatten, self->rest[foot].rotation);
        double ball = clamp_between(vec3_length(toes[side]) * cos(slope), 0.1, 0.16);
        self->feet[side] = (body_foot){.sole = frame_inverse((frame){{0, ankle_height, 0}, flat}),
                                       .heel = {0, 0, -HEEL_LENGTH},
                                       .ball = {0, 0, ball},
                                       .ankle_height = ankle_height};
    }
}

static void imagine_limb(humanoid *self, int limb) {
    const body_limb *twin = &self->limbs[limb ^ 1];
    self->limbs[limb].length = limb_exists(twin) ? twin->length
                               : limb < LIMB_LEG ? USUAL_ARM
                                                 : USUAL_LEG;
    self->limbs[limb].outward = limb_exists(twin) ? -twin->outward : limb % 2 == SIDE_LEFT ? 1 : -1;
}

ikb_status humanoid_measure(humanoid *self, const ikb_rig *rig, const asset *clips,
                            ikb_error *error) {
    self->root = self->roles[ROLE_HIPS];
    while (self->root >= 0 && ikb_rig_joint(rig, self->root)->kind != IKB_FLOATING) {
        self->root = joint_parent(rig, self->root);
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        const int *roles = self->roles + limb_first_role(i);
        self->limbs[i] =
            roles[4] < 0 ? (body_limb){-1, -1, -1} : (body_limb){roles[0], roles[2], roles[4]};
    }
    free(self->rest);
    free(self->rest_pose);
    TRY(standing_find(self, rig, clips, error));
    double ankle_height = 0;
    TRY(find_stage(self, rig, &ankle_height, error));
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        self->rest[i] = stage_from_world(&self->stage, self->rest[i]);
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        vec3 flexes_towards = vec3_scale(STAGE_FORWARD, i < LIMB_LEG ? 1 : -1);
        body_limb *limb = &self->limbs[i];
        TRY(limb_exists(limb) ? measure_limb(limb, self, rig, flexes_towards, error) : IKB_OK);
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        if (!limb_exists(&self->limbs[i])) {
            imagine_limb(self, i);
        }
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
    ikb_status status = roles_recognise((*out)->roles, (*out)->routes, skeleton, error);
    status = status == IKB_OK ? humanoid_measure(*out, skeleton->rig, skeleton, error) : status;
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

bool humanoid_took_route(const humanoid *self, role_route route) {
    bool took = false;
    for (int role = 0; role < ROLE_COUNT; role++) {
        took |= self->routes[role] == route;
    }
    return took;
}

const body_limb *humanoid_limb_ending_at(const humanoid *self, int joint) {
    for (int i = 0; self && joint >= 0 && i < LIMB_COUNT; i++) {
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
