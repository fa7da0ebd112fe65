/* Tells a scene file's form, and reads ikbench's own. */
#include "scenarios/collisions/surroundings.h"

#include "scenarios/settings/document.h"

ikb_status surroundings_add(surroundings *self, scene_shape_list *list, scene_shape added,
                            const setting *place, ikb_error *error) {
    if (list->count == IKB_OBSTACLE_LIMIT) {
        return SETTING_FAIL(place, error, "a scene may have at most %d shapes", IKB_OBSTACLE_LIMIT);
    }
    return added.name && TRY_APPEND(self->memory, *list, added) ? IKB_OK : FAIL_MEMORY(error);
}

void scene_shapes_append(scene_shape_list *list, arena *memory, scene_shape_list shapes) {
    scene_shape *copies = shapes.count > 0 ? LIST_EXTEND(memory, *list, shapes.count) : NULL;
    for (int i = 0; copies && i < shapes.count; i++) {
        copies[i] = shapes.items[i];
        copies[i].name = text_print(memory, "%s", copies[i].name);
    }
}

problem_scene problem_scene_copy(arena *memory, const problem_scene *scene) {
    problem_scene copy = {scene->group ? text_print(memory, "%s", scene->group) : NULL};
    scene_shapes_append(&copy.obstacles, memory, scene->obstacles);
    return copy;
}

/* An obstacle without a name is called by its kind and its place, after `earlier` others. */
static ikb_status read_obstacles(surroundings *self, scene_shape_list *obstacles, int earlier,
                                 const setting *list, ikb_error *error) {
    TRY(setting_expect(list, SETTING_LIST, error));
    SETTING_EACH(map, list) {
        scene_shape added = {0};
        TRY(setting_keys(map, WORDS("name", SHAPE_KEYS), error));
        TRY(shape_read(&added.shape, map, self->units, error));
        TRY(setting_text(&added.name, setting_get(map, "name"), error));
        if (!added.name) {
            added.name =
                text_print(self->memory, "%s %d", shape_kind_name((int)added.shape.kind, 1),
                           earlier + obstacles->count + 1);
        }
        TRY(surroundings_add(self, obstacles, added, map, error));
    }
    return IKB_OK;
}

ikb_status surroundings_read_own(surroundings *self, const setting *map, ikb_error *error) {
    const setting *problems = setting_get(map, "problems");
    TRY(read_obstacles(self, &self->obstacles, 0, setting_get(map, "obstacles"), error));
    TRY(setting_expect(problems, SETTING_LIST, error));
    if (problems && self->problems.count > 0) {
        return SETTING_FAIL(problems, error, "the scene file has problems already");
    }
    if (problems && problems->count > PROBLEM_SCENE_LIMIT) {
        return SETTING_FAIL(problems, error, "there are more than %d", PROBLEM_SCENE_LIMIT);
    }
    SETTING_EACH(entry, problems) {
        problem_scene added = {0};
        TRY(setting_keys(entry, WORDS("group", "obstacles"), error));
        TRY(setting_text(&added.group, setting_get(entry, "group"), error));
        TRY(read_obstacles(self, &added.obstacles, self->obstacles.count,
                           setting_get(entry, "obstacles"), error));
        (void)TRY_APPEND(self->memory, self->problems, added);
    }
    return arena_status(self->memory, error);
}

static bool has_any(const setting *map, const char *const *keys) {
    while (*keys && !setting_find(map, *keys)) {
        keys++;
    }
    return *keys != NULL;
}

ikb_status surroundings_read_file(surroundings *self, const char *path, ikb_error *error) {
    setting *root;
    TRY(document_read(&root, self->memory, path, error));
    if (has_any(root, WORDS("world", "robot_state", "allowed_collision_matrix"))) {
        return surroundings_read_moveit(self, root, NULL, error);
    }
    if (has_any(root, WORDS("cuboid", "sphere", "capsule", "cylinder", "mesh", "voxel", "blox"))) {
        return surroundings_read_curobo(self, root, error);
    }
    if (!has_any(root, WORDS("obstacles", "problems"))) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: this is no scene: it has no 'obstacles' (ikbench), 'world' (MoveIt) or "
                    "'cuboid' (cuRobo)",
                    path);
    }
    TRY(setting_keys(root, WORDS("name", "description", "obstacles", "problems"), error));
    return surroundings_read_own(self, root, error);
}
