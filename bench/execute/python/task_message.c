/* A task as bytes: each struct as it lies in memory, and after it what its pointers point to. */
#include <ikbench/collisions.h>

#include "bench/execute/python/host.h"

static void add_text(host *self, const char *text) {
    host_add(self, text, strlen(text) + 1);
}

static void add_collisions(host *self, const ikb_task *task, const ikb_collisions *collisions) {
    host_add(self, collisions, sizeof *collisions);
    for (int i = 0; i < collisions->part_count; i++) {
        host_add(self, ikb_task_part(task, i), sizeof(ikb_part));
    }
    for (int i = 0; i < collisions->part_count; i++) {
        const ikb_part *part = ikb_task_part(task, i);
        add_text(self, part->name);
        host_add(self, part->shapes, (size_t)part->shape_count * sizeof(ikb_shape));
    }
    host_add(self, collisions->disabled,
             (size_t)collisions->disabled_count * sizeof(ikb_part_pair));
    host_add(self, collisions->obstacles, (size_t)collisions->obstacle_count * sizeof(ikb_shape));
}

void host_add_task(host *self, const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    const ikb_task_config *settings = ikb_task_settings(task);
    int joints = ikb_rig_joint_count(rig);
    host_add(self, &joints, sizeof joints);
    for (int i = 0; i < joints; i++) {
        host_add(self, ikb_rig_joint(rig, i), sizeof(ikb_joint));
    }
    for (int i = 0; i < joints; i++) {
        add_text(self, ikb_rig_joint(rig, i)->name);
        add_text(self, ikb_rig_joint(rig, i)->link);
    }
    host_add(self, settings, sizeof *settings);
    for (int i = 0; i < settings->goal_count; i++) {
        host_add(self, ikb_task_goal(task, i), sizeof(ikb_goal));
    }
    if (settings->collisions) {
        add_collisions(self, task, settings->collisions);
    }
}
