/* An arc of the circle is [-1, 1] in some multiple of the tangent of half an angle, in which the
 * function is a polynomial. One set of samples gives both halves of the circle. Where roots crowd
 * together the function is smaller than the rounding of its largest sample, so a short arc there is
 * sampled afresh. */
#include "solvers/algorithms/arms/circle_roots.h"

#include "solvers/core/pose_distance.h"
#include "solvers/lanes/angles.h"

enum { MOST_ZOOMS = 8 };

/* An extremum that is this many times the rounding has a sign that can be trusted. */
#define CLEAR_OF_NOISE 300
#define MOST_NOISE 1e-6

/* A short arc's scale over that of the arc before, and the step to its neighbour in half widths. */
#define ZOOM 0.1
#define STRIDE 1.8
#define LEAST_SCALE 1e-4

/* The angles middle + 2 atan(scale t). */
typedef struct arc {
    wide middle, scale;
    wide size;  /* the largest sample, which its polynomial has been divided by */
    wide noise; /* of that polynomial */
} arc;

typedef enum mark_kind { ROOT, BESIDE_NEAR_MISS, UNCLEAR } mark_kind;

typedef struct mark {
    mark_kind kind;
    double angle;
    double scale; /* of the arc that showed it */
    double doubt; /* that arc cannot tell the sign of a smaller value */
    int side;     /* -1 or 1 if all is known on the other side of it; otherwise 0 */
} mark;

typedef struct lane_marks {
    mark items[MOST_CIRCLE_MARKS];
    int count;
} lane_marks;

/* The coefficients of (1 + it)^(8 + k) (1 - it)^(8 - k), which is (1 + t^2)^8 exp(ik angle). */
static void expand_harmonic(double *reals, double *imaginaries, int k) {
    for (int i = 0; i <= ROOT_DEGREE; i++) {
        reals[i] = i == 0;
        imaginaries[i] = 0;
    }
    for (int factor = 0; factor < ROOT_DEGREE; factor++) {
        double sign = factor < ROOT_DEGREE / 2 + k ? 1 : -1;
        for (int i = ROOT_DEGREE; i > 0; i--) {
            reals[i] -= sign * imaginaries[i - 1];
            imaginaries[i] += sign * reals[i - 1];
        }
    }
}

void circle_table_fill(circle_table *self) {
    *self = (circle_table){0};
    for (int j = 0; j < CIRCLE_SAMPLES; j++) {
        self->cosines[j] = cos(2 * PI * j / CIRCLE_SAMPLES);
        self->sines[j] = sin(2 * PI * j / CIRCLE_SAMPLES);
    }
    for (int k = 0; k <= ROOT_DEGREE / 2; k++) {
        double reals[ROOT_DEGREE + 1];
        double imaginaries[ROOT_DEGREE + 1];
        expand_harmonic(reals, imaginaries, k);
        for (int i = 0; i <= ROOT_DEGREE; i++) {
            for (int j = 0; j < CIRCLE_SAMPLES; j++) {
                int turn = j * k % CIRCLE_SAMPLES;
                self->weights[i][j] +=
                    (reals[i] * self->cosines[turn] + imaginaries[i] * self->sines[turn]) *
                    (k == 0 ? 1 : 2) / CIRCLE_SAMPLES;
            }
        }
    }
}

LANE_INLINE wide eighth_power(wide x) {
    x *= x;
    x *= x;
    return x * x;
}

static void sample_arc(wide *samples, const circle_function *function, const arc *over) {
    wangle middle = wsincos(over->middle);
    for (int j = 0; j < CIRCLE_SAMPLES; j++) {
        wide along = splat((1 + function->table->cosines[j]) / 2);
        wide across = over->scale * over->scale * (1 - along);
        wide share = 1 / (along + across);
        wangle turn = {over->scale * function->table->sines[j] * share, (along - across) * share};
        samples[j] = function->at(function->context, wangle_sum(middle, turn)) *
                     eighth_power(along + across);
    }
}

/* Also measures the noise, by the harmonic after the last, which is zero but for rounding. */
static void fit_arc(wide *terms, arc *over, const circle_function *function) {
    const circle_table *table = function->table;
    wide samples[CIRCLE_SAMPLES];
    sample_arc(samples, function, over);
    wangle beyond = {splat(0), splat(0)};
    wide size = splat(0);
    for (int j = 0; j < CIRCLE_SAMPLES; j++) {
        int turn = j * (ROOT_DEGREE / 2 + 1) % CIRCLE_SAMPLES;
        beyond.cosine = madd(samples[j], splat(table->cosines[turn]), beyond.cosine);
        beyond.sine = madd(samples[j], splat(table->sines[turn]), beyond.sine);
        size = wmax(size, wabs(samples[j]));
    }
    over->size = size;
    wide share = 1 / size;
    over->noise = (wabs(beyond.cosine) + wabs(beyond.sine)) * share * 0.25 + 2 * REAL_EPSILON;
    for (int i = 0; i <= ROOT_DEGREE; i++) {
        wide term = splat(0);
        for (int j = 0; j < CIRCLE_SAMPLES; j++) {
            term = madd(samples[j], splat(table->weights[i][j]), term);
        }
        terms[i] = term * share;
    }
}

/* The function's value where the arc's polynomial has this one. */
static wide function_value(const arc *over, wide t, wide value) {
    wide tangent = over->scale * t;
    return value * over->size / eighth_power(madd(tangent, tangent, splat(1)));
}

/* The least value of the arc's polynomial whose sign can be trusted. */
static wide doubt_at(const arc *over, wide t) {
    return over->noise * eighth_power(madd(t, t, splat(1))) * CLEAR_OF_NOISE;
}

static void add_mark(lane_marks *own, mark added) {
    if (own->count < MOST_CIRCLE_MARKS) {
        own->items[own->count++] = added;
    }
}

static void add_marks(lane_marks *marks, mark_kind kind, const arc *over, wide t, mask lanes) {
    if (!any(lanes)) {
        return;
    }
    wide angle = madd(watan2(over->scale * t, splat(1)), splat(2), over->middle);
    wide doubt = kind == UNCLEAR ? function_value(over, t, doubt_at(over, t)) : splat(0);
    for (unsigned bits = mask_bits(lanes); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        add_mark(&marks[lane], (mark){kind, lane_get(&angle, lane), lane_get(&over->scale, lane),
                                      lane_get(&doubt, lane)});
    }
}

static void mark_arc(lane_marks *marks, interval_polynomial *fitted, const arc *over,
                     double nearness, mask lanes) {
    interval_solve(fitted, lanes);
    for (int slot = 0; slot < fitted->roots.most; slot++) {
        add_marks(marks, ROOT, over, fitted->roots.at[slot],
                  lanes_with_slot(fitted->roots.counts, slot));
    }
    for (int slot = 0; slot < fitted->extrema.most; slot++) {
        mask is_there = lanes_with_slot(fitted->extrema.counts, slot);
        wide t = fitted->extrema.at[slot];
        wide value = polynomial_at(fitted->terms, ROOT_DEGREE, t);
        add_marks(marks, UNCLEAR, over, t, is_there & less_equal(wabs(value), doubt_at(over, t)));
        /* NaN unless the parabola here curves away from zero. */
        wide imaginary = wsqrt(value / polynomial_at(fitted->bend, ROOT_DEGREE - 2, t));
        mask is_near = is_there & less(imaginary * over->scale, splat(nearness / 2));
        add_marks(marks, BESIDE_NEAR_MISS, over, t - imaginary, is_near);
        add_marks(marks, BESIDE_NEAR_MISS, over, t + imaginary, is_near);
    }
}

/* Gives the noise. A function that is all noise has no marks. */
static wide mark_circle(lane_marks *marks, const circle_function *function, mask lanes) {
    interval_polynomial halves[2];
    arc half = {splat(0), splat(1)};
    fit_arc(halves[0].terms, &half, function);
    for (int i = 0; i <= ROOT_DEGREE; i++) {
        halves[1].terms[ROOT_DEGREE - i] = i % 2 ? -halves[0].terms[i] : halves[0].terms[i];
    }
    lanes &= less(half.noise, splat(1e-2));
    mark_arc(marks, &halves[0], &half, function->nearness, lanes);
    half.middle = splat(PI);
    mark_arc(marks, &halves[1], &half, function->nearness, lanes);
    return half.noise;
}

/* The unclear mark of the widest arc, if a closer look may help. */
static const mark *next_unclear(const lane_marks *own) {
    const mark *next = NULL;
    for (const mark *each = own->items; each < own->items + own->count; each++) {
        if (each->kind == UNCLEAR && each->scale > (next ? next->scale : LEAST_SCALE / ZOOM)) {
            next = each;
        }
    }
    return next;
}

static void forget_arc(lane_marks *own, double middle, double scale) {
    double half_width = 2 * atan(scale);
    int kept = 0;
    for (int i = 0; i < own->count; i++) {
        if (fabs(angle_wrapped(own->items[i].angle - middle)) > half_width) {
            own->items[kept++] = own->items[i];
        }
    }
    own->count = kept;
}

/* Where the function is still in doubt at an end of a short arc, the next one goes on from there.
 */
static void mark_ends(lane_marks *marks, const mark *unclear, const wide *terms, const arc *close,
                      unsigned lanes) {
    for (int side = -1; side <= 1; side += 2) {
        wide end =
            function_value(close, splat(side), polynomial_at(terms, ROOT_DEGREE, splat(side)));
        for (unsigned bits = lanes; bits; bits &= bits - 1) {
            int lane = __builtin_ctz(bits);
            mark next = unclear[lane];
            if (next.side != -side && fabs(lane_get(&end, lane)) <= next.doubt) {
                next.angle += side * STRIDE * 2 * atan(next.scale * ZOOM);
                next.side = side;
                add_mark(&marks[lane], next);
            }
        }
    }
}

/* Marks a short arc about an unclear mark of each lane afresh. False if no lane has one. */
static bool zoom_in(int *zooms, lane_marks *marks, const circle_function *function) {
    arc close = {splat(0), splat(1)};
    mark unclear[LANES];
    unsigned lanes = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const mark *next = next_unclear(&marks[lane]);
        if (next) {
            unclear[lane] = *next;
            lane_set(&close.middle, lane, next->angle);
            lane_set(&close.scale, lane, next->scale * ZOOM);
            forget_arc(&marks[lane], next->angle, next->scale * ZOOM);
            lanes |= 1U << lane;
            zooms[lane]++;
        }
    }
    if (lanes) {
        interval_polynomial fitted;
        fit_arc(fitted.terms, &close, function);
        mark_arc(marks, &fitted, &close, function->nearness, mask_of(lanes));
        mark_ends(marks, unclear, fitted.terms, &close, lanes);
        add_marks(marks, UNCLEAR, &close, splat(0),
                  mask_of(lanes) & unless(less(close.noise, splat(MOST_NOISE))));
    }
    return lanes != 0;
}

void circle_roots_find(circle_roots *out, const circle_function *function, mask lanes) {
    lane_marks marks[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        marks[lane].count = out->counts[lane] = out->crossings[lane] = out->zooms[lane] = 0;
    }
    out->noise = mark_circle(marks, function, lanes);
    for (int zooms = 0; zooms < MOST_ZOOMS && zoom_in(out->zooms, marks, function);) {
        zooms++;
    }
    unsigned unclear = 0;
    for (int lane = 0; lane < LANES; lane++) {
        for (const mark *each = marks[lane].items; each < marks[lane].items + marks[lane].count;
             each++) {
            if (each->kind == UNCLEAR) {
                unclear |= 1U << lane;
            } else {
                lane_set(&out->angles[out->counts[lane]++], lane, each->angle);
                out->crossings[lane] += each->kind == ROOT;
            }
        }
        bool is_amiss = out->crossings[lane] % 2 || marks[lane].count == MOST_CIRCLE_MARKS;
        unclear |= (unsigned)is_amiss << lane;
    }
    out->is_clear = less(out->noise, splat(MOST_NOISE)) & unless(mask_of(unclear));
}
