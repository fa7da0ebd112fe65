/* The closed forms (Pieper 1968). Each finds two quantities that the special axes leave unchanged,
 * solves them for two angles (see `coupling`), and reads the other angles off one at a time.
 *
 * Frame k is at the end of link k, with axis k + 1 as its z. In the code, links count from 0. */
#include "solvers/algorithms/arms/branches.h"
#include "solvers/algorithms/arms/circles.h"

/* The target as some frame sees it: the last frame's origin, and its z and x axes. */
typedef struct sight {
    wvec origin, z, x;
} sight;

/* A direction in the frame before a link, as the frame after it sees it. */
LANE_INLINE wvec direction_after(const lane_link *link, wangle theta, wvec v) {
    wpoint turned = wpoint_unturn(wpoint_of(v), theta);
    wpoint twisted = wpoint_unturn((wpoint){turned.y, v.z},
                                   (wangle){splat(link->twist_sine), splat(link->twist_cosine)});
    return (wvec){turned.x, twisted.x, twisted.y};
}

LANE_INLINE wvec point_after(const lane_link *link, wangle theta, wvec p) {
    wvec seen = direction_after(link, theta, (wvec){p.x, p.y, p.z - link->d});
    return (wvec){seen.x - link->a, seen.y, seen.z};
}

LANE_INLINE sight sight_after(const lane_link *link, wangle theta, sight s) {
    return (sight){point_after(link, theta, s.origin), direction_after(link, theta, s.z),
                   direction_after(link, theta, s.x)};
}

/* Records the angle of one link as its hinge's value: that nearest the reference, or the next whole
 * turn if only that is within the limits. */
LANE_INLINE void set_angle(const branches *self, branch *b, int index, wide theta) {
    const lane_link *link = &self->links[index];
    wide reference = self->reference[link->hinge];
    wide value = reference + wrap_angle(madd(theta - link->offset, splat(link->sign), -reference));
    if (link->bounded) {
        wide inside = wclamp(value, splat(link->lower), splat(link->upper));
        wide excess = value - inside;
        wide other = value - times_sign(splat(2 * REAL_PI), excess);
        wide other_inside = wclamp(other, splat(link->lower), splat(link->upper));
        wide other_excess = wabs(other - other_inside);
        value = pick(less(other_excess, wabs(excess)), other_inside, inside);
        b->miss += wmin(other_excess, wabs(excess));
    }
    b->values[index] = value;
    b->distance = madd(value - reference, value - reference, b->distance);
}

LANE_INLINE wide angle_of(wangle turn) {
    return watan2(turn.sine, turn.cosine);
}

LANE_INLINE wide reference_angle(const branches *self, int index) {
    const lane_link *link = &self->links[index];
    return madd(self->reference[link->hinge], splat(link->sign), splat(link->offset));
}

/* The turn of a link that takes one point towards another. If they are on its axis, any will do. */
LANE_INLINE wangle turn_between(branches *self, int index, wpoint from, wpoint to) {
    wangle turn = {nmadd(from.y, to.x, from.x * to.y), wpoint_dot(from, to)};
    wide length = wsqrt(madd(turn.sine, turn.sine, turn.cosine * turn.cosine));
    wide scale = 1 / length;
    turn = (wangle){turn.sine * scale, turn.cosine * scale};
    wide least = wmin(wpoint_dot(from, from), wpoint_dot(to, to));
    mask open = less(least, splat(self->negligible * self->negligible)) |
                less(length, splat(BY_PRECISION(1e-15F, 1e-100)));
    if (any(open)) {
        wangle kept = wsincos(reference_angle(self, index));
        turn = (wangle){pick(open, kept.sine, turn.sine), pick(open, kept.cosine, turn.cosine)};
        self->singular |= open;
    }
    return turn;
}

/* turn_between, recorded. */
static wangle set_turn(branches *self, branch *b, int index, wpoint from, wpoint to) {
    wangle turn = turn_between(self, index, from, to);
    set_angle(self, b, index, angle_of(turn));
    return turn;
}

LANE_INLINE wangle set_direction(branches *self, branch *b, int index, wpoint direction) {
    return set_turn(self, b, index, (wpoint){splat(1), splat(0)}, direction);
}

LANE_INLINE branch begun(wide miss) {
    return (branch){.distance = splat(0), .miss = miss};
}

/* ---- Three joints that place a point ---- */

/* Joint 2 changes neither the point's height along axis 2 nor its distance from a point of that
 * axis. Both are linear in the target as joint 1 turns it back, (X1, Y1), and in the point as joint
 * 3 turns it, (X3, Y3). With s and c for the twists' sines and cosines:
 *
 *     s1 Y1 + s2 Y3 = height,      a1 X1 + a2 X3 + d2 s2 Y3 = distance. */
static coupling point_equations(const branches *self, wvec target) {
    const lane_link *one = &self->links[0];
    const lane_link *two = &self->links[1];
    wvec point = self->point;
    wide lift = point.z * two->twist_cosine;
    wide height = target.z * one->twist_cosine - lift - two->d;
    wide distance = (wvec_dot(target, target) - wvec_dot(point, point) +
                     (one->a * one->a - two->a * two->a - two->d * two->d)) *
                        REAL(0.5) -
                    lift * two->d;
    wide target_radius = wsqrt(wpoint_dot(wpoint_of(target), wpoint_of(target)));
    wide point_radius = wsqrt(wpoint_dot(wpoint_of(point), wpoint_of(point)));
    if (self->shape.separating_link == 0) {
        return (coupling){{{{splat(-two->a), splat(-two->d * two->twist_sine)}, distance},
                           {{splat(0), splat(-two->twist_sine)}, height}},
                          {one->a, one->twist_sine},
                          point_radius,
                          target_radius};
    }
    return (coupling){
        {{{splat(-one->a), splat(two->d * one->twist_sine)}, distance - height * two->d},
         {{splat(0), splat(-one->twist_sine)}, height}},
        {two->a, two->twist_sine},
        target_radius,
        point_radius};
}

/* Fills four branches as far as joint 3, with the three turns of each. */
static void place_point(branches *self, branch *out, wangle (*turns)[3], wvec target) {
    const lane_link *two = &self->links[1];
    coupling system = point_equations(self, target);
    coupled_points found[4];
    coupling_solve(found, &system, 0);
    bool shoulder_is_p = self->shape.separating_link == 1;
    for (int i = 0; i < 4; i++) {
        out[i] = begun(found[i].miss);
        wpoint shoulder = shoulder_is_p ? found[i].p : found[i].q;
        wpoint elbow = shoulder_is_p ? found[i].q : found[i].p;
        turns[i][0] = set_turn(self, &out[i], 0, shoulder, wpoint_of(target));
        turns[i][2] = set_turn(self, &out[i], 2, wpoint_of(self->point), elbow);
        elbow = wpoint_turn(wpoint_of(self->point), turns[i][2]);
        wpoint held = {elbow.x + two->a,
                       elbow.y * two->twist_cosine - self->point.z * two->twist_sine};
        wvec wanted = point_after(&self->links[0], turns[i][0], target);
        turns[i][1] = set_turn(self, &out[i], 1, held, wpoint_of(wanted));
    }
}

static void solve_leg(branches *self, wvec target) {
    wangle turns[4][3];
    place_point(self, self->found, turns, target);
    self->count = 4;
}

/* ---- Two joints that point an axis ---- */

/* Axis `first + 2` as link `first` would hold it without turning, for a bend at the joint between.
 * Its z is the product of the twists' cosines, less that of their sines times cos(bend). */
LANE_INLINE wpoint bent_axis(const lane_link *first, wangle bend) {
    const lane_link *second = first + 1;
    return (wpoint){bend.sine * second->twist_sine,
                    nmadd(bend.cosine, splat(first->twist_cosine * second->twist_sine),
                          splat(-first->twist_sine * second->twist_cosine))};
}

/* The positive bend that can point that axis along `z`. The sine comes from z's own small parts,
 * and not from the cosine, which keeps it exact when the wrist is almost straight. */
LANE_INLINE wangle bend_towards(wide *miss, const lane_link *first, wvec z) {
    const lane_link *second = first + 1;
    wangle bend = {splat(0), (first->twist_cosine * second->twist_cosine - z.z) *
                                 (1 / (first->twist_sine * second->twist_sine))};
    wide lean = wsqrt(wpoint_dot(wpoint_of(z), wpoint_of(z)));
    bend.sine = other_side(miss, lean, bent_axis(first, bend).y) * (1 / second->twist_sine);
    return bend;
}

/* The last angle, from the target's x axis in the frame before link 4. */
LANE_INLINE void set_roll(branches *self, branch *b, wangle fourth, wangle fifth, wvec x) {
    x = direction_after(&self->links[4], fifth, direction_after(&self->links[3], fourth, x));
    set_angle(self, b, 5, watan2(x.y, x.x));
}

static void solve_spherical_wrist(branches *self, sight target) {
    const lane_link *links = self->links;
    branch placed[4];
    wangle turns[4][3];
    place_point(self, placed, turns, target.origin);
    for (int i = 0; i < 4; i++) {
        sight seen = target;
        UNROLLED
        for (int k = 0; k < 3; k++) {
            seen = sight_after(&links[k], turns[i][k], seen);
        }
        wangle bend = bend_towards(&placed[i].miss, &links[3], seen.z);
        wide angle = angle_of(bend);
        for (int flip = 0; flip < 2; flip++) {
            branch *b = &self->found[self->count++];
            *b = placed[i];
            set_angle(self, b, 4, angle);
            wangle fourth = set_turn(self, b, 3, bent_axis(&links[3], bend), wpoint_of(seen.z));
            set_roll(self, b, fourth, bend, seen.x);
            bend.sine = -bend.sine;
            angle = -angle;
        }
    }
}

/* ---- Three parallel axes ---- */

/* Completes a branch both ways: links `first` and the next reach `wrist` in their plane, and the
 * third brings the sum of the three angles to `heading`. */
static void finish_in_plane(branches *self, branch *so_far, int first, wpoint wrist, wide heading) {
    real upper = self->links[first].a;
    real fore = self->links[first + 1].a;
    wide squared = wpoint_dot(wrist, wrist);
    wide distance = wsqrt(squared);
    wide to_straight = (upper + fore) - distance;
    wide to_folded = distance - wabs(splat(upper - fore));
    so_far->miss += wmax(splat(0), -wmin(to_straight, to_folded));
    /* Heron's formula. Both are times 2 upper fore. */
    wangle elbow = {wsqrt(wmax(splat(0), to_straight) * (distance + (upper + fore)) *
                          wmax(splat(0), to_folded) * (distance + distance - to_folded)),
                    squared - (upper * upper + fore * fore)};
    wide bend = angle_of(elbow);
    wide lead = watan2(elbow.sine, elbow.cosine + 2 * upper * upper);
    wide bearing = watan2(wrist.y, wrist.x);
    for (int flip = 0; flip < 2; flip++) {
        branch *b = &self->found[self->count++];
        *b = *so_far;
        set_angle(self, b, first, bearing - lead);
        set_angle(self, b, first + 1, bend);
        set_angle(self, b, first + 2, heading - (bearing - lead) - bend);
        bend = -bend;
        lead = -lead;
    }
}

/* Axis 2 dotted with `v`, as a function of (cos, sin) of the first angle. */
LANE_INLINE wline along_second_axis(const lane_link *one, wvec v, real less_this) {
    return (wline){{v.y * -one->twist_sine, v.x * one->twist_sine},
                   v.z * one->twist_cosine - less_this};
}

/* With a straight wrist, axis 6 is parallel too and any heading points it. Keeps the heading, or
 * turns it just enough that `hand`, so turned, leaves the elbow a distance that it can span. */
static wangle reachable_heading(const branches *self, wangle heading, wpoint target, wpoint hand,
                                mask straight) {
    real longest = self->links[1].a + self->links[2].a;
    wide shortest = wabs(splat(self->links[1].a - self->links[2].a));
    wline squared = {
        {-2 * wpoint_dot(target, hand), 2 * nmadd(target.y, hand.x, target.x * hand.y)},
        wpoint_dot(target, target) + wpoint_dot(hand, hand)};
    wpoint now = {heading.cosine, heading.sine};
    wide present = wline_at(squared, now);
    wide allowed = wclamp(present, shortest * shortest, splat(longest * longest));
    squared.constant -= allowed;
    crossings found = line_meets_circle(squared, splat(1));
    mask second = less(wpoint_dot(found.at[0], now), wpoint_dot(found.at[1], now));
    mask moves = straight & less(splat(0), wabs(present - allowed)) &
                 less(splat(REAL(0.5)), wpoint_dot(found.at[0], found.at[0]));
    return (wangle){pick(moves, pick(second, found.at[1].y, found.at[0].y), heading.sine),
                    pick(moves, pick(second, found.at[1].x, found.at[0].x), heading.cosine)};
}

/* The sum of angles 2, 3 and 4, which points axis 6. */
static wangle choose_heading(branches *self, sight seen, wangle bend, wpoint hand) {
    wpoint lean = wpoint_of(seen.z);
    wangle heading = turn_between(self, 3, bent_axis(&self->links[3], bend), lean);
    mask straight = less(wpoint_dot(lean, lean), splat(self->slack * self->slack));
    if (!any(straight)) {
        return heading;
    }
    wangle kept =
        wsincos(reference_angle(self, 1) + reference_angle(self, 2) + reference_angle(self, 3));
    mask open = less(wpoint_dot(lean, lean), splat(self->negligible * self->negligible));
    heading =
        (wangle){pick(open, kept.sine, heading.sine), pick(open, kept.cosine, heading.cosine)};
    return reachable_heading(self, heading, wpoint_of(seen.origin), hand, straight);
}

/* Joints 2, 3 and 4 change neither the tilt of axis 6 from their axes nor its height along them.
 * The tilt is linear in the cosine of angle 5, and the height in its sine. */
static void solve_parallel_middle(branches *self, sight target) {
    const lane_link *links = self->links;
    const lane_link *four = &links[3];
    const lane_link *five = &links[4];
    real height = links[1].d + links[2].d + four->d + four->twist_cosine * five->d;
    coupling system = {{along_second_axis(links, target.z, four->twist_cosine * five->twist_cosine),
                        along_second_axis(links, target.origin, height)},
                       {-four->twist_sine * five->twist_sine, four->twist_sine * five->a},
                       splat(1),
                       splat(1),
                       reference_angle(self, 0)};
    coupled_points found[4];
    self->singular |= coupling_solve(found, &system, self->negligible);
    for (int i = 0; i < 4; i++) {
        branch b = begun(found[i].miss);
        sight seen = sight_after(links, set_direction(self, &b, 0, found[i].p), target);
        wangle bend = {found[i].q.y, found[i].q.x};
        if (five->a == 0) {
            bend = bend_towards(&b.miss, four, seen.z);
            bend.sine = i % 2 ? -bend.sine : bend.sine;
            set_angle(self, &b, 4, angle_of(bend));
        } else {
            bend = set_direction(self, &b, 4, found[i].q);
        }
        wpoint hand = {madd(bend.cosine, splat(five->a), splat(four->a)),
                       bend.sine * (four->twist_cosine * five->a) - four->twist_sine * five->d};
        wangle heading = choose_heading(self, seen, bend, hand);
        set_roll(self, &b, heading, bend, seen.x);
        hand = wpoint_turn(hand, heading);
        finish_in_plane(self, &b, 1, (wpoint){seen.origin.x - hand.x, seen.origin.y - hand.y},
                        angle_of(heading));
    }
}

/* The first three joints must bring the plane of the last three to the target's. Joint 2 changes
 * neither that plane's tilt from axis 2 nor its distance from a point of that axis. The tilt is
 * linear in the cosine of angle 3, and the distance in its sine. */
static void solve_parallel_end(branches *self, sight target) {
    const lane_link *links = self->links;
    const lane_link *two = &links[1];
    const lane_link *three = &links[2];
    wline tilt = along_second_axis(links, target.z, 0);
    wline distance = {{nmadd(tilt.normal.x, splat(two->d), target.z.x * -links->a),
                       nmadd(tilt.normal.y, splat(two->d), target.z.y * -links->a)},
                      nmadd(tilt.constant, splat(two->d), wvec_dot(target.z, target.origin)) -
                          (three->d * three->twist_cosine + links[3].d + links[4].d)};
    tilt.constant -= two->twist_cosine * three->twist_cosine;
    coupling system = {{tilt, distance},
                       {-two->twist_sine * three->twist_sine, two->a * three->twist_sine},
                       splat(1),
                       splat(1),
                       reference_angle(self, 0)};
    coupled_points found[4];
    self->singular |= coupling_solve(found, &system, self->negligible);
    for (int i = 0; i < 4; i++) {
        branch b = begun(found[i].miss);
        sight seen = sight_after(links, set_direction(self, &b, 0, found[i].p), target);
        wangle bend = set_direction(self, &b, 2, found[i].q);
        wangle second = set_turn(self, &b, 1, bent_axis(two, bend), wpoint_of(seen.z));
        seen = sight_after(three, bend, sight_after(two, second, seen));
        finish_in_plane(self, &b, 3, wpoint_of(seen.origin), watan2(seen.x.y, seen.x.x));
    }
}

void family_solve(branches *self, wframe target) {
    sight seen = {target.position, wquat_z_axis(target.rotation),
                  wquat_rotate(target.rotation, (wvec){splat(1), splat(0), splat(0)})};
    switch (self->shape.family) {
    case ARM_LEG:
        solve_leg(self, target.position);
        break;
    case ARM_SPHERICAL_WRIST:
        solve_spherical_wrist(self, seen);
        break;
    case ARM_PARALLEL_MIDDLE:
        solve_parallel_middle(self, seen);
        break;
    case ARM_PARALLEL_END:
        solve_parallel_end(self, seen);
        break;
    }
}
