/* Everything here follows from the triangle inequality and the law of cosines. */
#include "scenarios/loader/reach_bound.h"

#include <float.h>

static span widened(double inner, double outer, double slide) {
    return (span){fmax(inner - slide, 0), outer + slide};
}

/* From a pivot to the next. */
static span segment_span(const pivot *from) {
    double length = vec3_distance(from[0].point, from[1].point);
    return widened(length, length, from[1].slide);
}

/* The third side of a triangle, in a form that stays accurate at small angles. */
static double opposite_side(double a, double b, double angle) {
    return hypot(a - b, 2 * sqrt(a * b) * sin(angle / 2));
}

/* Between a joint's two neighbours, as far as its limits let the angle between them open or close.
 */
static span elbow_span(const pivot *joint) {
    vec3 before = vec3_sub(joint[-1].point, joint->point);
    vec3 after = vec3_sub(joint[1].point, joint->point);
    double along = 0;
    double turn = joint->turn;
    if (joint->is_hinge) {
        along = vec3_dot(vec3_sub(after, before), joint->axis);
        before = vec3_across(before, joint->axis);
        after = vec3_across(after, joint->axis);
    } else {
        /* Twist can carry a bone that lies off the twist axis to the other side of it. */
        double off_axis = vec3_angle(after, joint->axis);
        turn += 2 * fmin(off_axis, PI - off_axis);
    }
    double angle = vec3_angle(before, after);
    double a = vec3_length(before);
    double b = vec3_length(after);
    return widened(hypot(along, opposite_side(a, b, fmax(angle - turn, 0))),
                   hypot(along, opposite_side(a, b, fmin(angle + turn, PI))),
                   joint[0].slide + joint[1].slide);
}

/* From the first of `segments` + 1 pivots to the last. The outer bound takes the best way to cut
 * the chain into segments and elbows. The inner one folds all the rest against one of them. */
static span chain_span(const pivot *pivots, int segments) {
    double total = 0;
    double outer = 0;
    double outer_before = 0; /* without the latest segment */
    double best_fold = 0;    /* the greatest of a part's inner bound plus its share of `total` */
    for (int i = 0; i < segments; i++) {
        span segment = segment_span(&pivots[i]);
        double extended = outer + segment.outer;
        best_fold = fmax(best_fold, segment.inner + segment.outer);
        if (i > 0) {
            span elbow = elbow_span(&pivots[i]);
            extended = fmin(extended, outer_before + elbow.outer);
            best_fold =
                fmax(best_fold, elbow.inner + segment_span(&pivots[i - 1]).outer + segment.outer);
        }
        total += segment.outer;
        outer_before = outer;
        outer = extended;
    }
    return (span){isfinite(total) ? fmax(best_fold - total, 0) : 0, outer};
}

static bool is_planar(const chain_survey *chain) {
    for (int i = 0; i < chain->count; i++) {
        const pivot *each = &chain->pivots[i];
        if (!each->is_hinge || each[1].slide > 0 ||
            vec3_length(vec3_cross(each->axis, chain->pivots[0].axis)) > 1e-14) {
            return false;
        }
    }
    return true;
}

/* A free first joint sweeps out every direction, of space or of a planar chain's plane. The region
 * is then exact if every distance is attained: by free joints of that kind, or by one hinge. */
static bool is_exact(const chain_survey *chain, bool planar) {
    const ikb_rig *rig = ikb_task_rig(chain->task);
    if (chain->has_mimic || chain->count == 0 || chain->pivots[0].slide > 0) {
        return false;
    }
    for (int i = 0; i < chain->count; i++) {
        const pivot *each = &chain->pivots[i];
        const ikb_joint *joint = ikb_rig_joint(rig, each->joint);
        bool is_free =
            each->is_hinge ? planar && joint_turns_fully(joint) : !joint_is_limited_ball(joint);
        bool is_only_elbow = i == 1 && chain->count == 2 && each->is_hinge;
        if (each[1].slide > 0 || !(is_free || is_only_elbow)) {
            return false;
        }
    }
    return true;
}

reach_bound reach_bound_of(const chain_survey *chain) {
    const pivot *first = chain->pivots;
    reach_bound bound = {.centre = first->point,
                         .shell = chain_span(first, chain->count),
                         .slide = first->slide,
                         .rail = chain->rail,
                         .floating = chain->floating,
                         .has_ring = first->is_hinge};
    if (bound.has_ring) {
        span rest = chain_span(first + 1, chain->count - 1);
        bound.axis = first->axis;
        bound.ring_radius = vec3_distance(first[0].point, first[1].point);
        bound.tube = widened(rest.inner, rest.outer, first[1].slide);
        bound.is_planar = is_planar(chain);
    }
    bound.is_exact = chain->floating >= 0 || is_exact(chain, bound.is_planar);
    return bound;
}

static double span_gap(span allowed, double nearest, double farthest) {
    return fmax(fmax(nearest - allowed.outer, allowed.inner - farthest), 0);
}

static double ring_gap(const reach_bound *bound, vec3 offset) {
    double height = vec3_dot(offset, bound->axis);
    double radius = vec3_length(vec3_across(offset, bound->axis));
    if (bound->is_planar) {
        return hypot(height, span_gap(bound->shell, radius, radius));
    }
    return span_gap(bound->tube, hypot(height, radius - bound->ring_radius),
                    hypot(height, radius + bound->ring_radius));
}

/* The outer shell, swept along the rail, is a capsule. A rail of 1e16 may have rounded the other
 * sliders' travel away. */
static double rail_gap(const reach_bound *bound, vec3 offset) {
    double travel = vec3_length(bound->rail);
    vec3 direction = vec3_unit(bound->rail);
    double along = fmin(fmax(vec3_dot(offset, direction), -travel), travel);
    return vec3_distance(offset, vec3_scale(direction, along)) - bound->shell.outer -
           (bound->slide * (1 + 8 * DBL_EPSILON) - travel);
}

double reach_bound_gap(const reach_bound *bound, vec3 point) {
    /* Limits such as 1e300 stand for none, and overflow when they are squared. */
    if (bound->floating >= 0 || !isfinite(bound->slide * bound->slide)) {
        return 0;
    }
    vec3 offset = vec3_sub(point, bound->centre);
    double distance = vec3_length(offset);
    double gap = span_gap(bound->shell, distance, distance);
    if (bound->has_ring) {
        gap = fmax(gap, ring_gap(bound, offset));
    }
    return bound->slide > 0 ? fmax(fmax(gap - bound->slide, rail_gap(bound, offset)), 0) : gap;
}
