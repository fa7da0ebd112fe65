/* The vectors and rotation matrices of the judge and of its distances. No solver uses them. */
#ifndef IKBENCH_DISTANCE_VECTORS_H
#define IKBENCH_DISTANCE_VECTORS_H

#include <math.h>
#include <stdbool.h>

typedef struct vector {
    double x, y, z;
} vector;

/* By columns: the images of the three axes. */
typedef struct matrix {
    vector x, y, z;
} matrix;

typedef struct rigid_frame {
    matrix frame;
    vector position;
} rigid_frame;

#define IDENTITY_MATRIX ((matrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

/* fmin and fmax are calls into libm, which the descent cannot afford. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamped(double value, double lower, double upper) {
    return lesser(greater(value, lower), upper);
}

static inline vector vector_at(const double *values) {
    return (vector){values[0], values[1], values[2]};
}

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scaled(vector v, double factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Whether a sum of squares is far from both overflow and underflow. */
static inline bool is_moderate(double squares) {
    return squares > 1e-280 && squares < 1e280;
}

static inline double norm(vector v) {
    double squares = dot(v, v);
    return is_moderate(squares) ? sqrt(squares) : hypot(hypot(v.x, v.y), v.z);
}

static inline double largest_part(vector v) {
    return greater(greater(fabs(v.x), fabs(v.y)), fabs(v.z));
}

/* For a divisor whose reciprocal might overflow. */
static inline vector divided(vector v, double divisor) {
    return (vector){v.x / divisor, v.y / divisor, v.z / divisor};
}

static inline vector apply(const matrix *m, vector v) {
    return plus(plus(scaled(m->x, v.x), scaled(m->y, v.y)), scaled(m->z, v.z));
}

static inline vector unapply(const matrix *m, vector v) {
    return (vector){dot(m->x, v), dot(m->y, v), dot(m->z, v)};
}

static inline matrix product(const matrix *a, const matrix *b) {
    return (matrix){apply(a, b->x), apply(a, b->y), apply(a, b->z)};
}

static inline matrix transposed(const matrix *m) {
    return (matrix){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

/* The rotation of the quaternion (v, w), of any length. Not finite for a length of zero. */
static inline matrix matrix_from_quaternion(vector v, double w) {
    if (!is_moderate(dot(v, v) + w * w)) {
        double largest = greater(largest_part(v), fabs(w));
        v = divided(v, largest);
        w /= largest;
    }
    vector s = scaled(v, 2 / (dot(v, v) + w * w));
    return (matrix){{1 - s.y * v.y - s.z * v.z, s.x * v.y + s.z * w, s.x * v.z - s.y * w},
                    {s.x * v.y - s.z * w, 1 - s.x * v.x - s.z * v.z, s.y * v.z + s.x * w},
                    {s.x * v.z + s.y * w, s.y * v.z - s.x * w, 1 - s.x * v.x - s.y * v.y}};
}

static inline matrix matrix_at(const double *quaternion) {
    return matrix_from_quaternion(vector_at(quaternion), quaternion[3]);
}

/* A right-handed frame whose z axis is `unit`. */
static inline matrix frame_around(vector unit) {
    vector side = cross(fabs(unit.y) < 0.9 ? (vector){0, 1, 0} : (vector){1, 0, 0}, unit);
    side = scaled(side, 1 / norm(side));
    return (matrix){side, cross(unit, side), unit};
}

#endif
