#include "scenarios/characters/pose_editor.h"

static frame world_frame(const pose_editor *self, int joint) {
    return pose_link_frame(self->rig, self->pose, joint, -1);
}

frame editor_link(const pose_editor *self, int joint) {
    return stage_from_world(&self->stage, world_frame(self, joint));
}

void editor_orient(const pose_editor *self, int joint, quat rotation) {
    quat parent = editor_link(self, joint_parent(self->rig, joint)).rotation;
    frame wanted = pose_local_frame(self->rig, self->pose, joint);
    wanted.rotation = quat_mul(quat_inverse(parent), rotation);
    pose_fit_joint(self->pose, self->rig, joint, wanted);
}

void editor_turn_from_rest(const pose_editor *self, int joint, quat turn) {
    editor_orient(self, joint, quat_mul(turn, self->body->rest[joint].rotation));
}

quat editor_turn_of(const pose_editor *self, int joint) {
    return quat_mul(editor_link(self, joint).rotation,
                    quat_inverse(self->body->rest[joint].rotation));
}

void editor_move(const pose_editor *self, frame motion) {
    editor_move_root(self, self->body->root, motion);
}

void editor_move_root(const pose_editor *self, int root, frame motion) {
    if (root >= 0) {
        frame wanted = stage_to_world(&self->stage, frame_mul(motion, editor_link(self, root)));
        frame parent = world_frame(self, joint_parent(self->rig, root));
        pose_fit_joint(self->pose, self->rig, root, frame_mul(frame_inverse(parent), wanted));
    }
}

/* Every joint takes the same step, which in its own frame does not depend on the others. */
void editor_bend(const pose_editor *self, int first, int last, quat turn) {
    int count = 0;
    for (int joint = last; joint > first; joint = joint_parent(self->rig, joint)) {
        count += ikb_rig_joint(self->rig, joint)->kind != IKB_FIXED;
    }
    quat whole = quat_mul(quat_inverse(editor_turn_of(self, first)), turn);
    quat step = quat_slerp(QUAT_IDENTITY, whole, 1 / fmax(count, 1));
    for (int joint = last; joint > first; joint = joint_parent(self->rig, joint)) {
        quat rest = self->body->rest[joint].rotation;
        frame value = {{0, 0, 0}, quat_mul(quat_inverse(rest), quat_mul(step, rest))};
        frame at_rest = pose_local_frame(self->rig, self->body->rest_pose, joint);
        pose_fit_joint(self->pose, self->rig, joint, frame_mul(at_rest, value));
    }
}

frame editor_sole(const pose_editor *self, int side) {
    const humanoid *body = self->body;
    if (!limb_exists(&body->limbs[LIMB_LEG + side])) {
        int hips = body->roles[ROLE_HIPS];
        double drop = body->rest[hips].position.y - body->between_hips.y +
                      body->limbs[LIMB_LEG + side].length + body->feet[side].ankle_height;
        return frame_shift(vec3_sub(editor_link(self, hips).position, (vec3){0, drop, 0}));
    }
    return frame_mul(editor_link(self, self->body->roles[ROLE_FOOT + side]),
                     self->body->feet[side].sole);
}

frame editor_standing_place(const pose_editor *self) {
    int hips = self->body->roles[ROLE_HIPS];
    vec3 at = editor_link(self, hips).position;
    double heading = quat_twist(editor_turn_of(self, hips), STAGE_UP);
    return (frame){{at.x, 0, at.z}, quat_about(STAGE_UP, heading)};
}

typedef struct limb_state {
    frame root, middle;
    vec3 upper, lower, axis;
} limb_state;

static limb_state read_limb(const pose_editor *self, const body_limb *limb) {
    limb_state now = {editor_link(self, limb->root), editor_link(self, limb->middle)};
    now.upper = vec3_sub(now.middle.position, now.root.position);
    now.lower = vec3_sub(editor_link(self, limb->end).position, now.middle.position);
    now.axis = quat_rotate(now.middle.rotation, limb->bend_axis);
    return now;
}

/* Turning the lower bone l by t about the axis a puts the end at distance d from the root, where
 *   (d^2 - u.u - l.l) / 2 - (u.a)(l.a) = u'.l' cos t - a.(u x l) sin t,
 * with u the upper bone and ' the part across a. The right side is |u'| |l'| cos(flexion + t). */
static double flexion_needed(const limb_state *now, double distance) {
    vec3 upper = now->upper;
    vec3 lower = now->lower;
    double left = (distance * distance - vec3_dot(upper, upper) - vec3_dot(lower, lower)) / 2 -
                  vec3_dot(upper, now->axis) * vec3_dot(lower, now->axis);
    double size =
        vec3_length(vec3_across(upper, now->axis)) * vec3_length(vec3_across(lower, now->axis));
    double flexion = vec3_angle_about(upper, lower, now->axis);
    return size > 0 ? acos(clamp_between(left / size, -1, 1)) - flexion : 0;
}

/* Flexes the limb to the goal's distance, and leaves in `now` what it has become. */
static vec3 flex_for(limb_state *now, const pose_editor *self, const body_limb *limb, vec3 goal) {
    vec3 line = vec3_sub(goal, now->root.position);
    quat flex = quat_about(now->axis, flexion_needed(now, vec3_length(line)));
    editor_orient(self, limb->middle, quat_mul(flex, now->middle.rotation));
    now->lower = quat_rotate(flex, now->lower);
    return vec3_length(line) > 0 ? vec3_unit(line) : vec3_unit(now->upper);
}

void editor_reach(const pose_editor *self, const body_limb *limb, vec3 goal, vec3 direction) {
    limb_state now = read_limb(self, limb);
    vec3 line = flex_for(&now, self, limb, goal);
    quat turn = quat_aligning(vec3_unit(vec3_add(now.upper, now.lower)), now.axis, line,
                              vec3_cross(direction, line));
    editor_orient(self, limb->root, quat_mul(turn, now.root.rotation));
}

void editor_place(const pose_editor *self, const body_limb *limb, frame end) {
    if (!limb_exists(limb)) {
        return;
    }
    limb_state now = read_limb(self, limb);
    vec3 line = flex_for(&now, self, limb, end.position);
    quat turn = quat_between(vec3_unit(vec3_add(now.upper, now.lower)), line);
    editor_orient(self, limb->root, quat_mul(turn, now.root.rotation));
    editor_orient(self, limb->end, end.rotation);
}
