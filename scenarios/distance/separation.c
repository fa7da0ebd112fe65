/* The signed distance between two convex shapes is their widest gap along any unit vector n:
 *
 *     gap(n) = n . (second centre - first centre) - both half widths along n.
 *
 * That holds whether they overlap or not, and every n gives a lower bound. For sums of segments and
 * discs, gap() is smooth except where n is square to a segment or along a disc's axis. So its
 * maximum is at one of a few directions, each of which has a closed form or one unknown:
 *
 *     square to two segments, or along a disc's axis    a face, or two edges that cross
 *     square to one segment                             an edge against a corner or a rim
 *     neither                                           corners and rims against each other
 *
 * All are tried. Nothing iterates towards the distance, so no placement is a hard one. */
#include "scenarios/distance/polynomial.h"
#include "scenarios/distance/solid.h"

enum { MOST_SEGMENTS = 6 };

typedef struct gap_search {
    const solid *first, *second;
    vector between;                 /* the centres */
    vector segments[MOST_SEGMENTS]; /* from the middle of each to an end */
    int segment_count;
    const solid *cylinders[2];
    int cylinder_count;
    double enough;
    separation best;
} gap_search;

static bool is_done(const gap_search *self) {
    return self->best.distance >= self->enough;
}

/* Of any length, and either sign. */
static void try_direction(gap_search *self, vector direction) {
    double length = norm(direction);
    if (!(length > 1e-140)) {
        return;
    }
    vector unit = scaled(direction, 1 / length);
    double along = dot(unit, self->between);
    double gap =
        fabs(along) - solid_half_width(self->first, unit) - solid_half_width(self->second, unit);
    if (gap > self->best.distance) {
        self->best = (separation){gap, scaled(unit, copysign(1, along))};
    }
}

/* From a corner of the first shape to one of the second, leaving their discs aside. Each bit of
 * `ends` picks an end of a segment. */
static vector corner(const gap_search *self, unsigned ends) {
    vector offset = self->between;
    for (int i = 0; i < self->segment_count; i++) {
        offset = plus(offset, scaled(self->segments[i], ends >> i & 1 ? 1 : -1));
    }
    return offset;
}

/* A frame whose z axis is `unit`, and whose y axis leans towards `towards` if that says where. */
static matrix frame_towards(vector unit, vector towards) {
    matrix any = frame_around(unit);
    vector flat = {dot(any.x, towards), dot(any.y, towards), 0};
    double length = norm(flat);
    if (length == 0) {
        return any;
    }
    vector y = apply(&any, divided(flat, length));
    return (matrix){cross(y, unit), y, unit};
}

/* The normal (1 - t, t) of an ellipse with half axes a >= b that passes through (x, y), for t from
 * `low` to 1. The slope of the gap along such normals changes sign there once. */
static vector ellipse_normal(double a, double b, double x, double y, double low) {
    double high = 1;
    while (high - low > 1e-15) {
        double t = (low + high) / 2;
        double s = 1 - t;
        double width = sqrt(a * a * s * s + b * b * t * t);
        *((y * s - x * t) * width + (a * a - b * b) * s * t > 0 ? &low : &high) = t;
    }
    return (vector){1 - low, low, 0};
}

/* Seen along an edge, a rim is an ellipse and the edge is a point. The gap peaks at the nearest
 * normal, and for a point inside, perhaps again on the far side of the long axis. */
static void try_edge_and_rim(gap_search *self, vector edge, vector offset, const solid *cylinder) {
    matrix view = frame_towards(edge, cylinder->place.frame.z);
    vector point = unapply(&view, offset);
    double a = cylinder->disc;
    double b = a * fabs(dot(edge, cylinder->place.frame.z));
    double x = fabs(point.x);
    double y = fabs(point.y);
    view.x = scaled(view.x, copysign(1, point.x));
    view.y = scaled(view.y, copysign(1, point.y));
    try_direction(self, apply(&view, ellipse_normal(a, b, x, y, 0)));
    if (x < a) {
        double rise = cbrt(a * a * y);
        double low = rise > 0 ? rise / (rise + cbrt(b * b * x)) : 0;
        view.y = scaled(view.y, -1);
        try_direction(self, apply(&view, ellipse_normal(a, b, x, -y, low)));
    }
}

static vector unit_of(vector v) {
    return divided(v, norm(v));
}

static void try_faces(gap_search *self) {
    for (int i = 0; i < self->cylinder_count; i++) {
        try_direction(self, self->cylinders[i]->place.frame.z);
    }
    /* Unlike a cross product, this stays square to segments that are all but parallel. */
    for (int i = 0; i < self->segment_count && !is_done(self); i++) {
        vector edge = unit_of(self->segments[i]);
        try_direction(self, frame_around(edge).x);
        for (int j = 0; j < i; j++) {
            try_direction(self, frame_towards(edge, self->segments[j]).x);
        }
    }
}

static void try_edges(gap_search *self, int segment) {
    vector edge = unit_of(self->segments[segment]);
    matrix view = frame_around(edge);
    for (unsigned ends = 0; ends < 1U << self->segment_count && !is_done(self); ends++) {
        if (ends >> segment & 1) {
            continue;
        }
        vector offset = corner(self, ends);
        try_direction(self, apply(&view, (vector){dot(view.x, offset), dot(view.y, offset), 0}));
        for (int i = 0; i < self->cylinder_count; i++) {
            try_edge_and_rim(self, edge, offset, self->cylinders[i]);
        }
    }
}

/* v . (the rim's point) and v . (its tangent), times 1 + t^2, where t = tan(angle / 2). */
static polynomial along_radius(vector v) {
    return (polynomial){{v.x, 2 * v.y, -v.x}};
}

static polynomial along_tangent(vector v) {
    return along_radius((vector){v.y, -v.x, 0});
}

/* Let x run round a unit circle about the origin, and another circle have the centre c, the axis u
 * and the radius r. With z = u . (x - c) and w^2 = |x - c|^2 - z^2, the distance between them is
 * stationary where (c . x')^2 w^2 = r^2 (c . x' + z u . x')^2. */
static polynomial rim_condition(vector c, vector u, double r) {
    const polynomial one = {{1, 0, 1}};
    const polynomial none = {0};
    polynomial z = polynomial_sum(along_radius(u), -dot(u, c), one);
    polynomial span = polynomial_sum(polynomial_sum(none, 1 + dot(c, c), one), -2, along_radius(c));
    polynomial w2 = polynomial_sum(polynomial_product(span, one), -1, polynomial_product(z, z));
    polynomial drift = along_tangent(c);
    polynomial right =
        polynomial_sum(polynomial_product(drift, one), 1, polynomial_product(z, along_tangent(u)));
    return polynomial_sum(polynomial_product(polynomial_product(drift, drift), w2), -r * r,
                          polynomial_product(right, right));
}

/* Where two rims are closest, the first acts as its tangent would. This covers the half of it that
 * lies towards the x axis of `frame`. */
static void try_rims(gap_search *self, const matrix *frame, vector offset) {
    double radius = self->first->disc;
    polynomial condition =
        rim_condition(divided(unapply(frame, offset), radius),
                      unapply(frame, self->second->place.frame.z), self->second->disc / radius);
    double places[2 * POLYNOMIAL_TERMS] = {1};
    int count = 1 + polynomial_crossings(places + 1, condition);
    /* A double root is no crossing, but the derivative has one there. */
    count += polynomial_crossings(places + count, polynomial_derivative(condition));
    for (int i = 0; i < count && !is_done(self); i++) {
        double t = places[i];
        vector outwards = apply(frame, divided((vector){1 - t * t, 2 * t, 0}, 1 + t * t));
        try_edge_and_rim(self, cross(frame->z, outwards), minus(offset, scaled(outwards, radius)),
                         self->second);
    }
}

static void try_corner(gap_search *self, vector offset) {
    if (self->cylinder_count == 0) {
        try_direction(self, offset);
    } else if (self->cylinder_count == 1) {
        const solid *cylinder = self->cylinders[0];
        vector outwards = frame_towards(cylinder->place.frame.z, offset).y;
        try_direction(self, minus(offset, scaled(outwards, cylinder->disc)));
    } else {
        const matrix *frame = &self->first->place.frame;
        try_rims(self, frame, offset);
        try_rims(self, &(matrix){scaled(frame->x, -1), scaled(frame->y, -1), frame->z}, offset);
    }
}

static void add_solid(gap_search *self, const solid *added) {
    const matrix *frame = &added->place.frame;
    const vector halves[] = {scaled(frame->x, added->half.x), scaled(frame->y, added->half.y),
                             scaled(frame->z, added->half.z)};
    for (int i = 0; i < 3; i++) {
        if (largest_part(halves[i]) > 0) {
            self->segments[self->segment_count++] = halves[i];
        }
    }
    if (added->disc > 0) {
        self->cylinders[self->cylinder_count++] = added;
    }
}

separation solid_separation(const solid *first, const solid *second, double enough) {
    if (second->is_sphere) {
        separation found = solid_to_point(first, second->place.position);
        return (separation){found.distance - second->ball, found.direction};
    }
    separation back = solid_to_point(second, first->place.position);
    if (first->is_sphere) {
        return (separation){back.distance - first->ball, scaled(back.direction, -1)};
    }
    gap_search self = {.first = first,
                       .second = second,
                       .between = minus(second->place.position, first->place.position),
                       .enough = enough,
                       .best = {-HUGE_VAL, {0, 0, 1}}};
    add_solid(&self, first);
    add_solid(&self, second);
    try_direction(&self, back.direction); /* often enough by itself */
    try_faces(&self);
    for (int i = 0; i < self.segment_count && !is_done(&self); i++) {
        try_edges(&self, i);
    }
    for (unsigned ends = 0; ends < 1U << self.segment_count && !is_done(&self); ends++) {
        try_corner(&self, corner(&self, ends));
    }
    return self.best;
}
