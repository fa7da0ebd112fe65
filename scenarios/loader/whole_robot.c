#include "scenarios/loader/whole_robot.h"

#include "scenarios/formats/describe.h"
#include "scenarios/loader/collisions.h"

ikb_status whole_robot_load(scenario_list *list, const asset *robot, scenario_overrides overrides,
                            ikb_error *error) {
    arena memory = {0};
    int count = ikb_rig_joint_count(robot->rig);
    bool *is_parent = TRY_NEW(&memory, bool, count);
    overrides.tips = (text_list){0};
    for (int i = count - 1; is_parent && i >= 0; i--) {
        const ikb_joint *joint = ikb_rig_joint(robot->rig, i);
        if (joint->parent >= 0) {
            is_parent[joint->parent] = true;
        }
        (void)(is_parent[i] || TRY_APPEND(&memory, overrides.tips, joint->link));
    }
    ikb_status status =
        memory.failed ? FAIL_MEMORY(error) : scenarios_load(list, NULL, &overrides, error);
    arena_free(memory);
    return status;
}

static void describe_link(FILE *out, const asset *robot, int joint) {
    const robot_geometry *geometry = &robot->geometry;
    int counts[IKB_CYLINDER + 1] = {0};
    int total = 0;
    for (int i = 0; i < geometry->shape_count; i++) {
        const link_shape *each = &geometry->shapes[i];
        total += each->joint == joint;
        counts[each->shape.kind] += each->joint == joint && !each->mesh && !each->fault;
    }
    if (total == 0) {
        return;
    }
    const char *between = ": ";
    fputs("  ", out);
    describe_name(out, joint < 0 ? "world" : ikb_rig_joint(robot->rig, joint)->link);
    for (int kind = IKB_SPHERE; kind <= IKB_CYLINDER; kind++) {
        if (counts[kind] > 0) {
            fprintf(out, "%s%d %s", between, counts[kind], shape_kind_name(kind, counts[kind]));
            between = ", ";
        }
    }
    for (int i = 0; i < geometry->shape_count; i++) {
        const link_shape *each = &geometry->shapes[i];
        if (each->joint == joint && (each->mesh || each->fault)) {
            fprintf(out, "%s%s ", between, each->fault ? "unusable:" : "mesh");
            describe_name(out, each->fault ? each->fault : each->mesh);
            between = ", ";
        }
    }
    fputc('\n', out);
}

void geometry_describe(FILE *out, const asset *robot) {
    if (robot->geometry.shape_count == 0) {
        return;
    }
    fputs("\ncollision shapes\n", out);
    if (robot->geometry.shape_count > IKB_SHAPE_LIMIT) {
        fprintf(out, "  %d, which is more than the limit of %d\n", robot->geometry.shape_count,
                IKB_SHAPE_LIMIT);
        return;
    }
    for (int joint = -1; joint < ikb_rig_joint_count(robot->rig); joint++) {
        describe_link(out, robot, joint);
    }
}

static void describe_pair(FILE *out, const char *first, const char *second, const char *standing) {
    fprintf(out, "  %-12s ", standing);
    describe_name(out, first);
    fputs(" and ", out);
    describe_name(out, second);
    fputc('\n', out);
}

void collision_model_describe(FILE *out, const scenario *of) {
    const ikb_collisions *collisions = ikb_task_settings(of->task)->collisions;
    geometry_describe(out, of->asset);
    fputs("\ncollision model\n  ", out);
    describe_name(out, of->collision_model);
    fputs("\n\n", out);
    int count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(of->task, &count);
    for (int i = 0; i < count; i++) {
        describe_pair(out, ikb_task_part(of->task, pairs[i].first)->name,
                      ikb_task_part(of->task, pairs[i].second)->name, "checked");
    }
    for (int i = 0; i < of->collisions->unchecked.count; i++) {
        const unchecked_pair *pair = &of->collisions->unchecked.items[i];
        describe_pair(out, pair->first, pair->second, pair_standing_name(pair->standing));
    }
    for (int i = 0; i < collisions->obstacle_count; i++) {
        const ikb_shape *shape = &collisions->obstacles[i];
        fprintf(out, "  %-12s ", "obstacle");
        describe_name(out, collisions->obstacle_names[i]);
        fprintf(out, ": a %s at %g, %g, %g\n", shape_kind_name((int)shape->kind, 1),
                shape->frame.position[0], shape->frame.position[1], shape->frame.position[2]);
    }
}
