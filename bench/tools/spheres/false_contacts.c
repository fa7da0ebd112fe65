/* Spheres stand out from their links, so two links that pass close by can seem to collide in a
 * large share of all poses. This counts how often they do, and how often their shapes do. */
#include "bench/tools/spheres/spheres.h"
#include "scenarios/loader/pose_checker.h"

enum { POINTS = 2000 };

static const fitted_link *find_link(const fitted_robot *robot, const char *name) {
    for (int i = 0; i < robot->links.count; i++) {
        if (strcmp(robot->links.items[i].name, name) == 0) {
            return &robot->links.items[i];
        }
    }
    return NULL;
}

/* By whether any of some points on either link lies inside the other. */
static bool shapes_overlap(const fitted_robot *robot, const fitted_link *const pair[2],
                           const ikb_transform *links) {
    frame second = frame_mul(frame_inverse(frame_read(&links[pair[0]->joint])),
                             frame_read(&links[pair[1]->joint]));
    second.position = vec3_scale(second.position, robot->asset->metres_per_unit);
    const frame into[] = {second, frame_inverse(second)};
    random_stream stream = random_start(4, 0);
    for (int i = 0; i < POINTS; i++) {
        const triangle *face = surface_draw_triangle(&pair[!(i % 2)]->skin, &stream);
        vec3 point = frame_apply(into[i % 2], triangle_draw_point(face, &stream));
        if (surface_encloses(&pair[i % 2]->skin, point)) {
            return true;
        }
    }
    return false;
}

/* The task's rig has every joint of the robot, though not always in the same order. */
static void place_links(ikb_transform *links, const fitted_robot *robot,
                        const pose_checker *checker) {
    for (int i = 0; i < robot->links.count; i++) {
        const fitted_link *link = &robot->links.items[i];
        int joint = ikb_rig_find_link(ikb_task_rig(checker->task), link->name);
        links[link->joint] = joint < 0 ? (ikb_transform){.rotation[3] = 1} : checker->links[joint];
    }
}

contact_count *contacts_count(fitted_robot *robot, const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    int count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(task, &count);
    contact_count *counts = NEW(&robot->memory, contact_count, count);
    double *pose = NEW(&robot->memory, double, ikb_rig_pose_size(rig));
    ikb_transform *links =
        NEW(&robot->memory, ikb_transform, ikb_rig_joint_count(robot->asset->rig));
    pose_checker checker = {task, memory_or_exit(clearance_probe_create(task, &robot->memory)),
                            NEW(&robot->memory, ikb_transform, ikb_rig_joint_count(rig))};
    for (int index = 0; index < CONTACT_POSES; index++) {
        ikb_pose_random(pose, rig, 1, (uint64_t)index);
        pose_checker_place(&checker, pose);
        place_links(links, robot, &checker);
        for (int i = 0; i < count; i++) {
            if (clearance_of_parts(checker.probe, pairs[i].first, pairs[i].second, 0) >= 0) {
                continue;
            }
            const fitted_link *pair[] = {
                find_link(robot, ikb_task_part(task, pairs[i].first)->name),
                find_link(robot, ikb_task_part(task, pairs[i].second)->name)};
            counts[i].of_spheres++;
            counts[i].of_shapes += !pair[0] || !pair[1] || shapes_overlap(robot, pair, links);
        }
    }
    return counts;
}
