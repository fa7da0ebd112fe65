/* Evaluates a curve. */
#include "scenarios/formats/fbx/curve.h"

#include <math.h>

#include "scenarios/formats/animation.h"

static double bezier(double from, double first, double second, double to, double t) {
    double u = 1 - t;
    return u * u * (u * from + 3 * t * first) + t * t * (3 * u * second + t * to);
}

/* With weighted tangents, time is itself a cubic in the arc's parameter. */
static double arc_parameter(float out_weight, float in_weight, double share) {
    if (out_weight == PLAIN_WEIGHT && in_weight == PLAIN_WEIGHT) {
        return share;
    }
    double low = 0;
    double high = 1;
    while (high - low > 1e-12) {
        double middle = (low + high) / 2;
        *(bezier(0, out_weight, 1.0 - in_weight, 1, middle) < share ? &low : &high) = middle;
    }
    return low;
}

static double interpolate(const fbx_curve *curve, double seconds) {
    key_span span = find_key_span(curve->times, curve->count, seconds);
    const fbx_key *from = &curve->keys[span.key];
    if (span.share == 0) {
        return from->value;
    }
    const fbx_key *to = from + 1;
    if (from->flags & KEY_STEPPED) {
        return from->flags & KEY_STEPS_AT_ONCE ? to->value : from->value;
    }
    if (!(from->flags & KEY_CUBIC)) {
        return from->value + span.share * (to->value - from->value);
    }
    return bezier(from->value, from->value + span.length * from->out.weight * from->out.slope,
                  to->value - span.length * to->in.weight * to->in.slope, to->value,
                  arc_parameter(from->out.weight, to->in.weight, span.share));
}

/* `beyond` is the time past the key `near`, and is negative before the first. */
static double extrapolate(const fbx_curve *curve, fbx_extrapolation rule, size_t near,
                          double beyond) {
    size_t far = curve->count - 1 - near;
    const fbx_key *key = &curve->keys[near];
    double period = curve->times[near] - curve->times[far]; /* signed, as `beyond` is */
    if (rule.mode == 'C' || period == 0) {
        return key->value;
    }
    if (rule.mode == 'K') {
        return key->value + beyond * (beyond < 0 ? key->out.slope : key->in.slope);
    }
    double cycle = fmin(floor(beyond / period + 1e-9) + 1, rule.repeats);
    double within = period * fmin(beyond / period - (cycle - 1), 1);
    bool runs_back = rule.mode == 'M' && fmod(cycle, 2) == 1;
    double value =
        interpolate(curve, runs_back ? curve->times[near] - within : curve->times[far] + within);
    return rule.mode == 'A' ? value + cycle * (key->value - curve->keys[far].value) : value;
}

double fbx_curve_at(const fbx_curve *curve, double seconds) {
    const double slack = 1e-9; /* for the rounding of a frame's time */
    size_t last = curve->count - 1;
    if (seconds < curve->times[0] - slack) {
        return extrapolate(curve, curve->before, 0, seconds - curve->times[0]);
    }
    if (seconds > curve->times[last] + slack) {
        return extrapolate(curve, curve->after, last, seconds - curve->times[last]);
    }
    return interpolate(curve, seconds);
}
