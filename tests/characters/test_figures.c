/* Each motion figure stays near zero on clean motion, and gives the size of a planted defect. */
#include "bench/judge/motion/drawing.h"
#include "bench/judge/motion/events.h"
#include "tests/characters/scenes.h"

typedef struct answered {
    scene problems;
    double *answers;
} answered;

/* The answers are the true poses, until a test spoils them. */
static answered answer_truly(scene problems) {
    answered self = {problems, calloc(problems.set.count, problems.pose_size * sizeof(double))};
    if (!self.answers) {
        fail_test("out of memory");
    }
    memcpy(self.answers, problems.set.true_poses,
           problems.set.count * problems.pose_size * sizeof(double));
    return self;
}

static void answered_free(answered *self) {
    free(self->answers);
    scene_free(&self->problems);
}

static double figure(const answered *self, const char *column) {
    return figure_of(&self->problems, self->answers, column);
}

static double *values(const answered *self, size_t row, const char *link) {
    return self->answers + row * self->problems.pose_size +
           ikb_rig_pose_offset(self->problems.rig, joint_named(&self->problems, link));
}

/* About an axis of the parent's frame. */
static void turn_ball(const answered *self, size_t row, const char *link, vec3 axis, double angle) {
    double *rotation = values(self, row, link);
    quat_write(rotation, quat_mul(quat_about(axis, angle), quat_read(rotation)));
}

/* The figures of a robot's path come last. */
static bool is_for_characters(int index) {
    return strcmp(motion_figure_at(index)->column, "branch_jumps") != 0;
}

/* These are of the motion as it is, and test_feet.c has them. */
static bool counts_the_source_too(const char *column) {
    return strncmp(column, "slide_", strlen("slide_")) == 0 || strcmp(column, "foot_float") == 0;
}

#define EACH_ROW(row, self) for (size_t row = 0; (row) < (self).problems.set.count; (row)++)

TEST(clean_motion_leaves_every_figure_near_zero) {
    answered self = answer_truly(scene_named("stairs", 3));
    EACH_ROW(row, self) { /* as a single-precision solver would return it */
        for (size_t i = row * self.problems.pose_size; i < (row + 1) * self.problems.pose_size;
             i++) {
            self.answers[i] = (float)self.answers[i];
        }
    }
    for (int i = 0; is_for_characters(i); i++) {
        const char *column = motion_figure_at(i)->column;
        if (!counts_the_source_too(column)) {
            assert_near(figure(&self, column), 0, strcmp(column, "jitter") == 0 ? 0.1 : 0.01);
        }
    }
    answered_free(&self);
}

TEST(a_knee_that_jumps_pops_and_one_that_drifts_does_not) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    EACH_ROW(row, self) {
        *values(&self, row, "LeftLeg") += 20 * DEGREE * (double)row / 120;
    }
    assert_near(figure(&self, "pop_rate"), 0, 0);
    EACH_ROW(row, self) {
        *values(&self, row, "LeftLeg") += row >= 50 ? 15 * DEGREE : 0;
    }
    assert_near(figure(&self, "pop_rate"), 2.0 / 118, 1e-12);
    assert_near(figure(&self, "jump_rate"), 0, 0);
    EACH_ROW(row, self) {
        *values(&self, row, "LeftLeg") += row >= 80 ? 60 * DEGREE : 0;
    }
    assert_near(figure(&self, "jump_rate"), 1.0 / 119, 1e-12);
    answered_free(&self);
}

TEST(a_trembling_body_jitters_and_a_displaced_one_does_not) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[0] += 0.01;
    }
    assert_near(figure(&self, "jitter"), 0, 1e-6);
    assert_near(figure(&self, "joint_position_error"), 10, 1e-9);
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[0] += row % 2 ? 1e-4 : -1e-4;
    }
    assert_near(figure(&self, "jitter"), 8e-4 * 60 * 60 * 60, 1e-6);
    answered_free(&self);
}

TEST(feet_slide_at_the_speed_that_the_body_drifts) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[2] += 0.05 * (double)row / 60;
    }
    assert_near(figure(&self, "foot_slide"), 50, 1e-6);
    motion_tally planted = tally_of(&self.problems, self.answers, "foot_slide");
    assert_in_range((int)planted.weight, 4 * 119 * 3 / 10, 4 * 119 * 6 / 10);
    answered_free(&self);
}

TEST(sunken_feet_penetrate_the_ground_and_raised_ones_do_not) {
    answered self = answer_truly(scene_named("vr-6-point", 1)); /* stands on both feet */
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[1] += 0.02;
    }
    assert_near(figure(&self, "ground_penetration"), 0, 0);
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[1] -= 0.05;
    }
    assert_near(figure(&self, "ground_penetration"), 30, 1e-6);
    answered_free(&self);
}

TEST(an_elbow_swivelled_off_its_pole_gives_that_angle) {
    answered self = answer_truly(scene_named("limb-pole", 1));
    EACH_ROW(row, self) {
        vec3 line = vec3_sub(true_link(&self.problems, row, "LeftHand").position,
                             true_link(&self.problems, row, "LeftArm").position);
        turn_ball(&self, row, "LeftArm", vec3_unit(line), 25 * DEGREE);
    }
    assert_near(figure(&self, "pole_error"), 25, 1e-6);
    answered_free(&self);
}

TEST(a_knee_bent_the_wrong_way_is_counted) {
    answered self = answer_truly(scene_named("stairs", 1));
    EACH_ROW(row, self) {
        *values(&self, row, "LeftLeg") *= -1;
    }
    assert_near(figure(&self, "backward_bend_rate"), 0.5, 0);
    answered_free(&self);
}

TEST(twist_drift_counts_whole_turns_and_ignores_a_steady_twist) {
    const double gains[] = {0, 500};
    for (size_t i = 0; i < COUNT_OF(gains); i++) {
        answered self = answer_truly(scene_named("limb-pole", 1));
        EACH_ROW(row, self) {
            double *rotation = values(&self, row, "LeftArm");
            quat twist = quat_about(STAGE_ACROSS, (40 + gains[i] * (double)row / 119) * DEGREE);
            quat_write(rotation, quat_mul(quat_read(rotation), twist));
        }
        assert_near(figure(&self, "twist_drift"), gains[i], 1e-6);
        answered_free(&self);
    }
}

TEST(an_arm_through_the_chest_penetrates_the_body) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    EACH_ROW(row, self) {
        turn_ball(&self, row, "LeftArm", STAGE_FORWARD, 30 * DEGREE);
    }
    assert_near(figure(&self, "body_penetration"), 0, 0);
    EACH_ROW(row, self) {
        turn_ball(&self, row, "LeftArm", STAGE_FORWARD, -85 * DEGREE);
    }
    assert_true(figure(&self, "body_penetration") > 50);
    answered_free(&self);
}

TEST(lagging_along_an_arc_is_no_departure_but_leaving_it_is) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    size_t pose_size = self.problems.pose_size;
    memmove(self.answers + 3 * pose_size, self.answers, 117 * pose_size * sizeof(double));
    assert_near(figure(&self, "arc_error"), 0, 1e-6);
    assert_true(figure(&self, "joint_position_error") > 30);
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[0] += 0.04;
    }
    assert_near(figure(&self, "arc_error"), 35, 5);
    answered_free(&self);
}

TEST(joint_error_is_the_mean_over_the_joints_that_the_goals_bear_on) {
    answered self = answer_truly(scene_named("limb-pole", 1));
    EACH_ROW(row, self) {
        *values(&self, row, "LeftForeArm") += 10 * DEGREE;
        turn_ball(&self, row, "LeftHand", STAGE_UP, 1);
    }
    assert_near(figure(&self, "joint_error"), 10.0 / 2, 1e-6);
    answered_free(&self);
}

TEST(an_answer_that_is_not_finite_is_a_pop_and_spoils_no_figure) {
    answered self = answer_truly(scene_named("stairs", 1));
    *values(&self, 0, "LeftLeg") = NAN;
    values(&self, 60, "Hips")[1] = INFINITY;
    for (int i = 0; is_for_characters(i); i++) {
        const char *column = motion_figure_at(i)->column;
        bool needs_placed_feet = strncmp(column, "slide_", strlen("slide_")) == 0;
        assert_true(needs_placed_feet || isfinite(figure(&self, column)));
    }
    assert_true(figure(&self, "pop_rate") >= 1.0 / 118);
    answered_free(&self);
}

/* The pelvis tips about the first joint of the spine, so the three trackers are still met. */
TEST(a_foot_that_drags_74_cm_behind_three_trackers_is_seen) {
    answered self = answer_truly(scene_named("vr-3-point", 1));
    scene with_feet = scene_named("vr-6-point", 1); /* the same motion */
    EACH_ROW(row, self) {
        frame spine = true_link(&with_feet, row, "Spine");
        vec3 leg = vec3_sub(true_link(&with_feet, row, "LeftFoot").position, spine.position);
        double drag = 0.74 * (double)row / 119;
        quat tip = quat_about(STAGE_ACROSS, 2 * asin(drag / 2 / hypot(leg.y, leg.z)));
        frame hips =
            frame_mul(frame_pivot(spine.position, tip), true_link(&with_feet, row, "Hips"));
        vec3_write(values(&self, row, "Hips"), vec3_sub(hips.position, (vec3){0, 0.98, 0}));
        quat_write(values(&self, row, "Hips") + 3, hips.rotation);
        quat_write(values(&self, row, "Spine"),
                   quat_mul(quat_inverse(hips.rotation), spine.rotation));
    }
    /* The toes are a little further from the spine than the ankle is. */
    assert_in_range((int)figure(&self, "worst_position_error"), 740, 860);
    assert_true(figure(&self, "foot_slide") > 250);
    assert_true(figure(&self, "arc_error") > 100);
    assert_true(figure(&self, "joint_position_error") > 75);
    scene_free(&with_feet);
    answered_free(&self);
}

TEST(legs_that_are_not_solved_slide_and_sink_with_the_pelvis) {
    answered self = answer_truly(scene_named("vr-3-point", 1)); /* stands on both feet */
    EACH_ROW(row, self) {
        values(&self, row, "Hips")[1] -= 0.03;
        values(&self, row, "Hips")[2] -= 0.74 * (double)row / 119;
    }
    assert_near(figure(&self, "worst_position_error"), hypot(740, 30), 1e-6);
    assert_near(figure(&self, "foot_slide"), 740 * 60.0 / 119, 1e-6);
    assert_near(figure(&self, "ground_penetration"), 30, 1e-6);
    answered_free(&self);
}

TEST(a_figure_that_does_not_apply_has_no_weight) {
    answered self = answer_truly(scene_named("look-at", 1));
    assert_true(tally_of(&self.problems, self.answers, "foot_slide").weight == 0);
    assert_true(tally_of(&self.problems, self.answers, "pole_error").weight == 0);
    assert_true(tally_of(&self.problems, self.answers, "reconfigurations").weight == 0);
    answered_free(&self);
}

TEST(events_are_the_frames_that_a_figure_counts_and_name_the_worst_joint) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    EACH_ROW(row, self) {
        *values(&self, row, "RightLeg") += row >= 50 ? 15 * DEGREE : 0;
        *values(&self, row, "LeftLeg") += row >= 50 ? 8 * DEGREE : 0;
    }
    replay played;
    assert_ok(
        replay_create(&played, self.problems.from, &self.problems.set, self.answers, 0, &error));
    replay_find_events(&played);
    for (int f = 0; f < played.frames; f++) {
        assert_int_equal(replay_event(&played, EVENT_POP, f)->size > 0, f == 50 || f == 51);
    }
    const motion_event *pop = replay_event(&played, EVENT_POP, 50);
    assert_string_equal(ikb_rig_joint(played.binding.whole, pop->link)->link, "RightLeg");
    assert_near(pop->size, 15, 2);
    assert_near(replay_severity(&played, 0, played.frames), 15, 2);
    assert_near(replay_severity(&played, 0, 50), 0, 0);
    replay_free(&played);
    answered_free(&self);
}

typedef struct drawing {
    int bones, knees, pops;
    double lowest_bone, first_pop;
} drawing;

static void note_point(void *context, sketch_row row) {
    drawing *seen = context;
    if (strcmp(row.kind, "bone") == 0) {
        seen->bones++;
        seen->lowest_bone = fmin(seen->lowest_bone, row.y);
    } else if (strcmp(row.kind, "knee") == 0) {
        seen->knees += row.y > 0;
    } else if (strcmp(row.kind, "pop") == 0 && row.line == 0 && seen->pops++ == 0) {
        seen->first_pop = row.x;
    }
}

TEST(the_sketch_stands_on_the_floor_and_marks_a_knee_pop) {
    answered self = answer_truly(scene_named("humanoid-walk", 1));
    *values(&self, 60, "LeftLeg") += 20 * DEGREE;
    drawing seen = {.lowest_bone = HUGE_VAL};
    assert_ok(motion_sketch(note_point, &seen, self.problems.from, &self.problems.set, self.answers,
                            &error));
    assert_true(seen.bones > 100);
    assert_near(seen.lowest_bone, 0, 1e-6);
    assert_int_equal(seen.knees, 2 * 120);
    assert_int_equal(seen.pops, 3);
    assert_near(seen.first_pop, 1, 1e-12);
    answered_free(&self);
}

TEST(a_skeleton_is_drawn_upright_along_the_axis_that_its_file_states) {
    scene self = scene_from_text("name: test\nrig: humanoid\ngoals: {tip: LeftHand}\n"
                                 "targets: {from: path, frames: 2}\n",
                                 1);
    assert_near(quat_rotate(upright_turn(self.from), STAGE_UP).y, 1, 1e-12);
    quat_write(self.from->asset->to_y_up, quat_about((vec3){1, 0, 0}, -PI / 2));
    assert_near(quat_rotate(upright_turn(self.from), (vec3){0, 0, 1}).y, 1, 1e-12);
    scene_free(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_motion_leaves_every_figure_near_zero),
        cmocka_unit_test(a_knee_that_jumps_pops_and_one_that_drifts_does_not),
        cmocka_unit_test(a_trembling_body_jitters_and_a_displaced_one_does_not),
        cmocka_unit_test(feet_slide_at_the_speed_that_the_body_drifts),
        cmocka_unit_test(sunken_feet_penetrate_the_ground_and_raised_ones_do_not),
        cmocka_unit_test(an_elbow_swivelled_off_its_pole_gives_that_angle),
        cmocka_unit_test(a_knee_bent_the_wrong_way_is_counted),
        cmocka_unit_test(twist_drift_counts_whole_turns_and_ignores_a_steady_twist),
        cmocka_unit_test(an_arm_through_the_chest_penetrates_the_body),
        cmocka_unit_test(lagging_along_an_arc_is_no_departure_but_leaving_it_is),
        cmocka_unit_test(joint_error_is_the_mean_over_the_joints_that_the_goals_bear_on),
        cmocka_unit_test(an_answer_that_is_not_finite_is_a_pop_and_spoils_no_figure),
        cmocka_unit_test(a_foot_that_drags_74_cm_behind_three_trackers_is_seen),
        cmocka_unit_test(legs_that_are_not_solved_slide_and_sink_with_the_pelvis),
        cmocka_unit_test(a_figure_that_does_not_apply_has_no_weight),
        cmocka_unit_test(events_are_the_frames_that_a_figure_counts_and_name_the_worst_joint),
        cmocka_unit_test(a_skeleton_is_drawn_upright_along_the_axis_that_its_file_states),
        cmocka_unit_test(the_sketch_stands_on_the_floor_and_marks_a_knee_pop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
