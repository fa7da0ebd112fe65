/* With collisions, targets come from free poses, and so are known to be reachable. */
#include "scenarios/loader/problem_scenes.h"
#include "tests/loader/fixtures.h"

/* A ball of radius 0.1 that slides over the square from -1 to 1. */
#define SLIDING_BALL                                                                               \
    "name: a\n"                                                                                    \
    "rig:\n"                                                                                       \
    "  joints: [{name: x, type: slider, limits: [-1, 1]},\n"                                       \
    "           {name: y, type: slider, axis: y, limits: [-1, 1]}]\n"                              \
    "  shapes: {y: {type: sphere, radius: 0.1}}\n"
#define POST(x) "{type: sphere, radius: 0.5, position: [" #x ", 0, 0]}"

static problem_set generate(const scenario *from, uint64_t first, size_t count) {
    problem_set set;
    assert_int_equal(problems_generate(&set, from, first, count, NULL), IKB_OK);
    return set;
}

static void assert_all_clear(const char *text, const double *post_places, size_t post_count) {
    const scenario *from = scenario_of(text);
    problem_set set = generate(from, 0, 400);
    for (size_t i = 0; i < set.count; i++) {
        const double *target = set.targets[i].position;
        assert_true(hypot(target[0] - post_places[i % post_count], target[1]) >= 0.6);
        assert_int_equal(set.labels[i].reach, REACH_REACHABLE);
    }
    problem_set halves[] = {generate(from, 0, 100), generate(from, 100, 300)};
    assert_true(problems_hash(&set, from) ==
                problems_hash(&halves[0], from) + problems_hash(&halves[1], from));
    problem_set_free(&halves[0]);
    problem_set_free(&halves[1]);
    problem_set_free(&set);
}

static void poses_and_paths_avoid_the_obstacles(void **state) {
    (void)state;
#define ONE_POST SLIDING_BALL "collisions: {obstacles: [" POST(0) "]}\n"
    assert_all_clear(ONE_POST, (double[]){0}, 1);
    assert_all_clear(ONE_POST "targets: {sequence: halton}", (double[]){0}, 1);
    assert_all_clear(ONE_POST "targets: {from: path, frames: 50}", (double[]){0}, 1);
}

static void problems_take_their_own_obstacles_in_turn(void **state) {
    (void)state;
    static const char text[] =
        SLIDING_BALL "collisions: {problems: [{group: left, obstacles: [" POST(
            -0.5) "]}, {group: right, obstacles: [" POST(0.5) "]}]}";
    assert_all_clear(text, (double[]){-0.5, 0.5}, 2);
    const scenario *from = scenario_of(text);
    assert_string_equal(scene_of_problem(from, 5)->group, "right");
}

/* The obstacles are out of reach, so the targets are the same. */
static void other_collisions_are_other_problems(void **state) {
    (void)state;
    const char *const texts[] = {
        SLIDING_BALL,
        SLIDING_BALL "collisions: {obstacles: [" POST(5) "]}",
        SLIDING_BALL "collisions: {obstacles: [" POST(6) "]}",
        SLIDING_BALL "collisions: {obstacles: [" POST(6) "], margin: 1mm}",
        SLIDING_BALL "collisions: {problems: [{obstacles: [" POST(5) "]}]}",
        SLIDING_BALL "collisions: {problems: [{obstacles: [" POST(6) "]}]}"};
    uint64_t hashes[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        hashes[i] = hash_of(scenario_of(texts[i]));
        for (size_t k = 0; k < i; k++) {
            assert_true(hashes[i] != hashes[k]);
        }
    }
}

/* In bases 2 and 3, any 4 x 9 points in a row put one in each cell of that grid. */
static void halton_poses_fill_the_limits_evenly(void **state) {
    (void)state;
    const scenario *from = scenario_of(SLIDING_BALL "targets: {sequence: halton, seed: 7}");
    problem_set set = generate(from, 11, 36);
    bool is_filled[4][9] = {{false}};
    for (size_t i = 0; i < set.count; i++) {
        const double *target = set.targets[i].position;
        bool *cell = &is_filled[(int)((target[0] + 1) * 2)][(int)((target[1] + 1) * 4.5)];
        assert_false(*cell);
        *cell = true;
    }
    problem_set_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(poses_and_paths_avoid_the_obstacles),
                                       cmocka_unit_test(problems_take_their_own_obstacles_in_turn),
                                       cmocka_unit_test(other_collisions_are_other_problems),
                                       cmocka_unit_test(halton_poses_fill_the_limits_evenly)};
    return RUN_TESTS(tests);
}
