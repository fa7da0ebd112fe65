/* Any direction n bounds the signed distance from below, by the gap between the two solids' shadows
 * on n, and the best direction gives it exactly. So every figure here is safe, and the work is to
 * find a good direction.
 *
 * For solids that are apart, the method of Gilbert, Johnson and Keerthi (1988) finds the point of
 * A - B that is nearest to the origin. Solids that overlap are pulled apart along the best of the
 * separating axes of two boxes, and the direction between them there is a better one. */
#include "solvers/collision/solids.h"

#include <float.h>

enum { MOST_STEPS = 64, MOST_PULLS = 8 };

/* A point of A - B, and the point of A that it came from. */
typedef struct vertex {
    vec3 difference, on_first;
} vertex;

typedef struct simplex {
    vertex corners[4];
    int count;
    vertex nearest; /* to the origin */
} simplex;

static vec3 support(const solid *self, vec3 direction) {
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = vec3_dot(direction, self->axes[k]);
    }
    double across = sqrt(along[0] * along[0] + along[1] * along[1]);
    vec3 point = self->centre;
    for (int k = 0; k < 3; k++) {
        double bulge = k < 2 && across > 0 ? self->barrel * along[k] / across : 0;
        point =
            vec3_add(point, vec3_scale(self->axes[k], copysign(self->half[k], along[k]) + bulge));
    }
    return point;
}

/* Keeps the direction if it shows a wider gap than `best`, and gives the vertex that bounds it. */
static vertex try_direction(solid_gap *best, const solid *a, const solid *b, vec3 direction) {
    vec3 normal = vec3_scale(direction, 1 / vec3_length(direction));
    vec3 on_first = support(a, vec3_scale(normal, -1));
    vertex bound = {vec3_sub(on_first, support(b, normal)), on_first};
    double distance = vec3_dot(normal, bound.difference);
    if (distance > best->distance) { /* never for a zero direction, which gives NaN */
        *best = (solid_gap){distance, normal, on_first};
    }
    return bound;
}

static void try_axis(solid_gap *best, const solid *a, const solid *b, vec3 axis) {
    double side = vec3_dot(axis, vec3_sub(a->centre, b->centre));
    try_direction(best, a, b, vec3_scale(axis, copysign(1, side)));
}

static double triple(vec3 a, vec3 b, vec3 c) {
    return vec3_dot(a, vec3_cross(b, c));
}

/* The weights of the point nearest to the origin, in the line, plane or space of the corners. */
static void project_origin(double *weights, const simplex *self) {
    vec3 back = vec3_scale(self->corners[0].difference, -1);
    vec3 edges[3] = {0};
    for (int i = 1; i < self->count; i++) {
        edges[i - 1] = vec3_add(self->corners[i].difference, back);
    }
    if (self->count == 2) {
        weights[1] = vec3_dot(back, edges[0]) / vec3_dot(edges[0], edges[0]);
    } else if (self->count > 2) {
        edges[2] = self->count == 3 ? vec3_cross(edges[0], edges[1]) : edges[2];
        double volume = triple(edges[0], edges[1], edges[2]);
        for (int i = 1; i < self->count; i++) {
            weights[i] = triple(back, edges[i % 3], edges[(i + 1) % 3]) / volume;
        }
    }
    weights[0] = 1;
    for (int i = 1; i < self->count; i++) {
        weights[0] -= weights[i];
    }
}

/* The corners of a subset, given as bits; with none if its nearest point lies outside it. */
static simplex face_of(const simplex *whole, unsigned subset) {
    simplex face = {0};
    for (int i = 0; i < whole->count; i++) {
        if (subset >> i & 1) {
            face.corners[face.count++] = whole->corners[i];
        }
    }
    double weights[4] = {0};
    project_origin(weights, &face);
    vertex *sum = &face.nearest;
    for (int i = 0; i < face.count; i++) {
        sum->difference =
            vec3_add(sum->difference, vec3_scale(face.corners[i].difference, weights[i]));
        sum->on_first = vec3_add(sum->on_first, vec3_scale(face.corners[i].on_first, weights[i]));
        face.count = weights[i] >= 0 ? face.count : 0;
    }
    return face;
}

/* Adds a corner, and keeps the face nearest to the origin. False if that is no nearer than before.
 */
static bool simplex_grow(simplex *self, vertex corner) {
    simplex whole = *self;
    unsigned newest = 1U << whole.count;
    whole.corners[whole.count++] = corner;
    double before = self->count > 0 ? vec3_length(self->nearest.difference) : HUGE_VAL;
    double least = before;
    for (unsigned others = 0; others < newest; others++) {
        simplex face = face_of(&whole, newest | others);
        if (face.count > 0 && vec3_length(face.nearest.difference) < least) {
            least = vec3_length(face.nearest.difference);
            *self = face;
        }
    }
    return least < before;
}

static bool is_settled(double lower, double upper, double touch, double range) {
    return lower > touch + range ||
           (range > 0 ? upper - lower < 0.1 * fabs(upper - touch) : upper < touch);
}

/* Improves `best`. False if the solids overlap, so that it has no upper bound to go by. */
static bool approach(solid_gap *best, const solid *a, const solid *b, double touch, double range) {
    simplex hull = {0};
    vec3 direction = best->normal;
    for (int step = 0; step < MOST_STEPS; step++) {
        if (!simplex_grow(&hull, try_direction(best, a, b, direction)) || hull.count == 4) {
            break;
        }
        direction = hull.nearest.difference;
        if (is_settled(best->distance, vec3_length(direction), touch, range) &&
            (range == 0 || best->distance > 0)) {
            break;
        }
    }
    best->point = hull.nearest.on_first;
    return best->distance > 0;
}

static vec3 across_axis(const solid *self, vec3 v) {
    return vec3_sub(v, vec3_scale(self->axes[2], vec3_dot(v, self->axes[2])));
}

static double extent(const solid *self) {
    return self->half[0] + self->half[1] + self->half[2] + self->barrel;
}

static void measure_overlap(solid_gap *best, const solid *a, const solid *b, double touch,
                            double range) {
    for (int i = 0; i < 9; i++) {
        try_axis(best, a, b, vec3_cross(a->axes[i / 3], b->axes[i % 3]));
    }
    try_axis(best, a, b, across_axis(a, vec3_sub(a->centre, b->centre)));
    try_axis(best, a, b, across_axis(b, vec3_sub(a->centre, b->centre)));
    double daylight = 0.01 * fmin(extent(a), extent(b)) + DBL_MIN;
    for (int pull = 0; pull < (range > 0 ? 1 : MOST_PULLS) && best->distance <= touch + range;
         pull++) {
        vec3 shift = vec3_scale(best->normal, daylight - 2 * best->distance);
        solid moved = *a;
        moved.centre = vec3_add(a->centre, shift);
        solid_gap apart = {-HUGE_VAL, best->normal};
        approach(&apart, &moved, b, daylight - best->distance, HUGE_VAL);
        try_direction(best, a, b, apart.normal);
        best->point = vec3_sub(apart.point, shift);
    }
}

solid_gap solids_gap(const solid *a, const solid *b, double touch, double range) {
    solid_gap best = {-HUGE_VAL, {0, 0, 1}, a->centre};
    for (int k = 0; k < 3; k++) {
        try_axis(&best, a, b, a->axes[k]);
        try_axis(&best, a, b, b->axes[k]);
    }
    if (best.distance > touch + range) {
        return best;
    }
    if (!approach(&best, a, b, touch, range) && (touch < 0 || range > 0)) {
        measure_overlap(&best, a, b, touch, range);
    }
    return best;
}
