/* A closed form lists the poses that meet a target exactly, so its empty list leaves open a pose
 * that is within tolerance, above all near a limit or a singular pose. This solves the same
 * equations by bisection, over ranges of angles, and so leaves nothing open.
 *
 * A solved chain is a loop through its target. Take a direction or a point from each of two axes.
 * Their angle, height or distance can be found either way round the loop, and must come out the
 * same. Neither of the two hinges changes it, nor does one that is parallel to the direction or
 * passes through the point, which is how a closed form comes by equations in one unknown.
 *
 * A box of angles is ruled out when some equation misses, at its middle, by more than the hinges
 * and the tolerances can make up. Any other box is halved. Lengths are in reaches. */
#include "bench/judge/reach_proof.h"

#define PROOF_MARGIN 1e-9 /* well above rounding */

enum { MOST_MOVING = 7, MOST_HINGES = 8, MOST_BOXES = 4000, MOST_DEPTH = 200 };
enum { DIRECTION, POINT, FEATURE_KINDS };

/* A feature, as it stands across some hinge's axis. */
typedef struct lever {
    double x, y, length;
} lever;

typedef struct feature {
    bool is_point;
    vector at, across;         /* as the chain places it, and as seen from across the loop's gap */
    lever levers[MOST_HINGES]; /* of `at` */
    lever levers_across[MOST_HINGES];
} feature;

typedef struct hinge {
    int body;
    double middle, half;         /* its range in the box */
    double sine, cosine, chord;  /* of `half` */
    double to_previous, to_next; /* how far along its axis its neighbours' axes are nearest */
    vector origin;               /* from the target */
    const matrix *frame;
} hinge;

typedef struct proof {
    posture *at;
    const ikb_goal *goal;
    const ikb_target *target;
    /* What the goal asks at the least, with its ranges counted as tolerance. */
    bool fixes_point, fixes_axis, fixes_roll;
    matrix basis; /* in the tip's frame; its z is the axis that is fixed */
    double position_tolerance, rotation_tolerance;
    int count, boxes;
    hinge hinges[MOST_HINGES];
    /* Of each hinge and then the tip: as the end of an equation nearer the base, and the other. */
    feature near[MOST_HINGES + 1][FEATURE_KINDS], far[MOST_HINGES + 1][FEATURE_KINDS];
} proof;

/* ---- The chain ---- */

static void set_range(hinge *self, double middle, double half) {
    self->middle = middle;
    self->half = half;
    self->sine = sin(half);
    self->cosine = cos(half);
    self->chord = 2 * sin(lesser(half, M_PI) / 2);
}

/* Every angle that the judge accepts. */
static void open_range(hinge *self, const body *joint, const double *held) {
    bool is_held = joint->freedom_count == 0 && held;
    double lower = is_held ? held[joint->pose_offset] : joint->lower;
    double upper = is_held ? lower : joint->upper;
    double half = lower == upper ? SINGLE_ROUNDING * greater(fabs(lower), 1) : (upper - lower) / 2;
    set_range(self, half < M_PI ? (lower + upper) / 2 : 0, lesser(half, M_PI));
}

/* False for a chain that is too long, or not of independent hinges. */
static bool find_hinges(proof *self, const double *held) {
    const body *bodies = self->at->model->bodies;
    int moving = 0;
    self->count = 0;
    for (int b = self->goal->tip; b >= 0; b = bodies[b].parent) {
        if (bodies[b].kind == BODY_FIXED) {
            continue;
        }
        if (bodies[b].kind != BODY_HINGE || bodies[b].leader >= 0 || self->count == MOST_HINGES) {
            return false;
        }
        memmove(self->hinges + 1, self->hinges, (size_t)self->count++ * sizeof(hinge));
        self->hinges[0] = (hinge){.body = b, .frame = &self->at->links[b].frame};
        open_range(self->hinges, &bodies[b], held);
        moving += bodies[b].freedom_count;
    }
    return moving <= MOST_MOVING;
}

static vector from_target(const proof *self, int link) {
    vector target = self->fixes_point ? vector_at(self->target->position) : (vector){0};
    return scaled(minus(self->at->links[link].position, target), 1 / self->at->model->reach);
}

static void place_hinges(proof *self) {
    for (int k = 0; k < self->count; k++) {
        self->at->joints[self->hinges[k].body].value = self->hinges[k].middle;
    }
    posture_place(self->at);
    for (int k = 0; k < self->count; k++) {
        self->hinges[k].origin = from_target(self, self->hinges[k].body);
    }
}

/* Any point of an axis makes true equations. This one makes the simplest. */
static double nearest_along(const hinge *own, const hinge *other) {
    vector normal = cross(own->frame->z, other->frame->z);
    vector apart = minus(other->origin, own->origin);
    return dot(normal, normal) < 1e-4
               ? dot(apart, own->frame->z)
               : dot(cross(apart, other->frame->z), normal) / dot(normal, normal);
}

static void choose_points(proof *self) {
    place_hinges(self);
    for (hinge *each = self->hinges; each + 1 < self->hinges + self->count; each++) {
        each[0].to_next = nearest_along(&each[0], &each[1]);
        each[1].to_previous = nearest_along(&each[1], &each[0]);
    }
}

/* ---- Features at the middle of a box ---- */

static lever lever_about(const hinge *axis, vector at, bool is_point) {
    vector offset = is_point ? minus(at, axis->origin) : at;
    double x = dot(offset, axis->frame->x);
    double y = dot(offset, axis->frame->y);
    return (lever){x, y, sqrt(x * x + y * y)};
}

/* The motion that takes the tip to its target, or back. */
typedef struct crossing {
    matrix turn;
    vector shift;
} crossing;

/* An equation takes it across the gap to the hinges from `first` to before `end`. */
static void set_feature(feature *out, const proof *self, vector at, bool is_point,
                        const crossing *gap, int first, int end) {
    out->is_point = is_point;
    out->at = at;
    out->across = plus(apply(&gap->turn, at), scaled(gap->shift, is_point));
    for (int k = 0; k < self->count; k++) {
        out->levers[k] = lever_about(&self->hinges[k], at, is_point);
    }
    for (int k = first; k < end; k++) {
        out->levers_across[k] = lever_about(&self->hinges[k], out->across, is_point);
    }
}

static void place_features(proof *self) {
    place_hinges(self);
    matrix tip_frame = posture_link_frame(self->at, self->goal->tip);
    matrix wanted = self->fixes_axis ? matrix_at(self->target->rotation) : tip_frame;
    if (self->fixes_axis && !self->fixes_roll) {
        tip_frame = product(&tip_frame, &self->basis);
        wanted = product(&wanted, &self->basis);
    }
    matrix undo_tip = transposed(&tip_frame);
    const hinge tip = {.origin = from_target(self, self->goal->tip), .frame = &tip_frame};
    crossing onwards = {.turn = product(&wanted, &undo_tip)};
    onwards.shift = scaled(apply(&onwards.turn, tip.origin), -1);
    const crossing back = {transposed(&onwards.turn), tip.origin};
    for (int k = 0; k <= self->count; k++) {
        const hinge *each = k < self->count ? &self->hinges[k] : &tip;
        vector axis = each->frame->z;
        const vector near[] = {axis, plus(each->origin, scaled(axis, each->to_next))};
        const vector far[] = {axis, plus(each->origin, scaled(axis, each->to_previous))};
        for (int kind = 0; kind < FEATURE_KINDS; kind++) {
            set_feature(&self->near[k][kind], self, near[kind], kind, &back, k + 2, self->count);
            set_feature(&self->far[k][kind], self, far[kind], kind, &onwards, 0,
                        k < self->count ? k - 1 : k);
        }
    }
}

/* ---- Equations ---- */

/* A cosine, a height, or minus half a squared distance. The last two count from `*_foot`, a point
 * that moves with the direction. A turn of v about an axis changes each by u . (turned v - v), with
 * points taken from that axis. */
static double pairing(const feature *u, vector u_foot, vector v, bool v_is_point, vector v_foot) {
    if (u->is_point && v_is_point) {
        return -dot(minus(u->at, v), minus(u->at, v)) / 2;
    }
    return dot(u->is_point ? minus(u->at, v_foot) : u->at, v_is_point ? minus(v, u_foot) : v);
}

/* The most that a hinge can add to `sign` times a pairing. `drift` bounds how far the hinges before
 * it have moved u, and grows by its own share. */
static double most_change(const hinge *by, lever u, lever v, double sign, double *drift) {
    double along = sign * (u.x * v.x + u.y * v.y);
    double peak = u.length * v.length;
    double most = along >= peak * by->cosine
                      ? peak
                      : along * by->cosine + fabs(u.x * v.y - u.y * v.x) * by->sine;
    double change = most - along + *drift * v.length * by->chord;
    *drift += u.length * by->chord;
    return change;
}

/* The same for the tip's errors: a turn about the target, which is the origin, and a shift. */
static double tolerated_change(const proof *self, const feature *u, const feature *v,
                               double *drift) {
    double turn = self->rotation_tolerance;
    double shift = self->position_tolerance;
    double u_size = sqrt(dot(u->at, u->at));
    double v_size = sqrt(dot(v->across, v->across));
    double per_shift = u->is_point || v->is_point;
    if (u->is_point && v->is_point) {
        per_shift = norm(minus(u->at, v->across)) + *drift + turn * v_size + shift;
    }
    double change = turn * (u_size + *drift) * v_size + shift * per_shift;
    *drift += turn * u_size + (u->is_point ? shift * (1 + turn) : 0);
    return change + PROOF_MARGIN * (1 + u_size) * (1 + v_size);
}

/* Between a feature of hinge i and one of hinge j, where `count` stands for the tip. */
typedef struct equation {
    int i, j, u_kind, v_kind;
} equation;

/* The hinge to halve: the one that leaves nearly all the slack in an equation that all but fails.
 */
typedef struct choice {
    int hinge;
    equation by;
    double promise;
} choice;

/* How much of an equation's miss the hinges can make up. */
typedef struct slack {
    double sum, most;
    int widest; /* the hinge that gives the most */
} slack;

static void add_slack(slack *self, int hinge_index, double change) {
    self->sum += change;
    if (change > self->most) {
        self->most = change;
        self->widest = hinge_index;
    }
}

/* If the box survives, this may offer a better choice. */
static bool equation_fails(const proof *self, equation tried, choice *best) {
    const hinge *hinges = self->hinges;
    const feature *u = &self->near[tried.i][tried.u_kind];
    const feature *v = &self->far[tried.j][tried.v_kind];
    vector u_foot = self->near[tried.i][POINT].at;
    const feature *v_foot = &self->far[tried.j][POINT];
    double miss = pairing(u, u_foot, v->at, v->is_point, v_foot->at) -
                  pairing(u, u_foot, v->across, v->is_point, v_foot->across);
    double sign = copysign(1, miss);
    /* With this much slack, the equation neither fails nor beats the best. */
    double hopeless = fabs(miss) / lesser(best->promise, 1);
    slack found = {0};
    double drift = 0;
    for (int k = tried.i + 1; k < tried.j && found.sum < hopeless; k++) {
        add_slack(&found, k, most_change(&hinges[k], u->levers[k], v->levers[k], -sign, &drift));
    }
    drift = 0;
    for (int k = tried.i - 1; k >= 0 && found.sum < hopeless; k--) {
        add_slack(&found, k,
                  most_change(&hinges[k], u->levers[k], v->levers_across[k], sign, &drift));
    }
    if (!(found.sum < hopeless)) {
        return false;
    }
    double excess = fabs(miss) - tolerated_change(self, u, v, &drift);
    for (int k = self->count - 1; k > tried.j && found.sum < hopeless; k--) {
        add_slack(&found, k,
                  most_change(&hinges[k], u->levers_across[k], v->levers[k], sign, &drift));
    }
    if (excess > found.sum) {
        return true;
    }
    double share = found.most / found.sum;
    double promise = excess / found.sum * share * share;
    if (excess > 0 && promise > best->promise) {
        *best = (choice){found.widest, tried, promise};
    }
    return false;
}

/* While the roll is free, only the tip's own point and axis are known across the gap. */
static bool some_equation_fails(const proof *self, choice *best) {
    int tip = self->count;
    int kinds = self->fixes_point ? FEATURE_KINDS : POINT;
    for (int j = tip; j >= (self->fixes_roll ? 1 : tip); j--) {
        for (int i = 0; i < (j == tip ? j + 1 : j); i++) {
            for (int u_kind = 0; u_kind < kinds; u_kind++) {
                for (int v_kind = self->fixes_axis ? DIRECTION : POINT; v_kind < kinds; v_kind++) {
                    if (equation_fails(self, (equation){i, j, u_kind, v_kind}, best)) {
                        return true;
                    }
                }
            }
        }
    }
    return false;
}

/* ---- Bisection ---- */

/* `likeliest` is the equation for whose sake the box was made, or NULL. */
static bool box_is_empty(proof *self, const equation *likeliest, int depth) {
    choice best = {.hinge = -1};
    place_features(self);
    if ((likeliest && equation_fails(self, *likeliest, &best)) ||
        some_equation_fails(self, &best)) {
        return true;
    }
    self->boxes += 2;
    if (best.hinge < 0 || depth == MOST_DEPTH || self->boxes > MOST_BOXES) {
        return false;
    }
    hinge *halved = &self->hinges[best.hinge];
    const hinge whole = *halved;
    bool is_empty = true;
    for (int side = -1; side <= 1 && is_empty; side += 2) {
        set_range(halved, whole.middle + side * whole.half / 2, whole.half / 2);
        is_empty = box_is_empty(self, &best.by, depth + 1);
    }
    *halved = whole;
    return is_empty;
}

/* A rotation vector tilts an axis by no more than its part across that axis. So one wide range
 * leaves the roll about its axis free, and the other two add to the tolerance. Gives what is added.
 */
static double relax_rotation(proof *self) {
    const double wide = 0.1;
    const double(*ranges)[2] = self->goal->within + ROTATION_RANGES;
    int widest = 0;
    for (int axis = 1; axis < 3; axis++) {
        widest = range_extent(ranges[axis]) > range_extent(ranges[widest]) ? axis : widest;
    }
    self->fixes_roll = wants_orientation(self->goal) && range_extent(ranges[widest]) < wide;
    self->basis = frame_around(self->goal->match == IKB_MATCH_AXIS
                                   ? vector_at(self->goal->forward)
                                   : (vector){widest == 0, widest == 1, widest == 2});
    return self->fixes_roll ? goal_leeway(self->goal, ROTATION_RANGES)
                            : hypot(range_extent(ranges[(widest + 1) % 3]),
                                    range_extent(ranges[(widest + 2) % 3]));
}

/* Widens the goal to one that the equations can state. False if nothing of it is left. */
static bool relax_goal(proof *self, const goal_terms *terms) {
    double distance = terms->position_tolerance + goal_leeway(self->goal, POSITION_RANGES);
    double tilt = relax_rotation(self);
    self->fixes_point = wants_position(self->goal) && isfinite(distance);
    self->fixes_axis = goal_matches_rotation(self->goal) && tilt < 2;
    self->position_tolerance = self->fixes_point ? distance / self->at->model->reach : 0;
    self->rotation_tolerance = self->fixes_axis ? terms->rotation_tolerance + tilt : 0;
    return self->goal->relative_to < 0 && (self->fixes_point || self->fixes_axis);
}

bool reach_disprove(posture *scratch, const double *held, const ikb_target *targets) {
    const model *of = scratch->model;
    proof self;
    self.at = scratch;
    for (int g = 0; g < of->goal_count; g++) {
        self.goal = ikb_task_goal(of->task, g);
        self.target = &targets[g];
        self.boxes = 0;
        if (relax_goal(&self, &of->goals[g]) && find_hinges(&self, held)) {
            choose_points(&self);
            if (box_is_empty(&self, NULL, 0)) {
                return true;
            }
        }
    }
    return false;
}
