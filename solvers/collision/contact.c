/* Signed distances between the cores of shapes: a point, a segment or a solid against any other. */
#include "solvers/collision/shapes.h"
#include "solvers/collision/solids.h"

enum { MOST_CUTS = BY_PRECISION(16, 40) };

LANE_INLINE contact contact_pick(mask m, contact yes, contact no) {
    return (contact){pick(m, yes.distance, no.distance), wvec_pick(m, yes.normal, no.normal),
                     wvec_pick(m, yes.point, no.point)};
}

/* The signed distance from the corner of the quadrant where x and y are negative. */
typedef struct corner_distance {
    wide distance, x, y; /* and its gradient */
} corner_distance;

LANE_INLINE corner_distance from_corner(wide x, wide y) {
    wide out_x = wmax(splat(0), x);
    wide out_y = wmax(splat(0), y);
    wide squared = madd(out_x, out_x, out_y * out_y);
    mask outside = less(splat(REAL_TINY), squared);
    wide length = wsqrt(squared);
    wide scale = 1 / length;
    wide nearer_x = pick(less(y, x), splat(1), splat(0));
    return (corner_distance){pick(outside, length, wmax(x, y)),
                             pick(outside, out_x * scale, nearer_x),
                             pick(outside, out_y * scale, 1 - nearer_x)};
}

/* All in the shape's own frame. */
static contact probe(const wshape *shape, wvec at) {
    corner_distance plan = from_corner(wabs(at.x) - shape->half.x, wabs(at.y) - shape->half.y);
    corner_distance side = from_corner(plan.distance - shape->barrel, wabs(at.z) - shape->half.z);
    wvec normal = {times_sign(plan.x * side.x, at.x), times_sign(plan.y * side.x, at.y),
                   times_sign(side.y, at.z)};
    return (contact){side.distance, normal, at};
}

contact contact_of_point(wvec centre, const wshape *b) {
    contact found = probe(b, wbasis_localise(&b->frame, centre));
    return (contact){found.distance, wbasis_rotate(&b->frame, found.normal), centre};
}

/* The nearest points of two lines are found across the second, which keeps its accuracy when they
 * are almost parallel. Each is then clamped to its segment in turn. */
static contact segment_to_segment(const wshape *a, const wshape *b) {
    wvec u = a->frame.z;
    wvec v = b->frame.z;
    wvec apart = wvec_sub(a->frame.origin, b->frame.origin);
    wvec slant = wvec_across(u, v);
    wide s = -wvec_dot(slant, wvec_across(apart, v)) / (wvec_dot(slant, slant) + REAL_TINY);
    s = wclamp(s, -a->half.z, a->half.z);
    wide t = wclamp(wvec_dot(v, wvec_madd(u, s, apart)), -b->half.z, b->half.z);
    apart = wvec_madd(v, -t, apart);
    s = wclamp(-wvec_dot(u, apart), -a->half.z, a->half.z);
    apart = wvec_madd(u, s, apart);
    return (contact){wvec_length(apart), wvec_unit(apart), wvec_madd(u, s, a->frame.origin)};
}

/* One end of the stretch of a segment that holds its nearest point. */
typedef struct bracket_end {
    wide at, distance, slope;
    wvec normal;
} bracket_end;

LANE_INLINE bracket_end end_at(const wshape *shape, wvec middle, wvec along, wide at) {
    contact found = probe(shape, wvec_madd(along, at, middle));
    return (bracket_end){at, found.distance, wvec_dot(found.normal, along), found.normal};
}

LANE_INLINE bracket_end end_pick(mask m, bracket_end yes, bracket_end no) {
    return (bracket_end){pick(m, yes.at, no.at), pick(m, yes.distance, no.distance),
                         pick(m, yes.slope, no.slope), wvec_pick(m, yes.normal, no.normal)};
}

/* The signed distance to a convex shape is convex along a segment. So the tangents at two points
 * either side of the nearest lie below it, and where they cross is both a lower bound and the next
 * point to try. */
static contact segment_to_solid(const wshape *a, const wshape *b, mask lanes, wide touch,
                                real range) {
    wvec middle = wbasis_localise(&b->frame, a->frame.origin);
    wvec along = wbasis_unrotate(&b->frame, a->frame.z);
    bracket_end low = end_at(b, middle, along, -a->half.z);
    bracket_end high = end_at(b, middle, along, a->half.z);
    high = end_pick(less_equal(splat(0), low.slope), low, high);
    low = end_pick(less_equal(high.slope, splat(0)), high, low);
    for (int cut = 0;; cut++) {
        wide width = high.at - low.at;
        wide bend = 1 / (high.slope - low.slope + REAL_TINY);
        wide step =
            wclamp(madd(high.slope, width, low.distance - high.distance) * bend, splat(0), width);
        wide lower = wmin(madd(low.slope, step, low.distance),
                          nmadd(high.slope, width - step, high.distance));
        wide upper = wmin(low.distance, high.distance);
        lanes &= less_equal(lower, touch + range) &
                 (range > 0 ? less(wabs(upper - touch) * REAL(0.1), upper - lower)
                            : less_equal(touch, upper));
        if (!any(lanes) || cut == MOST_CUTS) {
            /* At a crease, the normal is the mix of the two that is square to the segment. */
            wide share = pick(less(splat(0), width), -low.slope * bend, splat(0));
            wvec normal = wvec_madd(wvec_sub(high.normal, low.normal), share, low.normal);
            return (contact){lower, wbasis_rotate(&b->frame, wvec_unit(normal)),
                             wvec_madd(a->frame.z, low.at + step, a->frame.origin)};
        }
        bracket_end next = end_at(b, middle, along, low.at + step);
        low = end_pick(lanes & less_equal(next.slope, splat(0)), next, low);
        high = end_pick(lanes & less_equal(splat(0), next.slope), next, high);
    }
}

static vec3 vector_in_lane(const wvec *v, int lane) {
    return (vec3){lane_get(&v->x, lane), lane_get(&v->y, lane), lane_get(&v->z, lane)};
}

static void set_vector_in_lane(wvec *v, int lane, vec3 value) {
    lane_set(&v->x, lane, (real)value.x);
    lane_set(&v->y, lane, (real)value.y);
    lane_set(&v->z, lane, (real)value.z);
}

static solid solid_in_lane(const wshape *shape, int lane) {
    const wbasis *f = &shape->frame;
    vec3 half = vector_in_lane(&shape->half, lane);
    return (solid){
        vector_in_lane(&f->origin, lane),
        {vector_in_lane(&f->x, lane), vector_in_lane(&f->y, lane), vector_in_lane(&f->z, lane)},
        {half.x, half.y, half.z},
        lane_get(&shape->barrel, lane)};
}

/* The one step that takes a lane at a time: its course differs too much between them. */
static void solid_to_solid(contact *found, const wshape *a, const wshape *b, mask lanes, wide touch,
                           real range) {
    for (unsigned left = mask_bits(lanes); left; left &= left - 1) {
        int lane = LANES > 1 ? __builtin_ctz(left) : 0;
        solid first = solid_in_lane(a, lane);
        solid second = solid_in_lane(b, lane);
        solid_gap gap = solids_gap(&first, &second, lane_get(&touch, lane), range);
        lane_set(&found->distance, lane, (real)gap.distance);
        set_vector_in_lane(&found->normal, lane, gap.normal);
        set_vector_in_lane(&found->point, lane, gap.point);
    }
}

/* A lower bound, from the capsule around a solid's z axis. Its normal is only the capsule's. */
static contact around_axis(const wshape *a, const wshape *b, mask lanes, wide touch) {
    wide girth = wsqrt(madd(a->half.x, a->half.x, a->half.y * a->half.y)) + a->barrel;
    contact found = segment_to_solid(a, b, lanes, touch + girth, 0);
    found.distance =
        pick(less(splat(0), found.distance), found.distance - girth, splat(-REAL_INFINITY));
    return found;
}

contact contact_of_shapes(const wshape *a, const wshape *b, mask lanes, wide touch, real range) {
    bool is_solid = any(lanes & wshape_is_solid(a));
    mask solids = lanes & wshape_is_solid(b);
    mask segments = lanes & unless(solids);
    contact found = {splat(REAL_INFINITY), wvec_zero(), wvec_zero()};
    if (any(segments) && is_solid) {
        found = segment_to_solid(b, a, segments, touch, range);
        found.normal = wvec_scale(found.normal, splat(-1));
    } else if (any(segments)) {
        found = segment_to_segment(a, b);
    }
    if (any(solids)) {
        found = contact_pick(solids,
                             is_solid ? around_axis(a, b, solids, touch + range)
                                      : segment_to_solid(a, b, solids, touch, range),
                             found);
    }
    /* A segment within a solid may have further to go than any one of its points. */
    mask unsure = lanes & less(touch, found.distance) & less(found.distance, splat(0));
    if (is_solid) {
        unsure |= solids & less_equal(found.distance, touch + range);
    }
    solid_to_solid(&found, a, b, unsure, touch, range);
    return found;
}
