/* Signed distances against closed forms, and against a search over directions. */
#include "tests/distance/shapes.h"

#include "scenarios/distance/solid.h"

#define UPRIGHT                                                                                    \
    { 0, 0, 0, 1 }
#define ALONG_X                                                                                    \
    { 0, M_SQRT1_2, 0, M_SQRT1_2 }
#define ALONG_Y                                                                                    \
    { M_SQRT1_2, 0, 0, M_SQRT1_2 }
#define SPUN_45                                                                                    \
    { 0, 0, 0.3826834323650898, 0.9238795325112867 }

#define SPHERE(r, x, y, z)                                                                         \
    { {{x, y, z}, UPRIGHT}, {0, 0, 0}, r, IKB_SPHERE }
#define CAPSULE(r, h, turn, x, y, z)                                                               \
    { {{x, y, z}, turn}, {0, 0, h}, r, IKB_CAPSULE }
#define CYLINDER(r, h, turn, x, y, z)                                                              \
    { {{x, y, z}, turn}, {0, 0, h}, r, IKB_CYLINDER }
#define CUBE(h, turn, x, y, z)                                                                     \
    { {{x, y, z}, turn}, {h, h, h}, 0, IKB_BOX }

TEST(degenerate_placements_have_their_closed_forms) {
    static const struct {
        ikb_shape first, second;
        double distance;
    } cases[] = {
        {SPHERE(1, 0, 0, 0), SPHERE(2, 0, 0, 0), -3},
        {SPHERE(0, 0, 0, 0), SPHERE(0, 3, 4, 0), 5},
        {SPHERE(1, 0, 0, 0), CUBE(2, UPRIGHT, 0, 0, 0), -3},
        {SPHERE(1, 2, 3, 3), CUBE(1, UPRIGHT, 0, 0, 0), 2},
        {SPHERE(1, 0, 0, 0.5), CYLINDER(1, 5, UPRIGHT, 0, 0, 0), -2},
        {SPHERE(1, 4, 0, 9), CYLINDER(1, 5, UPRIGHT, 0, 0, 0), 4},
        {SPHERE(1, 0, 0, 2), CAPSULE(1, 5, UPRIGHT, 0, 0, 0), -2},
        {CAPSULE(1, 2, UPRIGHT, 0, 0, 0), CAPSULE(1, 2, UPRIGHT, 0, 0, 0), -2},
        {CAPSULE(1, 2, UPRIGHT, 0, 0, 0), CAPSULE(1, 2, UPRIGHT, 3, 0, 1), 1},
        {CAPSULE(1, 2, UPRIGHT, 0, 0, 0), CAPSULE(1, 2, UPRIGHT, 0, 0, 7), 1},
        {CAPSULE(1, 2, ALONG_X, 0, 0, 0), CAPSULE(1, 2, ALONG_Y, 0, 0, 0), -2},
        {CAPSULE(1, 0, UPRIGHT, 0, 0, 0), CAPSULE(1, 0, ALONG_X, 0, 0, 0), -2},
        {CAPSULE(0.5, 9, ALONG_X, 0, 0, 0), CUBE(1, UPRIGHT, 0, 0, 0), -1.5},
        {CAPSULE(0.5, 9, ALONG_X, 0, 4, 5), CUBE(1, UPRIGHT, 0, 0, 0), 4.5},
        {CAPSULE(0.5, 9, ALONG_X, 0, 4, 5), CYLINDER(1, 1, UPRIGHT, 0, 0, 0), 4.5},
        {CAPSULE(0.5, 9, UPRIGHT, 0, 0, 0), CYLINDER(1, 1, UPRIGHT, 0, 0, 0), -1.5},
        {CUBE(1, UPRIGHT, 0, 0, 0), CUBE(1, UPRIGHT, 0, 0, 0), -2},
        {CUBE(1, UPRIGHT, 0, 0, 0), CUBE(1, UPRIGHT, 2, 0.5, 0.5), 0},
        {CUBE(1, UPRIGHT, 0, 0, 0), CUBE(1, UPRIGHT, 2, 2, 2), 0},
        {CUBE(1, UPRIGHT, 0, 0, 0), CUBE(1, UPRIGHT, 3, 4, 4), 3},
        {CUBE(1, UPRIGHT, 0, 0, 0), CUBE(1, SPUN_45, 2, 0, 0), 1 - M_SQRT2},
        {CUBE(0, UPRIGHT, 0, 0, 0), CUBE(1, SPUN_45, 0, 0, 0), -1},
        {CUBE(1, UPRIGHT, 0, 0, 0), CYLINDER(1, 1, UPRIGHT, 4, 5, 0), 4},
        {CUBE(1, UPRIGHT, 0, 0, 0), CYLINDER(2, 1, ALONG_X, 0, 0, 0), -2},
        {CYLINDER(1, 3, UPRIGHT, 0, 0, 0), CYLINDER(1, 3, UPRIGHT, 0, 0, 0), -2},
        {CYLINDER(1, 1, UPRIGHT, 0, 0, 0), CYLINDER(2, 1, UPRIGHT, 0, 0, 5), 3},
        {CYLINDER(1, 1, UPRIGHT, 0, 0, 0), CYLINDER(2, 1, UPRIGHT, 3.6, 4.8, 6), 5},
        {CYLINDER(1, 4, ALONG_X, 0, 0, 0), CYLINDER(1, 4, ALONG_Y, 0, 0, 1.5), -0.5},
        {CYLINDER(1, 0, UPRIGHT, 0, 0, 0), CYLINDER(1, 0, ALONG_Y, 5, 0, 0), 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double there = shape_distance(&cases[i].first, &cases[i].second);
        double back = shape_distance(&cases[i].second, &cases[i].first);
        if (!(fabs(there - cases[i].distance) + fabs(back - cases[i].distance) < 1e-14)) {
            fail_test("case %zu: %.17g and %.17g, not %g", i, there, back, cases[i].distance);
        }
    }
}

static double gap_along(const solid *pair, vector direction) {
    vector unit = divided(direction, norm(direction));
    return dot(unit, minus(pair[1].place.position, pair[0].place.position)) -
           solid_half_width(&pair[0], unit) - solid_half_width(&pair[1], unit);
}

/* Random directions, and then random steps from the best that shrink to nothing. */
static double widest_gap_found(const solid *pair, uint64_t *random) {
    vector best = {0, 0, 0};
    double widest = -HUGE_VAL;
    for (int i = 0; i < 1200; i++) {
        double step = i < 400 ? 100 : exp((400 - i) / 60.0);
        vector tried = {best.x + drawn(random, -step, step), best.y + drawn(random, -step, step),
                        best.z + drawn(random, -step, step)};
        double gap = gap_along(pair, tried);
        if (gap > widest) {
            widest = gap;
            best = divided(tried, norm(tried));
        }
    }
    return widest;
}

/* Square to the axes, and on a grid, but for a nudge of `noise`. */
static void align(ikb_shape *shape, double noise, uint64_t *random) {
    static const double turns[][4] = {UPRIGHT, ALONG_X, ALONG_Y, SPUN_45};
    const double *turn = turns[(int)drawn(random, 0, 4)];
    for (int i = 0; i < 4; i++) {
        shape->frame.rotation[i] = turn[i] + drawn(random, -noise, noise);
    }
    for (int i = 0; i < 3; i++) {
        shape->half[i] = round(shape->half[i] * 4) / 4;
        shape->frame.position[i] =
            round(shape->frame.position[i] * 4) / 4 + drawn(random, -noise, noise);
    }
    shape->radius = round(shape->radius * 4) / 4;
}

static void draw_pair(solid *pair, int trial, uint64_t *random) {
    static const double noises[] = {0, 1e-13, 1e-9, 1e-5, 1e-2};
    for (int i = 0; i < 2; i++) {
        ikb_shape shape = random_shape(random, IKB_SPHERE + (trial >> 2 * i & 3), 0.8);
        if (trial / 16 % 10 < 5) {
            align(&shape, noises[trial / 16 % 10], random);
        }
        pair[i] = solid_of(&shape);
    }
}

enum { TRIALS = 6400 };

TEST(no_direction_has_a_wider_gap) {
    uint64_t random = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        solid pair[2];
        draw_pair(pair, trial, &random);
        separation found = solid_separation(&pair[0], &pair[1], HUGE_VAL);
        assert_near(gap_along(pair, found.direction), found.distance, 1e-14);
        double other = widest_gap_found(pair, &random);
        if (other > found.distance + 1e-12) {
            fail_test("trial %d: %.17g is wider than %.17g", trial, other, found.distance);
        }
    }
}

/* The hardest place for a yes or a no. */
TEST(shapes_moved_by_their_separation_just_touch) {
    uint64_t random = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        solid pair[2];
        draw_pair(pair, trial, &random);
        separation found = solid_separation(&pair[0], &pair[1], HUGE_VAL);
        pair[1].place.position =
            minus(pair[1].place.position, scaled(found.direction, found.distance));
        assert_near(solid_separation(&pair[0], &pair[1], HUGE_VAL).distance, 0, 1e-7);
    }
}

/* A gap is a lower bound, and two points an upper one, so together they prove a distance. */
TEST(closest_points_lie_on_both_surfaces) {
    uint64_t random = 3;
    for (int trial = 0; trial < TRIALS / 8; trial++) {
        solid pair[2];
        vector points[2];
        draw_pair(pair, trial, &random);
        solid_closest_points(points, &pair[0], &pair[1]);
        assert_near(solid_to_point(&pair[0], points[0]).distance, 0, 1e-7);
        assert_near(solid_to_point(&pair[1], points[1]).distance, 0, 1e-7);
        assert_near(norm(minus(points[1], points[0])),
                    fabs(solid_separation(&pair[1], &pair[0], HUGE_VAL).distance), 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degenerate_placements_have_their_closed_forms),
        cmocka_unit_test(no_direction_has_a_wider_gap),
        cmocka_unit_test(shapes_moved_by_their_separation_just_touch),
        cmocka_unit_test(closest_points_lie_on_both_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
