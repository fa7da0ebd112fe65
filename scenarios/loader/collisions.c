/* Gathers a scenario's shapes and obstacles from its files, and gives them to its task. */
#include "scenarios/characters/scene.h"
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/loader/collision_draft.h"
#include "scenarios/loader/generated_scenes.h"

#define COLLISION_KEYS                                                                             \
    "srdf", "spheres", "scene", "self", "margin", "disable", "hold", "obstacles", "problems",      \
        "generate"

/* A flag's value has no line, and the reader's message names the file already. */
static const setting *in_file(const setting *value) {
    return value->line > 0 ? value : NULL;
}

ikb_status collisions_prepare_asset(scenario *self, const setting *root, ikb_error *error) {
    const setting *section = setting_get(root, "collisions");
    const setting *spheres = setting_get(section, "spheres");
    TRY(setting_keys(section, WORDS(COLLISION_KEYS), error));
    TRY(setting_expect(spheres, SETTING_TEXT, error));
    if (spheres) {
        SETTING_TRY(in_file(spheres), error, sphere_file_apply(self->asset, spheres->text, error));
    }
    return IKB_OK;
}

static ikb_status read_held_values(collision_draft *draft, ikb_error *error) {
    const setting *values = setting_get(draft->section, "hold");
    const ikb_rig *rig = draft->around.rig;
    TRY(setting_expect(values, SETTING_MAP, error));
    SETTING_EACH(value, values) {
        const setting name = setting_key_of(value);
        int joint = ikb_rig_find_joint(rig, value->key);
        TRY(joint < 0 ? setting_link(&joint, &name, rig, error) : IKB_OK);
        const ikb_joint *held = ikb_rig_joint(rig, joint);
        if (ikb_rig_find_joint(ikb_task_rig(draft->task->owner->task), held->name) >= 0) {
            return SETTING_FAIL(value, error,
                                "the task has this joint; lock it under 'joints', and give its "
                                "value under 'start'");
        }
        int offset = ikb_rig_pose_offset(rig, joint);
        TRY(joint_read_value(draft->around.pose + (offset < 0 ? 0 : offset), held, value,
                             draft->around.units, error));
    }
    return IKB_OK;
}

static ikb_status read_requests(collision_draft *draft, ikb_error *error) {
    const setting *folder;
    TRY(setting_require(&folder, setting_get(draft->task->root, "targets"), "folder", error));
    TRY(setting_expect(folder, SETTING_TEXT, error));
    if (draft->around.problems.count > 0) {
        return SETTING_FAIL(folder, error, "its problems bring their own scenes");
    }
    SETTING_TRY(in_file(folder), error,
                requests_read(&draft->requests, &draft->around, folder->text, error));
    return requests_hold_pose(draft, error);
}

static ikb_status read_files(collision_draft *draft, ikb_error *error) {
    surroundings *around = &draft->around;
    const setting *srdf = setting_get(draft->section, "srdf");
    const setting *scene = setting_get(draft->section, "scene");
    TRY(setting_expect(srdf, SETTING_TEXT, error));
    TRY(setting_expect(scene, SETTING_TEXT, error));
    if (srdf) {
        SETTING_TRY(in_file(srdf), error,
                    srdf_read(&around->rules, around->memory, srdf->text, error));
    }
    if (scene) {
        SETTING_TRY(in_file(scene), error, surroundings_read_file(around, scene->text, error));
    }
    TRY(surroundings_read_own(around, draft->section, error));
    bool has_requests = draft->task->owner->config->source == FROM_REQUESTS;
    TRY(has_requests ? read_requests(draft, error) : IKB_OK);
    const sphere_settings *spheres = &draft->task->owner->asset->spheres;
    bool has_scene = scene || has_requests || around->obstacles.count + around->problems.count > 0;
    draft->self = srdf || spheres->is_given || !has_scene;
    draft->lists_pairs = srdf || spheres->lists_pairs || around->lists_pairs;
    TRY(setting_flag(&draft->self, setting_get(draft->section, "self"), error));
    TRY(setting_length(&draft->margin, setting_get(draft->section, "margin"), around->units,
                       error));
    return read_held_values(draft, error);
}

static ikb_status check_geometry(const collision_draft *draft, const asset *robot,
                                 ikb_error *error) {
    const robot_geometry *geometry = &robot->geometry;
    if (geometry->shape_count == 0) {
        return SETTING_FAIL(draft->place, error,
                            "the rig has no collision shapes; give it some with --spheres, or "
                            "for a humanoid's capsules add 'character: {}' to the scenario");
    }
    for (const link_shape *each = geometry->shapes; each < geometry->shapes + geometry->shape_count;
         each++) {
        if (each->fault) {
            return FAIL(error, IKB_BAD_INPUT, "%s", each->fault);
        }
        if (each->mesh) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s: the collision shape of '%s' is the mesh '%s'; fit spheres with "
                        "`ikbench spheres`, and give them with --spheres",
                        geometry->file,
                        each->joint < 0 ? "world" : ikb_rig_joint(robot->rig, each->joint)->link,
                        each->mesh);
        }
    }
    return geometry->shape_count <= IKB_SHAPE_LIMIT
               ? IKB_OK
               : SETTING_FAIL(draft->place, error,
                              "the rig has %d collision shapes; the most is %d",
                              geometry->shape_count, IKB_SHAPE_LIMIT);
}

/* Adds the shape to the part of that name and joint, from the `first` part on, or to a new one. */
static ikb_part *add_to_part(collision_draft *draft, int first, scene_shape added) {
    arena *memory = draft->around.memory;
    int p = first;
    while (p < draft->parts.count && (draft->parts.items[p].joint != added.joint ||
                                      strcmp(draft->parts.items[p].name, added.name) != 0)) {
        p++;
    }
    if (p == draft->parts.count && !TRY_APPEND(memory, draft->parts, ikb_default_part())) {
        return NULL;
    }
    ikb_part *part = &draft->parts.items[p];
    /* A part's room doubles whenever its count reaches a power of two. */
    int count = part->shape_count;
    ikb_shape *shapes = (ikb_shape *)part->shapes;
    if ((count & (count - 1)) == 0) {
        shapes = TRY_NEW(memory, ikb_shape, 2 * count + 1);
        for (int i = 0; shapes && i < count; i++) {
            shapes[i] = part->shapes[i];
        }
    }
    if (!shapes) {
        return NULL;
    }
    shapes[count] = added.shape;
    part->name = added.name;
    part->joint = added.joint;
    part->shapes = shapes;
    part->shape_count++;
    return part;
}

/* Shapes that a rig's file puts on the world are obstacles. */
static ikb_status gather_parts(collision_draft *draft, ikb_error *error) {
    const asset *robot = draft->task->owner->asset;
    const robot_geometry *geometry = &robot->geometry;
    surroundings *around = &draft->around;
    ikb_transform *links = TRY_NEW(around->memory, ikb_transform, ikb_rig_joint_count(around->rig));
    TRY(arena_status(around->memory, error));
    TRY(check_geometry(draft, robot, error));
    ikb_forward_kinematics(links, around->rig, around->pose);
    frame world =
        around->base < 0 ? FRAME_IDENTITY : frame_inverse(frame_read(&links[around->base]));
    for (int i = 0; i < geometry->shape_count; i++) {
        const link_shape *each = &geometry->shapes[i];
        if (each->joint < 0) {
            scene_shape added = {"world", shape_moved(world, each->shape)};
            TRY(surroundings_add(around, &around->obstacles, added, draft->place, error));
            continue;
        }
        const char *link = ikb_rig_joint(robot->rig, each->joint)->link;
        ikb_part *part = add_to_part(
            draft, 0, (scene_shape){link, each->shape, ikb_rig_find_link(around->rig, link)});
        if (part && robot->spheres.self_margins) {
            part->self_margin = robot->spheres.self_margins[each->joint];
        }
    }
    draft->link_count = draft->parts.count;
    for (int i = 0; i < around->held.count; i++) {
        add_to_part(draft, draft->link_count, around->held.items[i]);
    }
    if (draft->parts.count < 1 || draft->parts.count > IKB_PART_LIMIT) {
        return SETTING_FAIL(draft->place, error, "%d links have shapes; there must be 1 to %d",
                            draft->parts.count, IKB_PART_LIMIT);
    }
    draft->body_count = draft->parts.count + around->obstacles.count;
    return arena_status(around->memory, error);
}

static bool is_spared(const collision_draft *draft, int body) {
    for (int part = 0; part < draft->parts.count; part++) {
        if (draft_standing(draft, part, body) != PAIR_CHECKED) {
            return true;
        }
    }
    return false;
}

/* A task checks an obstacle against every part. So one that some part may touch joins the parts,
 * fixed to the base, where pairs can be disabled. */
static ikb_status assemble(ikb_collisions *out, const collision_draft *draft, ikb_error *error) {
    const surroundings *around = &draft->around;
    int robot_parts = draft->parts.count;
    ikb_part *parts = TRY_NEW(around->memory, ikb_part, draft->body_count);
    int *bodies = TRY_NEW(around->memory, int, draft->body_count);
    ikb_shape *obstacles = TRY_NEW(around->memory, ikb_shape, around->obstacles.count);
    const char **names = TRY_NEW(around->memory, const char *, around->obstacles.count);
    TRY(arena_status(around->memory, error));
    *out = ikb_default_collisions();
    for (int body = 0; body < draft->body_count; body++) {
        const scene_shape *obstacle =
            body < robot_parts ? NULL : &around->obstacles.items[body - robot_parts];
        if (obstacle && !is_spared(draft, body)) {
            names[out->obstacle_count] = obstacle->name;
            obstacles[out->obstacle_count++] = obstacle->shape;
            continue;
        }
        bodies[out->part_count] = body;
        parts[out->part_count++] =
            obstacle ? (ikb_part){sizeof *parts, obstacle->name, around->base, &obstacle->shape, 1}
                     : draft->parts.items[body];
    }
    out->self = draft->self || out->part_count > robot_parts;
    LIST(ikb_part_pair) disabled = {0};
    for (int second = 0; out->self && second < out->part_count; second++) {
        for (int first = 0; first < second && first < robot_parts; first++) {
            if ((second < robot_parts && !draft->self) ||
                draft_standing(draft, first, bodies[second]) != PAIR_CHECKED) {
                (void)TRY_APPEND(around->memory, disabled, (ikb_part_pair){first, second});
            }
        }
    }
    for (int i = 0; i < around->problems.count; i++) {
        int count = around->problems.items[i].obstacles.count;
        out->problem_obstacles = count > out->problem_obstacles ? count : out->problem_obstacles;
    }
    out->parts = parts;
    out->held_pose = around->pose;
    out->disabled = disabled.items;
    out->disabled_count = disabled.count;
    out->obstacles = obstacles;
    out->obstacle_names = names;
    out->margin = draft->margin;
    return arena_status(around->memory, error);
}

static ikb_status remake_task(const collision_draft *draft, ikb_task_config config,
                              ikb_error *error) {
    ikb_collisions collisions;
    ikb_task *task;
    TRY(assemble(&collisions, draft, error));
    config.collisions = &collisions;
    SETTING_TRY(draft->place, error, ikb_task_create(&task, draft->around.rig, &config, error));
    ikb_task_destroy(draft->task->owner->task);
    draft->task->owner->task = task;
    return IKB_OK;
}

static ikb_status keep_scenes(const collision_draft *draft, ikb_error *error) {
    scenario *owner = draft->task->owner;
    const problem_scene_list *scenes = &draft->around.problems;
    size_t needed = owner->config->table.count / (size_t)owner->frames;
    if (owner->config->source == FROM_FILE && scenes->count > 0 &&
        needed != (size_t)scenes->count) {
        return SETTING_FAIL(draft->place, error,
                            "there are obstacles for %d problems, but the table has %zu %s",
                            scenes->count, needed, owner->frames > 1 ? "clips" : "targets");
    }
    for (int i = 0; i < scenes->count; i++) {
        (void)TRY_APPEND(&owner->memory, owner->collisions->scenes,
                         problem_scene_copy(&owner->memory, &scenes->items[i]));
    }
    return arena_status(&owner->memory, error);
}

ikb_status collisions_read(const task_draft *task, const ikb_rig *rig, ikb_task_config config,
                           ikb_error *error) {
    scenario *owner = task->owner;
    collision_draft draft = {.task = task,
                             .section = setting_get(task->root, "collisions"),
                             .around = {task->memory, rig, task->base, task->units}};
    if (!draft.section && owner->config->source != FROM_REQUESTS) {
        return IKB_OK;
    }
    draft.place = draft.section ? draft.section : setting_get(task->root, "targets");
    draft.around.pose = TRY_NEW(task->memory, double, ikb_rig_pose_size(rig));
    owner->collisions = TRY_NEW(&owner->memory, collision_setup, 1);
    if (!draft.around.pose || !owner->collisions) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(draft.around.pose, rig);
    ikb_pose_clamp(draft.around.pose, rig);
    if (owner->asset->geometry.shape_count == 0) {
        TRY(character_add_capsules(owner->asset, draft.around.pose, rig, owner->character, error));
    }
    TRY(read_files(&draft, error));
    TRY(scene_generator_read(&draft, error));
    TRY(gather_parts(&draft, error));
    TRY(pairs_apply_rules(&draft, error));
    TRY(remake_task(&draft, config, error));
    TRY(pairs_survey(&draft, error));
    TRY(remake_task(&draft, config, error));
    TRY(draft.requests.count > 0 ? requests_keep_valid(&draft, error) : IKB_OK);
    TRY(keep_scenes(&draft, error));
    return collisions_describe(&draft, error);
}
