#include "scenarios/loader/pose_sampler.h"

#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/random.h"

/* The polynomial sine is inlined and has no branches. One lane gives the same on every x86 CPU. */
#define LANES_SCALAR
#define LANES_F64
#include "solvers/lanes/trig.h"

typedef struct sampler_step {
    ikb_joint_kind kind;
    int parent;
    int value; /* where in a pose its own values are, or its leader's */
    bool is_drawn;
    double lower, upper;
    double multiplier, offset;
    frame origin;
    quat half_turn; /* the origin's rotation after half a turn of a hinge */
    vec3 travel;    /* a slider's axis in the parent's frame */
} sampler_step;

static sampler_step prepare_step(const ikb_rig *rig, int index) {
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    bool mimics = joint->leader >= 0;
    vec3 axis = vec3_read(joint->axis);
    sampler_step step = {.kind = joint->kind,
                         .parent = joint->parent,
                         .value = ikb_rig_pose_offset(rig, mimics ? joint->leader : index),
                         .is_drawn = joint_value_count(joint) == 1,
                         .multiplier = mimics ? joint->multiplier : 1,
                         .offset = mimics ? joint->offset : 0,
                         .origin = frame_read(&joint->origin)};
    ikb_rig_sampling_range(&step.lower, &step.upper, rig, index);
    step.half_turn = quat_mul(step.origin.rotation, (quat){axis.x, axis.y, axis.z, 0});
    step.travel = quat_rotate(step.origin.rotation, axis);
    return step;
}

ikb_status pose_sampler_create(pose_sampler *self, const ikb_rig *rig, ikb_error *error) {
    *self = (pose_sampler){.rig = rig, .count = ikb_rig_joint_count(rig)};
    self->steps = calloc((size_t)self->count, sizeof *self->steps);
    self->frames = calloc((size_t)self->count, sizeof *self->frames);
    if (!self->steps || !self->frames) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < self->count; i++) {
        self->steps[i] = prepare_step(rig, i);
        self->has_rotations = self->has_rotations || joint_value_count(ikb_rig_joint(rig, i)) > 1;
    }
    return IKB_OK;
}

void pose_sampler_free(pose_sampler *self) {
    free(self->steps);
    free(self->frames);
}

void pose_sampler_draw(double *pose, const pose_sampler *self, uint64_t seed, uint64_t index) {
    if (self->has_rotations) {
        ikb_pose_random(pose, self->rig, seed, index);
        return;
    }
    random_stream stream = random_start(seed, index);
    for (const sampler_step *step = self->steps; step < self->steps + self->count; step++) {
        if (step->is_drawn) {
            pose[step->value] = random_between(&stream, step->lower, step->upper);
        }
    }
}

/* origin * (cos + sin * axis) = cos * origin + sin * half_turn */
static quat hinge_rotation(const sampler_step *step, double angle) {
    wangle half = half_sincos(angle);
    quat rest = step->origin.rotation;
    return (quat){half.cosine * rest.x + half.sine * step->half_turn.x,
                  half.cosine * rest.y + half.sine * step->half_turn.y,
                  half.cosine * rest.z + half.sine * step->half_turn.z,
                  half.cosine * rest.w + half.sine * step->half_turn.w};
}

static frame frame_in_parent(const sampler_step *step, const double *pose) {
    frame local = step->origin;
    const double *values = pose + (step->kind == IKB_FIXED ? 0 : step->value);
    double scalar = step->multiplier * values[0] + step->offset;
    switch (step->kind) {
    case IKB_FIXED:
        break;
    case IKB_HINGE:
        local.rotation = hinge_rotation(step, scalar);
        break;
    case IKB_SLIDER:
        local.position = vec3_add(local.position, vec3_scale(step->travel, scalar));
        break;
    case IKB_BALL:
        local.rotation = quat_mul(local.rotation, quat_read(values));
        break;
    case IKB_FLOATING:
        local = frame_mul(local, (frame){vec3_read(values), quat_read(values + 3)});
        break;
    }
    return local;
}

/* The first loop's steps do not wait on each other, as the second's must. */
void pose_sampler_place(pose_sampler *self, const double *pose) {
    for (int i = 0; i < self->count; i++) {
        self->frames[i] = frame_in_parent(&self->steps[i], pose);
    }
    for (int i = 0; i < self->count; i++) {
        int parent = self->steps[i].parent;
        if (parent >= 0) {
            self->frames[i] = frame_mul(self->frames[parent], self->frames[i]);
        }
    }
}
