/* Signed distances against FCL's, for every pair of kinds. */
#include "tests/distance/shapes.h"

#include "scenarios/distance/solid.h"
#include "tests/distance/fcl_distance.h"

/* FCL's depth is the least one only against a sphere. Otherwise it is that of some way out, so it
 * bounds ours, and FCL must find that our way out is one. */
static void compare_overlap(const ikb_shape *first, ikb_shape second) {
    const solid solids[] = {solid_of(first), solid_of(&second)};
    separation ours = solid_separation(&solids[0], &solids[1], HUGE_VAL);
    double theirs = fcl_distance(first, &second);
    assert_true(theirs < 0 && theirs < ours.distance + 1e-6);
    if (first->kind == IKB_SPHERE || second.kind == IKB_SPHERE) {
        assert_near(ours.distance, theirs, 1e-12);
    }
    vector moved = plus(solids[1].place.position, scaled(ours.direction, 0.01 - ours.distance));
    vec3_write(second.frame.position, (vec3){moved.x, moved.y, moved.z});
    assert_near(fcl_distance(first, &second), 0.01, 1e-6);
}

TEST(every_pair_of_kinds_agrees_with_fcl) {
    uint64_t random = 4;
    for (int kinds = 0; kinds < 16; kinds++) {
        int overlaps = 0;
        for (int trial = 0; trial < 500; trial++) {
            ikb_shape first = random_shape(&random, IKB_SPHERE + kinds / 4, 0.8);
            ikb_shape second = random_shape(&random, IKB_SPHERE + kinds % 4, 0.8);
            double ours = shape_distance(&first, &second);
            if (ours < 0) {
                compare_overlap(&first, second);
                overlaps++;
            } else {
                assert_near(ours, fcl_distance(&first, &second), 1e-7);
            }
        }
        assert_in_range(overlaps, 100, 400);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pair_of_kinds_agrees_with_fcl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
