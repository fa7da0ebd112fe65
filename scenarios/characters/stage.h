/* The stage is the space in which motion is composed and scored: Y up from the floor, a figure at
 * rest facing +Z, and lengths in metres of a figure 1.8 m tall. */
#ifndef IKBENCH_CHARACTERS_STAGE_H
#define IKBENCH_CHARACTERS_STAGE_H

#include "solvers/core/geometry.h"

#define STAGE_ACROSS ((vec3){1, 0, 0})
#define STAGE_UP ((vec3){0, 1, 0})
#define STAGE_FORWARD ((vec3){0, 0, 1})
#define DEGREE (PI / 180)

typedef struct stage {
    frame world; /* the stage's frame in the rig's world */
    double units_per_metre;
} stage;

static inline frame stage_from_world(const stage *self, frame in_world) {
    frame on_stage = frame_mul(frame_inverse(self->world), in_world);
    on_stage.position = vec3_scale(on_stage.position, 1 / self->units_per_metre);
    return on_stage;
}

static inline frame stage_to_world(const stage *self, frame on_stage) {
    on_stage.position = vec3_scale(on_stage.position, self->units_per_metre);
    return frame_mul(self->world, on_stage);
}

static inline double clamp_between(double value, double lower, double upper) {
    return fmin(fmax(value, lower), upper);
}

/* Rises smoothly from 0 at `from` to 1 at `to`. */
static inline double ease(double value, double from, double to) {
    double share = clamp_between((value - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

/* Rises smoothly from 0 at `from` to 1 at `peak`, and falls back by `to`. */
static inline double arch(double value, double from, double peak, double to) {
    return ease(value, from, peak) - ease(value, peak, to);
}

static inline double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline vec3 vec3_mix(vec3 from, vec3 to, double share) {
    return vec3_add(from, vec3_scale(vec3_sub(to, from), share));
}

static inline double vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* The part of `v` at right angles to a unit axis. */
static inline vec3 vec3_across(vec3 v, vec3 unit_axis) {
    return vec3_sub(v, vec3_scale(unit_axis, vec3_dot(v, unit_axis)));
}

/* The angle from one vector to another, seen along a unit axis. */
static inline double vec3_angle_about(vec3 from, vec3 to, vec3 unit_axis) {
    return atan2(vec3_dot(vec3_cross(from, to), unit_axis),
                 vec3_dot(vec3_across(from, unit_axis), to));
}

/* How far `q` turns about a unit axis, in [-pi, pi]. */
static inline double quat_twist(quat q, vec3 unit_axis) {
    return remainder(2 * atan2(vec3_dot(quat_vector(q), unit_axis), q.w), 2 * PI);
}

/* The rotation that takes one unit direction to another, and its companion as near as it can. */
static inline quat quat_aligning(vec3 from, vec3 from_companion, vec3 to, vec3 to_companion) {
    quat swing = quat_between(from, to);
    double twist = vec3_angle_about(quat_rotate(swing, from_companion), to_companion, to);
    return quat_mul(quat_about(to, twist), swing);
}

/* Positive angles turn a figure to +X, bow it, and tip it to -X. */
static inline quat quat_turning(double yaw, double pitch, double roll) {
    return quat_mul(quat_mul(quat_about(STAGE_UP, yaw), quat_about(STAGE_ACROSS, pitch)),
                    quat_about(STAGE_FORWARD, roll));
}

static inline frame frame_shift(vec3 by) {
    return (frame){by, QUAT_IDENTITY};
}

/* The rigid motion that turns about a point. */
static inline frame frame_pivot(vec3 point, quat turn) {
    return (frame){vec3_sub(point, quat_rotate(turn, point)), turn};
}

static inline frame frame_mix(frame from, frame to, double share) {
    return (frame){vec3_mix(from.position, to.position, share),
                   quat_slerp(from.rotation, to.rotation, share)};
}

#endif
