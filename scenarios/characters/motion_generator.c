#include "scenarios/characters/motion_generator.h"

static random_stream named_stream(const motion_generator *self, const char *name) {
    uint64_t key = self->seed;
    for (; *name; name++) {
        key = key * 131 + (unsigned char)*name;
    }
    return random_start(key, self->clip);
}

double generator_trait(const motion_generator *self, const char *name, double lower, double upper) {
    random_stream stream = named_stream(self, name);
    return random_between(&stream, lower, upper);
}

double generator_wander(const motion_generator *self, const char *name, double hertz, double lower,
                        double upper) {
    random_stream stream = named_stream(self, name);
    double slow = random_between(&stream, 0.6, 1) * hertz * self->time;
    double fast = random_between(&stream, 1.3, 1.9) * hertz * self->time;
    double signal = 0.7 * sin(2 * PI * (slow + random_between(&stream, 0, 1)));
    signal += 0.3 * sin(2 * PI * (fast + random_between(&stream, 0, 1)));
    return mix(lower, upper, (1 + signal) / 2);
}

double generator_hip_height(const motion_generator *self, double extension) {
    const humanoid *body = self->editor.body;
    double leg = fmin(body->limbs[LIMB_LEG].length, body->limbs[LIMB_LEG + 1].length);
    return body->feet[0].ankle_height + extension * leg;
}

void generator_set_pelvis(const motion_generator *self, vec3 between_hips, quat turn) {
    const humanoid *body = self->editor.body;
    vec3 at_rest = body->between_hips;
    memcpy(self->editor.pose, body->rest_pose,
           (size_t)ikb_rig_pose_size(self->editor.rig) * sizeof(double));
    editor_move(&self->editor, (frame){vec3_sub(between_hips, quat_rotate(turn, at_rest)), turn});
}

void generator_set_spine(const motion_generator *self, quat chest_turn, quat head_turn) {
    const int *roles = self->editor.body->roles;
    if (roles[ROLE_CHEST] >= 0) {
        editor_bend(&self->editor, roles[ROLE_HIPS], roles[ROLE_CHEST], chest_turn);
        editor_bend(&self->editor, roles[ROLE_CHEST], roles[ROLE_HEAD], head_turn);
    }
}

void generator_set_arm(const motion_generator *self, int side, arm_pose arm) {
    const pose_editor *figure = &self->editor;
    const body_limb *limb = &figure->body->limbs[LIMB_ARM + side];
    if (!limb_exists(limb)) {
        return;
    }
    const int *roles = figure->body->roles;
    quat chest = editor_turn_of(figure, roles[ROLE_CHEST]);
    quat swing = quat_turning(limb->outward * arm.yaw, -arm.raise, limb->outward * arm.spread);
    if (roles[ROLE_CLAVICLE + side] != roles[ROLE_CHEST]) {
        double shrug = limb->outward * 0.08 * (1 - quat_rotate(swing, STAGE_UP).y);
        editor_turn_from_rest(figure, roles[ROLE_CLAVICLE + side],
                              quat_mul(chest, quat_turning(-shrug, 0, shrug)));
    }
    swing = quat_mul(chest, swing);
    vec3 line = quat_rotate(swing, (vec3){0, -arm.extension * limb->length, 0});
    vec3 elbow = quat_rotate(swing, (vec3){limb->outward * sin(arm.swivel), 0, -cos(arm.swivel)});
    vec3 wrist = vec3_add(editor_link(figure, limb->root).position, line);
    editor_reach(figure, limb, wrist, elbow);

    frame forearm = editor_link(figure, limb->middle);
    vec3 along = vec3_unit(vec3_sub(wrist, forearm.position));
    vec3 across = vec3_cross(quat_rotate(forearm.rotation, limb->bend_axis), along);
    quat turn = quat_mul(quat_about(along, limb->outward * arm.wrist_twist),
                         quat_about(vec3_unit(across), limb->outward * arm.wrist_bend));
    editor_orient(figure, limb->end, quat_mul(turn, editor_link(figure, limb->end).rotation));
}

/* The knee follows the foot's own axis, which stays level however the foot rolls. */
void generator_set_leg(motion_generator *self, int side, frame sole, double toe_bend) {
    const pose_editor *figure = &self->editor;
    const body_limb *limb = &figure->body->limbs[LIMB_LEG + side];
    self->soles[side] = sole;
    if (!limb_exists(limb)) {
        return;
    }
    frame ankle = frame_mul(sole, frame_inverse(figure->body->feet[side].sole));
    vec3 across = quat_rotate(sole.rotation, STAGE_ACROSS);
    vec3 line = vec3_sub(ankle.position, editor_link(figure, limb->root).position);
    editor_reach(figure, limb, ankle.position, vec3_cross(line, across));
    editor_orient(figure, limb->end, ankle.rotation);
    int toe = figure->body->roles[ROLE_TOE + side];
    if (toe >= 0 && toe_bend != 0) {
        quat bent = quat_mul(quat_about(across, -toe_bend), editor_link(figure, toe).rotation);
        editor_orient(figure, toe, bent);
    }
}
