/* A rest pose that stands, as a T or an A, is taken as it is. But some exporters lay every bone
 * along one axis. There the clip's most upright moment is straightened into a T, so that the same
 * figure is measured alike whichever way it was saved. */
#include "scenarios/characters/standing.h"

#include <stdlib.h>

#include "base/memory.h"
#include "scenarios/characters/clip_player.h"
#include "scenarios/characters/pose_editor.h"

enum { MOMENTS = 100 };

static bool has_both(const humanoid *body, int left_role) {
    return body->roles[left_role] >= 0 && body->roles[left_role + 1] >= 0;
}

static vec3 place_or(const humanoid *body, const frame *links, int role, vec3 otherwise) {
    return body->roles[role] < 0 ? otherwise : links[body->roles[role]].position;
}

static vec3 between_or(const humanoid *body, const frame *links, int left_role, vec3 otherwise) {
    const int *sides = body->roles + left_role;
    return has_both(body, left_role)
               ? vec3_mix(links[sides[0]].position, links[sides[1]].position, 0.5)
               : otherwise;
}

static vec3 leftwards(const humanoid *body, const frame *links, int left_role, vec3 middle) {
    return vec3_sub(place_or(body, links, left_role, middle),
                    place_or(body, links, left_role + 1, middle));
}

static vec3 limb_line(const body_limb *limb, const frame *links) {
    return limb_exists(limb) ? vec3_sub(links[limb->end].position, links[limb->root].position)
                             : (vec3){0, 0, 0};
}

landmarks landmarks_find(const humanoid *body, const frame *links) {
    landmarks found;
    found.hips = between_or(body, links, ROLE_THIGH, links[body->roles[ROLE_HIPS]].position);
    found.shoulders =
        between_or(body, links, ROLE_UPPER_ARM, place_or(body, links, ROLE_CHEST, found.hips));
    found.head = place_or(body, links, ROLE_HEAD, found.shoulders);
    vec3 only_leg = limb_line(humanoid_any_limb(body, LIMB_LEG), links);
    found.ankles = between_or(body, links, ROLE_FOOT, vec3_add(found.hips, only_leg));
    bool by_arms = !has_both(body, ROLE_THIGH) &&
                   (body->roles[ROLE_UPPER_ARM] >= 0 || body->roles[ROLE_UPPER_ARM + 1] >= 0);
    found.left = by_arms ? leftwards(body, links, ROLE_UPPER_ARM, found.shoulders)
                         : leftwards(body, links, ROLE_THIGH, found.hips);
    return found;
}

double standing_limb_length(const humanoid *body, const body_limb *limb) {
    if (!limb_exists(limb)) {
        return 0;
    }
    vec3 middle = body->rest[limb->middle].position;
    return vec3_distance(body->rest[limb->root].position, middle) +
           vec3_distance(middle, body->rest[limb->end].position);
}

/* Arms alone show no way up. */
vec3 standing_up(const humanoid *body) {
    landmarks at = landmarks_find(body, body->rest);
    vec3 line = vec3_sub(at.head, at.ankles);
    bool is_shown = vec3_length(line) > 0.1 * vec3_length(at.left);
    return is_shown ? snap_to_axis(vec3_unit(line)) : STAGE_UP;
}

/* The toes have the last word, since a mirrored skeleton has its left on the other side. */
vec3 standing_forward(const humanoid *body, vec3 up) {
    landmarks at = landmarks_find(body, body->rest);
    vec3 ahead = vec3_unit(vec3_cross(at.left, up));
    bool has_sides = has_both(body, ROLE_THIGH) || vec3_length(ahead) > 0;
    vec3 forward =
        vec3_unit(vec3_across(has_sides ? snap_to_axis(ahead) : customary_forward(up), up));
    vec3 toes = vec3_sub(between_or(body, body->rest, ROLE_TOE, at.ankles), at.ankles);
    return vec3_scale(forward, vec3_dot(vec3_unit(toes), forward) < -0.3 ? -1 : 1);
}

static void place_rest(humanoid *body, const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int above = joint_parent(rig, i);
        body->rest[i] = frame_mul(above < 0 ? FRAME_IDENTITY : body->rest[above],
                                  pose_local_frame(rig, body->rest_pose, i));
    }
}

/* Up to 1. Without legs, or without a trunk, there is nothing to be out of line. */
static double straightness(const humanoid *body) {
    landmarks at = landmarks_find(body, body->rest);
    double leg = standing_limb_length(body, humanoid_any_limb(body, LIMB_LEG));
    if (leg == 0) {
        return 1;
    }
    vec3 legs = vec3_sub(at.hips, at.ankles);
    vec3 trunk = body->roles[ROLE_CHEST] < 0 ? legs : vec3_sub(at.head, at.hips);
    return vec3_dot(vec3_unit(trunk), legs) / leg;
}

/* No figure is modelled with an arm straight up or one shoulder over the other. Without legs to
 * show that it stands, its arms must also mirror each other. */
static bool arms_are_astray(const humanoid *body) {
    vec3 up = standing_up(body);
    vec3 left = vec3_unit(limb_line(&body->limbs[LIMB_ARM + SIDE_LEFT], body->rest));
    vec3 right = vec3_unit(limb_line(&body->limbs[LIMB_ARM + SIDE_RIGHT], body->rest));
    if (fmax(vec3_dot(left, up), vec3_dot(right, up)) > 0.95) {
        return true;
    }
    if (vec3_length(left) == 0 || vec3_length(right) == 0) {
        return false;
    }
    vec3 across = vec3_unit(leftwards(body, body->rest, ROLE_UPPER_ARM, up));
    vec3 mirrored = vec3_sub(right, vec3_scale(across, 2 * vec3_dot(right, across)));
    return fabs(vec3_dot(across, up)) > 0.5 ||
           (!limb_exists(humanoid_any_limb(body, LIMB_LEG)) && vec3_dot(left, mirrored) < 0.9);
}

/* The axis about which the limb is bent now, in its middle's frame, times the sine of the bend. */
static vec3 present_bend(const humanoid *body, const body_limb *limb) {
    if (!limb_exists(limb)) {
        return (vec3){0, 0, 0};
    }
    frame to_middle = frame_inverse(body->rest[limb->middle]);
    return vec3_cross(vec3_unit(frame_apply(to_middle, body->rest[limb->end].position)),
                      vec3_unit(frame_apply(to_middle, body->rest[limb->root].position)));
}

/* Leaves the most upright moment in the rest pose, and each limb's mean bend in `bends`. */
static void take_upright_moment(vec3 *bends, humanoid *body, const clip_player *player) {
    double best = 0;
    double straightest = -HUGE_VAL;
    for (int i = 0; i < MOMENTS; i++) {
        double seconds = player->from->clips[player->clip_index].duration * i / MOMENTS;
        player_sample(body->rest_pose, player, seconds);
        place_rest(body, player->rig);
        best = straightness(body) > straightest ? seconds : best;
        straightest = fmax(straightest, straightness(body));
        for (int k = 0; k < LIMB_COUNT; k++) {
            vec3 bend = vec3_scale(present_bend(body, &body->limbs[k]), 1.0 / MOMENTS);
            bends[k] = i == 0 ? bend : vec3_add(bends[k], bend);
        }
    }
    player_sample(body->rest_pose, player, best);
    place_rest(body, player->rig);
}

static void turn_link(humanoid *body, const ikb_rig *rig, int joint, quat turn) {
    pose_editor figure = {rig, NULL, {FRAME_IDENTITY, 1}, body->rest_pose};
    editor_orient(&figure, joint, quat_mul(turn, body->rest[joint].rotation));
    place_rest(body, rig);
}

static void straighten_limb(humanoid *body, const ikb_rig *rig, const body_limb *limb, vec3 bend,
                            vec3 line, vec3 flexes_towards) {
    const frame *rest = body->rest;
    vec3 upper = vec3_unit(vec3_sub(rest[limb->middle].position, rest[limb->root].position));
    vec3 lower = vec3_unit(vec3_sub(rest[limb->end].position, rest[limb->middle].position));
    turn_link(body, rig, limb->middle, quat_between(lower, upper));
    vec3 axis = quat_rotate(rest[limb->middle].rotation, bend);
    turn_link(body, rig, limb->root,
              vec3_length(bend) > sin(5 * DEGREE)
                  ? quat_aligning(upper, axis, line, vec3_cross(line, flexes_towards))
                  : quat_between(upper, line));
}

static void straighten(humanoid *body, const ikb_rig *rig, const vec3 *bends) {
    landmarks at = landmarks_find(body, body->rest);
    vec3 up = standing_up(body);
    vec3 forward = standing_forward(body, up);
    vec3 left = vec3_cross(up, forward);
    left = vec3_scale(left, copysign(1, vec3_dot(left, at.left)));
    vec3 trunk = body->roles[ROLE_CHEST] < 0 ? up : vec3_unit(vec3_sub(at.head, at.hips));
    if (body->root >= 0) {
        vec3_write(body->rest_pose + ikb_rig_pose_offset(rig, body->root), (vec3){0, 0, 0});
    }
    turn_link(body, rig, body->roles[ROLE_HIPS], quat_aligning(trunk, at.left, up, left));
    if (has_both(body, ROLE_UPPER_ARM)) {
        vec3 shoulders = leftwards(body, body->rest, ROLE_UPPER_ARM, at.shoulders);
        turn_link(body, rig, body->roles[ROLE_CHEST],
                  quat_about(up, vec3_angle_about(shoulders, left, up)));
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        bool is_arm = i < LIMB_LEG;
        vec3 line = is_arm ? vec3_scale(left, i % 2 == SIDE_LEFT ? 1 : -1) : vec3_scale(up, -1);
        if (limb_exists(&body->limbs[i])) {
            straighten_limb(body, rig, &body->limbs[i], bends[i], line,
                            vec3_scale(forward, is_arm ? 1 : -1));
        }
    }
}

ikb_status standing_find(humanoid *body, const ikb_rig *rig, const asset *clips, ikb_error *error) {
    body->rest = TRY_NEW(NULL, frame, ikb_rig_joint_count(rig));
    body->rest_pose = TRY_NEW(NULL, double, ikb_rig_pose_size(rig) + 1);
    if (!body->rest || !body->rest_pose) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(body->rest_pose, rig);
    place_rest(body, rig);
    body->stands_at_zero =
        straightness(body) > UPRIGHT && !(clips->clip_count > 0 && arms_are_astray(body));
    if (body->stands_at_zero) {
        return IKB_OK;
    }
    for (int i = 0; i < clips->clip_count; i++) {
        vec3 bends[LIMB_COUNT];
        take_upright_moment(bends, body, &(clip_player){clips, rig, i, body->roles[ROLE_HIPS]});
        if (straightness(body) > UPRIGHT) {
            straighten(body, rig, bends);
            return IKB_OK;
        }
    }
    return FAIL(error, IKB_BAD_INPUT,
                "the skeleton is not recognised as a humanoid: it does not stand upright on two "
                "legs, at rest or in a clip");
}
