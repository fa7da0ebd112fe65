/* The public Jacobian: of one link at one pose, in double precision. The solvers use jacobian.h. */
#include "solvers/core/joint.h"

typedef struct link_jacobian {
    double *rows;
    size_t width;
    vec3 tip;
} link_jacobian;

static const vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static void add_rows(link_jacobian *self, size_t first_row, int column, vec3 rates) {
    double *entry = self->rows + first_row * self->width + column;
    entry[0] += rates.x;
    entry[self->width] += rates.y;
    entry[2 * self->width] += rates.z;
}

static void add_slide(link_jacobian *self, int column, vec3 axis_world) {
    add_rows(self, 0, column, axis_world);
}

static void add_turn(link_jacobian *self, int column, frame link, vec3 axis_local) {
    vec3 axis_world = quat_rotate(link.rotation, axis_local);
    add_rows(self, 0, column, vec3_cross(axis_world, vec3_sub(self->tip, link.position)));
    add_rows(self, 3, column, axis_world);
}

static void add_joint(link_jacobian *self, const ikb_rig *rig, const ikb_transform *frames,
                      int index) {
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    frame link = frame_read(&frames[index]);
    bool mimics = joint->leader >= 0;
    int column = ikb_rig_freedom_offset(rig, mimics ? joint->leader : index);
    vec3 axis = vec3_scale(vec3_read(joint->axis), mimics ? joint->multiplier : 1);
    if (joint->kind == IKB_HINGE) {
        add_turn(self, column, link, axis);
    } else if (joint->kind == IKB_SLIDER) {
        add_slide(self, column, quat_rotate(link.rotation, axis));
    } else if (joint->kind == IKB_FLOATING) {
        quat parent = joint->parent < 0 ? QUAT_IDENTITY : quat_read(frames[joint->parent].rotation);
        quat rest = quat_mul(parent, quat_read(joint->origin.rotation));
        for (int k = 0; k < 3; k++) {
            add_slide(self, column + k, quat_rotate(rest, AXES[k]));
            add_turn(self, column + 3 + k, link, AXES[k]);
        }
    } else if (joint->kind == IKB_BALL) {
        for (int k = 0; k < 3; k++) {
            add_turn(self, column + k, link, AXES[k]);
        }
    }
}

void ikb_jacobian(double *jacobian, const ikb_rig *rig, const ikb_transform *frames, int joint) {
    size_t width = (size_t)ikb_rig_freedom_count(rig);
    memset(jacobian, 0, 6 * width * sizeof *jacobian);
    link_jacobian self = {jacobian, width, vec3_read(frames[joint].position)};
    for (int i = joint; i >= 0; i = ikb_rig_joint(rig, i)->parent) {
        add_joint(&self, rig, frames, i);
    }
}
