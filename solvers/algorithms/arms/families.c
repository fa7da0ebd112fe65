/* The closed forms (Pieper 1968). Each finds two quantities that the special axes leave unchanged,
 * solves them for two angles (see `coupling`), and reads the other angles off one at a time.
 *
 * Frame k is at the end of link k, with axis k + 1 as its z. In the code, links count from 0.
 * Each stage loops over all the branches before the next begins. They are independent, so the CPU
 * overlaps their square roots and arctangents, which it cannot do along one branch. */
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

/* A coupling has four solutions. In an arm each then splits in two, as branches i and i + HALF. */
enum { HALF = MOST_BRANCHES / 2 };

static void record(branches *self, int index, const wangle *turns) {
    for (int i = 0; i < HALF; i++) {
        self->angles[index][i] = self->angles[index][i + HALF] = angle_of(turns[i]);
    }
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

/* Records the first three angles, and gives their turns. */
static void place_point(branches *self, wangle (*turns)[HALF], wvec target) {
    const lane_link *two = &self->links[1];
    coupling system = point_equations(self, target);
    coupled_points found[HALF];
    coupling_solve(found, &system, 0);
    bool shoulder_is_p = self->shape.separating_link == 1;
    for (int i = 0; i < HALF; i++) {
        self->miss[i] = found[i].miss;
        wpoint shoulder = shoulder_is_p ? found[i].p : found[i].q;
        wpoint elbow = shoulder_is_p ? found[i].q : found[i].p;
        turns[0][i] = turn_between(self, 0, shoulder, wpoint_of(target));
        turns[2][i] = turn_between(self, 2, wpoint_of(self->point), elbow);
    }
    for (int i = 0; i < HALF; i++) {
        wpoint elbow = wpoint_turn(wpoint_of(self->point), turns[2][i]);
        wpoint held = {elbow.x + two->a,
                       elbow.y * two->twist_cosine - self->point.z * two->twist_sine};
        wvec wanted = point_after(&self->links[0], turns[0][i], target);
        turns[1][i] = turn_between(self, 1, held, wpoint_of(wanted));
    }
    for (int k = 0; k < 3; k++) {
        record(self, k, turns[k]);
    }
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

/* The last turn, from the target's x axis in the frame before link 4. */
LANE_INLINE wangle roll_towards(const lane_link *links, wangle fourth, wangle fifth, wvec x) {
    x = direction_after(&links[4], fifth, direction_after(&links[3], fourth, x));
    return (wangle){x.y, x.x};
}

/* Angles 4 and 6 of the branches from `first` on, for the given bends. */
static void aim_wrist(branches *self, int first, const sight *seen, const wangle *bends) {
    wangle fourth[HALF];
    wangle sixth[HALF];
    for (int i = 0; i < HALF; i++) {
        fourth[i] =
            turn_between(self, 3, bent_axis(&self->links[3], bends[i]), wpoint_of(seen[i].z));
    }
    for (int i = 0; i < HALF; i++) {
        sixth[i] = roll_towards(self->links, fourth[i], bends[i], seen[i].x);
    }
    for (int i = 0; i < HALF; i++) {
        self->angles[3][first + i] = angle_of(fourth[i]);
        self->angles[5][first + i] = angle_of(sixth[i]);
    }
}

static void solve_spherical_wrist(branches *self, sight target) {
    const lane_link *links = self->links;
    wangle turns[3][HALF];
    place_point(self, turns, target.origin);
    sight seen[HALF];
    wangle bends[HALF];
    for (int i = 0; i < HALF; i++) {
        seen[i] = target;
        UNROLLED
        for (int k = 0; k < 3; k++) {
            seen[i].z = direction_after(&links[k], turns[k][i], seen[i].z);
            seen[i].x = direction_after(&links[k], turns[k][i], seen[i].x);
        }
    }
    for (int i = 0; i < HALF; i++) {
        bends[i] = bend_towards(&self->miss[i], &links[3], seen[i].z);
    }
    record(self, 4, bends);
    aim_wrist(self, 0, seen, bends);

    /* The wrist also bends the other way. If its axes are square, its ends just turn round. */
    for (int i = 0; i < HALF; i++) {
        self->miss[i + HALF] = self->miss[i];
        self->angles[3][i + HALF] = self->angles[3][i] + REAL_PI;
        self->angles[4][i + HALF] = -self->angles[4][i];
        self->angles[5][i + HALF] = self->angles[5][i] + REAL_PI;
        bends[i].sine = -bends[i].sine;
    }
    if (!self->has_square_wrist) {
        aim_wrist(self, HALF, seen, bends);
    }
}

/* ---- Three parallel axes ---- */

/* Completes each branch both ways: links `first` and the next reach its wrist in their plane, and
 * the third brings the sum of the three angles to its heading. */
static void finish_in_plane(branches *self, int first, const wpoint *wrists,
                            const wangle *headings) {
    real upper = self->links[first].a;
    real fore = self->links[first + 1].a;
    wangle elbows[HALF]; /* times 2 upper fore */
    for (int i = 0; i < HALF; i++) {
        wide squared = wpoint_dot(wrists[i], wrists[i]);
        wide distance = wsqrt(squared);
        wide to_straight = (upper + fore) - distance;
        wide to_folded = distance - wabs(splat(upper - fore));
        self->miss[i] += wmax(splat(0), -wmin(to_straight, to_folded));
        self->miss[i + HALF] = self->miss[i];
        /* Heron's formula. */
        elbows[i] = (wangle){wsqrt(wmax(splat(0), to_straight) * (distance + (upper + fore)) *
                                   wmax(splat(0), to_folded) * (distance + distance - to_folded)),
                             squared - (upper * upper + fore * fore)};
    }
    record(self, first + 1, elbows);
    record(self, first + 2, headings);
    for (int i = 0; i < HALF; i++) {
        wide lead = watan2(elbows[i].sine, elbows[i].cosine + 2 * upper * upper);
        wide bearing = watan2(wrists[i].y, wrists[i].x);
        self->angles[first][i] = bearing - lead;
        self->angles[first][i + HALF] = bearing + lead;
        self->angles[first + 1][i + HALF] = -self->angles[first + 1][i];
    }
    for (int i = 0; i < MOST_BRANCHES; i++) {
        self->angles[first + 2][i] -= self->angles[first][i] + self->angles[first + 1][i];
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

/* Solves for angle 1 and another, which are p and q on unit circles. Records the
 * first, and gives the other's turns and what frame 1 sees. */
static void tilt_plane(branches *self, sight *seen, wangle *turns, const wline *sides,
                       const real *gains, sight target) {
    coupling system = {
        {sides[0], sides[1]}, {gains[0], gains[1]}, splat(1), splat(1), reference_angle(self, 0)};
    coupled_points found[HALF];
    self->singular |= coupling_solve(found, &system, self->negligible);
    wangle first[HALF];
    for (int i = 0; i < HALF; i++) {
        self->miss[i] = found[i].miss;
        first[i] = (wangle){found[i].p.y, found[i].p.x};
        turns[i] = (wangle){found[i].q.y, found[i].q.x};
    }
    for (int i = 0; i < HALF; i++) {
        seen[i] = sight_after(self->links, first[i], target);
    }
    record(self, 0, first);
}

/* Joints 2, 3 and 4 change neither the tilt of axis 6 from their axes nor its height along them.
 * The tilt is linear in the cosine of angle 5, and the height in its sine. */
static void solve_parallel_middle(branches *self, sight target) {
    const lane_link *links = self->links;
    const lane_link *four = &links[3];
    const lane_link *five = &links[4];
    real height = links[1].d + links[2].d + four->d + four->twist_cosine * five->d;
    wline sides[] = {along_second_axis(links, target.z, four->twist_cosine * five->twist_cosine),
                     along_second_axis(links, target.origin, height)};
    real gains[] = {-four->twist_sine * five->twist_sine, four->twist_sine * five->a};
    sight seen[HALF];
    wangle bends[HALF];
    tilt_plane(self, seen, bends, sides, gains, target);
    for (int i = 0; five->a == 0 && i < HALF; i += 2) {
        wide counted_already = splat(0);
        bends[i] = bend_towards(&counted_already, four, seen[i].z);
        bends[i + 1] = (wangle){-bends[i].sine, bends[i].cosine};
    }
    wangle headings[HALF];
    wangle rolls[HALF];
    wpoint wrists[HALF];
    for (int i = 0; i < HALF; i++) {
        wpoint hand = {madd(bends[i].cosine, splat(five->a), splat(four->a)),
                       bends[i].sine * (four->twist_cosine * five->a) - four->twist_sine * five->d};
        headings[i] = choose_heading(self, seen[i], bends[i], hand);
        rolls[i] = roll_towards(links, headings[i], bends[i], seen[i].x);
        hand = wpoint_turn(hand, headings[i]);
        wrists[i] = (wpoint){seen[i].origin.x - hand.x, seen[i].origin.y - hand.y};
    }
    record(self, 4, bends);
    record(self, 5, rolls);
    finish_in_plane(self, 1, wrists, headings);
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
    real gains[] = {-two->twist_sine * three->twist_sine, two->a * three->twist_sine};
    sight seen[HALF];
    wangle bends[HALF];
    tilt_plane(self, seen, bends, (wline[]){tilt, distance}, gains, target);
    wangle seconds[HALF];
    wangle headings[HALF];
    wpoint wrists[HALF];
    for (int i = 0; i < HALF; i++) {
        seconds[i] = turn_between(self, 1, bent_axis(two, bends[i]), wpoint_of(seen[i].z));
        sight plane = sight_after(three, bends[i], sight_after(two, seconds[i], seen[i]));
        wrists[i] = wpoint_of(plane.origin);
        headings[i] = (wangle){plane.x.y, plane.x.x};
    }
    record(self, 1, seconds);
    record(self, 2, bends);
    finish_in_plane(self, 3, wrists, headings);
}

void family_solve(branches *self, wframe target) {
    sight seen = {target.position, wquat_z_axis(target.rotation),
                  wquat_rotate(target.rotation, (wvec){splat(1), splat(0), splat(0)})};
    wangle turns[3][HALF];
    switch (self->shape.family) {
    case ARM_LEG:
        place_point(self, turns, target.position);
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
