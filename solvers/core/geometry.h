/* Double-precision vectors, rotations and rigid frames, for set-up code outside the lanes. */
#ifndef IKBENCH_CORE_GEOMETRY_H
#define IKBENCH_CORE_GEOMETRY_H

#include <ikbench/ikbench.h>

#define PI 3.14159265358979323846

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct quat {
    double x, y, z, w;
} quat;

typedef struct frame {
    vec3 position;
    quat rotation;
} frame;

#define QUAT_IDENTITY ((quat){0, 0, 0, 1})
#define FRAME_IDENTITY ((frame){{0, 0, 0}, {0, 0, 0, 1}})

static inline vec3 vec3_read(const double *v) {
    return (vec3){v[0], v[1], v[2]};
}

static inline void vec3_write(double *out, vec3 v) {
    memcpy(out, &v, sizeof v);
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 v, double factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 v) {
    return sqrt(vec3_dot(v, v));
}

/* The zero vector stays zero. */
static inline vec3 vec3_unit(vec3 v) {
    double length = vec3_length(v);
    return length > 0 ? (vec3){v.x / length, v.y / length, v.z / length} : v;
}

/* Some unit vector at right angles to `v`. */
static inline vec3 vec3_perpendicular(vec3 v) {
    return vec3_unit(fabs(v.x) > fabs(v.z) ? (vec3){-v.y, v.x, 0} : (vec3){0, -v.z, v.y});
}

static inline quat quat_read(const double *q) {
    return (quat){q[0], q[1], q[2], q[3]};
}

static inline void quat_write(double *out, quat q) {
    memcpy(out, &q, sizeof q);
}

static inline vec3 quat_vector(quat q) {
    return (vec3){q.x, q.y, q.z};
}

static inline quat quat_mul(quat a, quat b) {
    return (quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline quat quat_inverse(quat q) {
    return (quat){-q.x, -q.y, -q.z, q.w};
}

static inline double quat_dot(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline quat quat_unit(quat q) {
    double length = sqrt(quat_dot(q, q));
    return (quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static inline vec3 quat_rotate(quat q, vec3 v) {
    vec3 twice = vec3_scale(vec3_cross(quat_vector(q), v), 2);
    return vec3_add(vec3_add(v, vec3_scale(twice, q.w)), vec3_cross(quat_vector(q), twice));
}

static inline quat quat_about(vec3 unit_axis, double angle) {
    vec3 v = vec3_scale(unit_axis, sin(angle / 2));
    return (quat){v.x, v.y, v.z, cos(angle / 2)};
}

/* The rotation by |v| about v. */
static inline quat quat_exp(vec3 v) {
    return quat_about(vec3_unit(v), vec3_length(v));
}

/* The shortest rotation vector of `q`. */
static inline vec3 quat_log(quat q) {
    double angle = 2 * atan2(vec3_length(quat_vector(q)), fabs(q.w));
    return vec3_scale(vec3_unit(quat_vector(q)), q.w < 0 ? -angle : angle);
}

static inline quat quat_slerp(quat from, quat to, double share) {
    vec3 turn = quat_log(quat_mul(quat_inverse(from), to));
    return quat_mul(from, quat_exp(vec3_scale(turn, share)));
}

/* The shortest rotation that takes one unit vector to another. */
static inline quat quat_between(vec3 from, vec3 to) {
    vec3 half = vec3_add(from, to);
    half = vec3_length(half) < 1e-12 ? vec3_perpendicular(from) : vec3_unit(half);
    vec3 axis = vec3_cross(from, half);
    return quat_unit((quat){axis.x, axis.y, axis.z, vec3_dot(from, half)});
}

static inline frame frame_read(const ikb_transform *transform) {
    return (frame){vec3_read(transform->position), quat_read(transform->rotation)};
}

static inline void frame_write(ikb_transform *out, frame f) {
    vec3_write(out->position, f.position);
    quat_write(out->rotation, f.rotation);
}

static inline vec3 frame_apply(frame f, vec3 point) {
    return vec3_add(f.position, quat_rotate(f.rotation, point));
}

static inline frame frame_mul(frame a, frame b) {
    return (frame){frame_apply(a, b.position), quat_mul(a.rotation, b.rotation)};
}

static inline frame frame_inverse(frame f) {
    quat back = quat_inverse(f.rotation);
    return (frame){vec3_scale(quat_rotate(back, f.position), -1), back};
}

#endif
