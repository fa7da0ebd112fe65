/* Placed and pinned feet: their targets, their starts and their figures, against plain geometry. */
#include "scenarios/characters/poses.h"
#include "scenarios/loader/clips.h"
#include "tests/characters/scenes.h"

#define LEG_LENGTH 0.85 /* of the built-in humanoid */

static frame link_in(const scene *self, const double *pose, const char *link) {
    return pose_link_frame(self->rig, pose, joint_named(self, link), -1);
}

static const double *start_of(const scene *self, size_t row) {
    return self->set.starts + row * self->pose_size;
}

static double *moved_truth(const scene *self, vec3 shift, vec3 velocity) {
    double *answers = calloc(self->set.count, self->pose_size * sizeof *answers);
    if (!answers) {
        fail_test("out of memory");
    }
    for (size_t row = 0; row < self->set.count; row++) {
        double *pose = memcpy(answers + row * self->pose_size, true_pose(self, row),
                              self->pose_size * sizeof *answers);
        vec3 moved = vec3_add(shift, vec3_scale(velocity, (double)row / 60));
        vec3_write(pose, vec3_add(vec3_read(pose), moved));
    }
    return answers;
}

TEST(some_targets_lie_past_full_extension_and_are_labelled_so) {
    scene self = scene_named("foot-ik", 3);
    int beyond = 0;
    for (size_t row = 0; row < self.set.count; row++) {
        double longest = 0;
        for (int g = 0; g < 2; g++) {
            vec3 hip =
                link_in(&self, start_of(&self, row), g ? "RightUpLeg" : "LeftUpLeg").position;
            longest =
                fmax(longest, vec3_distance(hip, vec3_read(target_of(&self, row, g)->position)));
        }
        assert_true(longest < 1.01 * LEG_LENGTH + 1e-9);
        if (longest > LEG_LENGTH + 1e-3) {
            assert_int_not_equal(self.set.labels[row].reach, REACH_REACHABLE);
            beyond++;
        }
    }
    assert_in_range(beyond, self.set.count / 20, self.set.count / 3);
    scene_free(&self);
}

TEST(starts_and_poles_are_the_animations_and_not_the_answers) {
    scene self = scene_named("foot-ik", 1);
    double farthest = 0;
    for (size_t row = 0; row < self.set.count; row++) {
        const ikb_target *target = target_of(&self, row, 0);
        vec3 knee = link_in(&self, start_of(&self, row), "LeftLeg").position;
        vec3 ankle = link_in(&self, start_of(&self, row), "LeftFoot").position;
        assert_near(vec3_distance(knee, vec3_read(target->pole)), 0.4, 1e-9);
        farthest = fmax(farthest, vec3_distance(ankle, vec3_read(target->position)));
    }
    assert_true(farthest > 0.1);
    assert_int_equal(scenario_animated_values(self.from).count, self.pose_size);
    scene_free(&self);
}

TEST(a_lock_stills_the_feet_and_a_drifting_answer_slides_again) {
    scene self = scene_named("foot-lock", 1);
    double before = figure_of(&self, self.set.true_poses, "slide_before");
    assert_in_range((int)before, 30, 70);
    assert_near(figure_of(&self, self.set.true_poses, "slide_after"), 0, 1e-6);
    assert_near(figure_of(&self, self.set.starts, "slide_after"), before, 1e-6);
    double *answers = moved_truth(&self, (vec3){0, 0, 0}, (vec3){0.03, 0, 0.04});
    assert_near(figure_of(&self, answers, "slide_after"), 50, 1e-6);
    assert_near(figure_of(&self, answers, "slide_before"), before, 0);
    free(answers);
    scene_free(&self);
}

TEST(raised_feet_float_and_sunken_ones_do_not) {
    scene self = scene_named("vr-6-point", 1); /* stands on both feet */
    for (int sign = -1; sign <= 1; sign++) {
        double *answers = moved_truth(&self, (vec3){0, 0.02 * sign, 0}, (vec3){0, 0, 0});
        assert_near(figure_of(&self, answers, "foot_float"), sign > 0 ? 20 : 0, 0.01);
        assert_near(tally_of(&self, answers, "slide_before").weight, 0, 0);
        free(answers);
    }
    scene_free(&self);
}

/* The true pose locks its knee as an exact solver does, and would hide that solver's pops. */
TEST(pops_are_counted_beyond_the_animations) {
    scene self = scene_named("foot-ik", 3);
    assert_true(figure_of(&self, self.set.true_poses, "pop_rate") > 0.02);
    assert_near(figure_of(&self, self.set.starts, "pop_rate"), 0, 0);
    scene_free(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(some_targets_lie_past_full_extension_and_are_labelled_so),
        cmocka_unit_test(starts_and_poles_are_the_animations_and_not_the_answers),
        cmocka_unit_test(a_lock_stills_the_feet_and_a_drifting_answer_slides_again),
        cmocka_unit_test(raised_feet_float_and_sunken_ones_do_not),
        cmocka_unit_test(pops_are_counted_beyond_the_animations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
