/* What a solver does with a task's collisions: strips them, moves them, and checks a batch's own.
 */
#include "solvers/core/collisions.h"

#include "solvers/core/error.h"

ikb_status collisions_strip(ikb_task **bare, const ikb_task *task, ikb_error *error) {
    ikb_task_config config = *ikb_task_settings(task);
    config.collisions = NULL;
    return ikb_task_create(bare, ikb_task_rig(task), &config, error);
}

void shapes_recentre(ikb_shape *moved, const ikb_shape *shapes, size_t count, vec3 origin) {
    for (size_t i = 0; moved && i < count; i++) {
        moved[i] = shapes[i];
        vec3_write(moved[i].frame.position, vec3_sub(vec3_read(shapes[i].frame.position), origin));
    }
}

const ikb_collisions *collisions_recentre(const ikb_collisions *given, vec3 origin, arena *memory) {
    ikb_collisions *moved = ARENA_NEW(memory, ikb_collisions, 1);
    ikb_part *parts = ARENA_NEW(memory, ikb_part, given->part_count);
    ikb_shape *obstacles = ARENA_NEW(memory, ikb_shape, given->obstacle_count);
    if (!moved || !parts) {
        return NULL;
    }
    *moved = *given;
    moved->parts = parts;
    moved->obstacles = obstacles;
    shapes_recentre(obstacles, given->obstacles, (size_t)given->obstacle_count, origin);
    for (int i = 0; i < given->part_count; i++) {
        parts[i] = given->parts[i];
        if (parts[i].joint < 0) {
            ikb_shape *shapes = ARENA_NEW(memory, ikb_shape, parts[i].shape_count);
            shapes_recentre(shapes, parts[i].shapes, (size_t)parts[i].shape_count, origin);
            parts[i].shapes = shapes;
        }
    }
    return memory->failed ? NULL : moved;
}

ikb_status collisions_check_obstacles(const ikb_task *task, const ikb_shape *obstacles,
                                      size_t problems, ikb_error *error) {
    size_t each = problem_obstacles_of(task);
    if (each > 0 && problems > 0 && !obstacles) {
        return FAIL(error, IKB_BAD_INPUT,
                    "each problem of this task brings %zu obstacles, but none are given", each);
    }
    for (size_t i = 0; i < problems * each; i++) {
        const char *fault = shape_fault(&obstacles[i]);
        if (fault) {
            return FAIL(error, IKB_BAD_INPUT, "obstacle %zu of problem %zu: %s", i % each, i / each,
                        fault);
        }
    }
    return IKB_OK;
}
