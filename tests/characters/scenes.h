/* What the character tests share: a scenario with its problems, and plain forward kinematics. */
#ifndef IKBENCH_TESTS_CHARACTERS_SCENES_H
#define IKBENCH_TESTS_CHARACTERS_SCENES_H

#include "bench/judge/motion/motion.h"
#include "scenarios/characters/stage.h"
#include "solvers/core/error.h"
#include "tests/testing.h"

typedef struct scene {
    scenario *from;
    problem_set set;
    const ikb_rig *rig; /* the task's */
    size_t pose_size;
} scene;

static inline scene scene_with_clips(scenario *from, int clips) {
    scene self = {from, .rig = ikb_task_rig(from->task)};
    self.pose_size = (size_t)ikb_rig_pose_size(self.rig);
    assert_ok(problems_generate(&self.set, from, 0, (size_t)clips * (size_t)from->frames, &error));
    return self;
}

static inline scene scene_named(const char *name, int clips) {
    scenario_list list = {0};
    assert_ok(scenarios_load(&list, name, &(scenario_overrides){0}, &error));
    scenario *from = list.items[--list.count];
    scenario_list_free(&list);
    return scene_with_clips(from, clips);
}

#define SCENE_HEAD "name: test\nrig: humanoid\ntargets: {from: clip}\n"

static inline scene scene_from_text(const char *text, int clips) {
    scenario *from;
    assert_ok(scenario_parse(&from, text, &error));
    return scene_with_clips(from, clips);
}

static inline void scene_free(scene *self) {
    problem_set_free(&self->set);
    scenario_destroy(self->from);
}

static inline double *true_pose(const scene *self, size_t row) {
    return self->set.true_poses + row * self->pose_size;
}

static inline const ikb_target *target_of(const scene *self, size_t row, int goal) {
    return &self->set.targets[row * (size_t)ikb_task_settings(self->from->task)->goal_count + goal];
}

static inline int joint_named(const scene *self, const char *link) {
    int joint = ikb_rig_find_link(self->rig, link);
    if (joint < 0) {
        fail_test("no link is named %s", link);
    }
    return joint;
}

static inline frame true_link(const scene *self, size_t row, const char *link) {
    ikb_transform links[64];
    assert_true(ikb_rig_joint_count(self->rig) <= (int)COUNT_OF(links));
    ikb_forward_kinematics(links, self->rig, true_pose(self, row));
    return frame_read(&links[joint_named(self, link)]);
}

static inline motion_tally tally_of(const scene *self, const double *answers, const char *column) {
    motion_tally tallies[MOTION_FIGURE_LIMIT] = {0};
    assert_ok(motion_score(tallies, self->from, &self->set, answers, &error));
    for (int i = 0; i < motion_figure_count(); i++) {
        if (strcmp(motion_figure_at(i)->column, column) == 0) {
            return tallies[i];
        }
    }
    fail_test("no figure is named %s", column);
}

static inline double figure_of(const scene *self, const double *answers, const char *column) {
    motion_tally tally = tally_of(self, answers, column);
    return tally.sum / tally.weight;
}

#endif
