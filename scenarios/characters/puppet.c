#include "scenarios/characters/puppet.h"

#include "solvers/kinematics/joint.h"

quat pose_rotation(const ikb_rig *rig, const double *pose, int joint) {
    const ikb_joint *about = ikb_rig_joint(rig, joint);
    int offset = ikb_rig_pose_offset(rig, joint);
    if (offset < 0 || about->kind == IKB_SLIDER) {
        return QUAT_IDENTITY;
    }
    if (about->kind == IKB_HINGE) {
        return quat_about(vec3_read(about->axis), pose[offset]);
    }
    return quat_read(pose + offset + joint_value_count(about) - 4);
}

void pose_blend(double *pose, const ikb_rig *rig, const double *other, double share) {
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        int count = joint_value_count(ikb_rig_joint(rig, joint));
        int at = ikb_rig_pose_offset(rig, joint);
        for (int plain = count < 4 ? count : count - 4; plain > 0; plain--, at++) {
            pose[at] = mix(pose[at], other[at], share);
        }
        if (count >= 4) {
            quat_write(pose + at, quat_slerp(quat_read(pose + at), quat_read(other + at), share));
        }
    }
}

/* A link's frame in its parent's, in the rig's units. */
static frame local_frame(const puppet *self, int joint) {
    const ikb_joint *about = ikb_rig_joint(self->rig, joint);
    int offset = ikb_rig_pose_offset(self->rig, joint);
    frame motion = {{0, 0, 0}, pose_rotation(self->rig, self->pose, joint)};
    if (about->kind == IKB_FLOATING) {
        motion.position = vec3_read(self->pose + offset);
    } else if (about->kind == IKB_SLIDER && offset >= 0) {
        motion.position = vec3_scale(vec3_read(about->axis), self->pose[offset]);
    }
    return frame_mul(frame_read(&about->origin), motion);
}

static frame world_frame(const puppet *self, int joint) {
    frame link = FRAME_IDENTITY;
    for (; joint >= 0; joint = ikb_rig_joint(self->rig, joint)->parent) {
        link = frame_mul(local_frame(self, joint), link);
    }
    return link;
}

/* Gives the joint the values that bring its link nearest to `wanted`. Both frames are the world's.
 */
static void fit_joint(const puppet *self, int joint, frame parent, frame wanted) {
    const ikb_joint *about = ikb_rig_joint(self->rig, joint);
    int offset = ikb_rig_pose_offset(self->rig, joint);
    if (offset < 0 || (about->stiffness >= 1 && about->kind != IKB_FLOATING)) {
        return;
    }
    frame motion = frame_mul(frame_inverse(frame_mul(parent, frame_read(&about->origin))), wanted);
    if (about->kind == IKB_FLOATING) {
        vec3_write(self->pose + offset, motion.position);
        quat_write(self->pose + offset + 3, quat_unit(motion.rotation));
    } else if (about->kind == IKB_BALL) {
        quat_write(self->pose + offset, quat_unit(motion.rotation));
    } else if (about->kind == IKB_HINGE) {
        self->pose[offset] = quat_twist(motion.rotation, vec3_read(about->axis));
    }
}

frame puppet_link(const puppet *self, int joint) {
    return stage_from_world(&self->stage, world_frame(self, joint));
}

void puppet_orient(const puppet *self, int joint, quat rotation) {
    frame parent = world_frame(self, ikb_rig_joint(self->rig, joint)->parent);
    frame wanted = frame_mul(parent, local_frame(self, joint));
    wanted.rotation = quat_mul(self->stage.world.rotation, rotation);
    fit_joint(self, joint, parent, wanted);
}

void puppet_imitate(const puppet *self, ikb_transform *links) {
    int hips = self->body ? self->body->roles[ROLE_HIPS] : 0;
    frame hips_wanted = stage_from_world(&self->stage, frame_read(&links[hips]));
    for (int joint = 0; joint < ikb_rig_joint_count(self->rig); joint++) {
        int above = ikb_rig_joint(self->rig, joint)->parent;
        frame parent = above < 0 ? FRAME_IDENTITY : frame_read(&links[above]);
        fit_joint(self, joint, parent, frame_read(&links[joint]));
        frame_write(&links[joint], frame_mul(parent, local_frame(self, joint)));
    }
    /* Game rigs slide the hips on a root that stays on the floor, which a ball joint cannot. */
    if (self->body) {
        vec3 shortfall = vec3_sub(hips_wanted.position, puppet_link(self, hips).position);
        puppet_move(self, frame_shift(shortfall));
    }
}

void puppet_turn_from_rest(const puppet *self, int joint, quat turn) {
    puppet_orient(self, joint, quat_mul(turn, self->body->rest[joint].rotation));
}

quat puppet_turn_of(const puppet *self, int joint) {
    return quat_mul(puppet_link(self, joint).rotation,
                    quat_inverse(self->body->rest[joint].rotation));
}

void puppet_move(const puppet *self, frame motion) {
    int root = self->body->root;
    if (root >= 0) {
        frame wanted = stage_to_world(&self->stage, frame_mul(motion, puppet_link(self, root)));
        fit_joint(self, root, world_frame(self, ikb_rig_joint(self->rig, root)->parent), wanted);
    }
}

/* Every joint takes the same step, which in its own frame does not depend on the others. */
void puppet_bend(const puppet *self, int first, int last, quat turn) {
    int count = 0;
    for (int joint = last; joint > first; joint = ikb_rig_joint(self->rig, joint)->parent) {
        count += ikb_rig_joint(self->rig, joint)->kind != IKB_FIXED;
    }
    quat whole = quat_mul(quat_inverse(puppet_turn_of(self, first)), turn);
    quat step = quat_slerp(QUAT_IDENTITY, whole, 1 / fmax(count, 1));
    for (int joint = last; joint > first; joint = ikb_rig_joint(self->rig, joint)->parent) {
        quat rest = self->body->rest[joint].rotation;
        frame value = {{0, 0, 0}, quat_mul(quat_inverse(rest), quat_mul(step, rest))};
        frame origin = frame_read(&ikb_rig_joint(self->rig, joint)->origin);
        fit_joint(self, joint, FRAME_IDENTITY, frame_mul(origin, value));
    }
}

frame puppet_sole(const puppet *self, int side) {
    return frame_mul(puppet_link(self, self->body->roles[ROLE_FOOT + side]),
                     self->body->feet[side].sole);
}

typedef struct limb_state {
    frame root, middle;
    vec3 upper, lower, axis;
} limb_state;

static limb_state read_limb(const puppet *self, const body_limb *limb) {
    limb_state now = {puppet_link(self, limb->root), puppet_link(self, limb->middle)};
    now.upper = vec3_sub(now.middle.position, now.root.position);
    now.lower = vec3_sub(puppet_link(self, limb->end).position, now.middle.position);
    now.axis = quat_rotate(now.middle.rotation, limb->bend_axis);
    return now;
}

/* A straight limb shows no direction of its own, so that of the bend axis is mixed in. */
vec3 puppet_bend_direction(const puppet *self, const body_limb *limb) {
    limb_state now = read_limb(self, limb);
    vec3 line = vec3_unit(vec3_add(now.upper, now.lower));
    vec3 natural = vec3_scale(vec3_cross(line, now.axis), 0.02 * limb->length);
    return vec3_unit(vec3_add(vec3_across(now.upper, line), natural));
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
static vec3 flex_for(limb_state *now, const puppet *self, const body_limb *limb, vec3 goal) {
    vec3 line = vec3_sub(goal, now->root.position);
    quat flex = quat_about(now->axis, flexion_needed(now, vec3_length(line)));
    puppet_orient(self, limb->middle, quat_mul(flex, now->middle.rotation));
    now->lower = quat_rotate(flex, now->lower);
    return vec3_length(line) > 0 ? vec3_unit(line) : vec3_unit(now->upper);
}

void puppet_reach(const puppet *self, const body_limb *limb, vec3 goal, vec3 direction) {
    limb_state now = read_limb(self, limb);
    vec3 line = flex_for(&now, self, limb, goal);
    quat turn = quat_aligning(vec3_unit(vec3_add(now.upper, now.lower)), now.axis, line,
                              vec3_cross(direction, line));
    puppet_orient(self, limb->root, quat_mul(turn, now.root.rotation));
}

void puppet_place(const puppet *self, const body_limb *limb, frame end) {
    limb_state now = read_limb(self, limb);
    vec3 line = flex_for(&now, self, limb, end.position);
    quat turn = quat_between(vec3_unit(vec3_add(now.upper, now.lower)), line);
    puppet_orient(self, limb->root, quat_mul(turn, now.root.rotation));
    puppet_orient(self, limb->end, end.rotation);
}
