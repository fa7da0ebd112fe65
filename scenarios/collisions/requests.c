#include "scenarios/collisions/requests.h"

#include <errno.h>
#include <fts.h>
#include <unistd.h>

#include "base/hash.h"
#include "scenarios/collisions/moveit_values.h"
#include "scenarios/settings/document.h"

typedef struct request_walk {
    motion_request_list *requests;
    surroundings *shared;
    uint64_t robot_hash; /* of the first scene */
} request_walk;

/* What follows the word in a name such as scene0001.yaml, or NULL for any other name. */
static const char *numbered_ending(const char *name, const char *word) {
    if (strncmp(name, word, strlen(word)) != 0) {
        return NULL;
    }
    const char *ending = name + strlen(word);
    size_t digits = strspn(ending, "0123456789");
    return digits > 0 && ending + digits == strrchr(name, '.') && path_is_yaml(name) ? ending
                                                                                     : NULL;
}

static ikb_status read_goal(double *pose, const ikb_rig *rig, const setting *request,
                            ikb_error *error) {
    const setting *goals;
    TRY(setting_require(&goals, request, "goal_constraints", error));
    const setting *joints = setting_get(goals->first, "joint_constraints");
    if (goals->kind != SETTING_LIST || goals->count != 1 || !joints ||
        joints->kind != SETTING_LIST || joints->count == 0) {
        return SETTING_FAIL(goals, error, "expected one goal, given by joint_constraints");
    }
    SETTING_EACH(constraint, joints) {
        const setting *name;
        const setting *value;
        TRY(setting_require(&name, constraint, "joint_name", error));
        TRY(setting_require(&value, constraint, "position", error));
        TRY(moveit_set_joint(pose, rig, name, value, true, error));
    }
    return IKB_OK;
}

static uint64_t hash_name(const char *name) {
    return name ? hash_bytes(0, name, strlen(name)) : 0;
}

/* Of what a scene says about the robot, in whatever order it says it. */
static uint64_t hash_robot(const surroundings *scene) {
    uint64_t sum = 0;
    for (int i = 0; i < scene->rules.count; i++) {
        const pair_rule *rule = &scene->rules.items[i];
        sum += random_mix(hash_name(rule->first) + hash_name(rule->second) + rule->is_checked);
    }
    for (int i = 0; i < scene->held.count; i++) {
        const ikb_shape *shape = &scene->held.items[i].shape;
        double facts[12];
        memcpy(facts, &shape->frame, sizeof shape->frame);
        memcpy(facts + 7, shape->half, sizeof shape->half);
        facts[10] = shape->radius;
        facts[11] = scene->held.items[i].joint;
        for (size_t f = 0; f < COUNT_OF(facts); f++) {
            facts[f] = round(facts[f] * 1e6) + 0.0; /* which makes -0 the same as 0 */
        }
        sum += hash_numbers((uint64_t)shape->kind, facts, COUNT_OF(facts));
    }
    return sum;
}

static const char *keep_text(arena *memory, const char *text) {
    return text ? text_print(memory, "%s", text) : NULL;
}

static ikb_status share_robot(request_walk *walk, const surroundings *scene, const char *path,
                              ikb_error *error) {
    surroundings *shared = walk->shared;
    if (walk->requests->count > 0) {
        return hash_robot(scene) == walk->robot_hash
                   ? IKB_OK
                   : FAIL(error, IKB_BAD_INPUT,
                          "%s: its attached objects or allowed collisions differ from those of "
                          "%s; give each kind of problem its own run",
                          path, walk->requests->items[0].path);
    }
    walk->robot_hash = hash_robot(scene);
    shared->lists_pairs |= scene->lists_pairs;
    scene_shapes_append(&shared->held, shared->memory, scene->held);
    for (int i = 0; i < scene->rules.count; i++) {
        pair_rule rule = scene->rules.items[i];
        rule.first = keep_text(shared->memory, rule.first);
        rule.second = keep_text(shared->memory, rule.second);
        rule.source = keep_text(shared->memory, rule.source);
        (void)TRY_APPEND(shared->memory, shared->rules, rule);
    }
    return IKB_OK;
}

static ikb_status read_pair(request_walk *walk, arena *scratch, const char *scene_path,
                            const char *request_path, const char *group, ikb_error *error) {
    surroundings *shared = walk->shared;
    arena *kept = shared->memory;
    size_t pose_size = (size_t)ikb_rig_pose_size(shared->rig);
    motion_request request = {keep_text(kept, request_path), TRY_NEW(kept, double, pose_size),
                              TRY_NEW(kept, double, pose_size)};
    TRY(arena_status(kept, error));
    memcpy(request.start, shared->pose, pose_size * sizeof *request.start);
    surroundings scene = {scratch, shared->rig, shared->base, shared->units, request.start};
    setting *scene_root;
    setting *request_root;
    TRY(document_read(&scene_root, scratch, scene_path, error));
    TRY(document_read(&request_root, scratch, request_path, error));
    TRY(surroundings_read_moveit(&scene, scene_root, setting_get(request_root, "start_state"),
                                 error));
    memcpy(request.goal, request.start, pose_size * sizeof *request.goal);
    TRY(read_goal(request.goal, shared->rig, request_root, error));
    TRY(share_robot(walk, &scene, scene_path, error));
    problem_scene problem = problem_scene_copy(kept, &(problem_scene){group, scene.obstacles});
    (void)(TRY_APPEND(kept, shared->problems, problem) &&
           TRY_APPEND(kept, *walk->requests, request));
    return arena_status(kept, error);
}

static const char *folder_name(arena *memory, const char *path) {
    char *folder = text_print(memory, "%s", path_resolve(memory, "", path));
    char *slash = folder ? strrchr(folder, '/') : NULL;
    if (slash) {
        *slash = '\0';
        slash = strrchr(folder, '/');
    }
    return slash ? slash + 1 : folder;
}

static ikb_status visit_file(request_walk *walk, arena *scratch, const FTSENT *file,
                             ikb_error *error) {
    const char *of_scene = numbered_ending(file->fts_name, "scene");
    const char *ending = of_scene ? of_scene : numbered_ending(file->fts_name, "request");
    if (!ending) {
        return IKB_OK;
    }
    int folder_length = (int)(strlen(file->fts_path) - strlen(file->fts_name));
    const char *folder = text_print(scratch, "%.*s", folder_length, file->fts_path);
    const char *partner =
        folder ? text_print(scratch, "%s%s%s", folder, of_scene ? "request" : "scene", ending)
               : NULL;
    if (!partner) {
        return FAIL_MEMORY(error);
    }
    if (access(partner, F_OK) != 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s has no %s beside it", file->fts_path,
                    partner + folder_length);
    }
    if (walk->requests->count == PROBLEM_SCENE_LIMIT && of_scene) {
        return FAIL(error, IKB_BAD_INPUT, "there are more than %d problems", PROBLEM_SCENE_LIMIT);
    }
    return of_scene ? read_pair(walk, scratch, file->fts_path, partner,
                                folder_name(scratch, file->fts_path), error)
                    : IKB_OK;
}

static ikb_status visit(request_walk *walk, const FTSENT *entry, ikb_error *error) {
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
        return FAIL(error, IKB_BAD_INPUT, "cannot read %s: %s", entry->fts_path,
                    strerror(entry->fts_errno));
    }
    if (entry->fts_info != FTS_F && entry->fts_info != FTS_SLNONE) {
        return IKB_OK;
    }
    if (entry->fts_level == FTS_ROOTLEVEL) {
        return FAIL(error, IKB_BAD_INPUT, "%s is no folder; if it is an archive, unpack it first",
                    entry->fts_path);
    }
    arena scratch = {0};
    ikb_status status = visit_file(walk, &scratch, entry, error);
    arena_free(scratch);
    return status;
}

static int compare_entries(const FTSENT **one, const FTSENT **other) {
    return strverscmp((*one)->fts_name, (*other)->fts_name);
}

ikb_status requests_read(motion_request_list *requests, surroundings *shared, const char *folder,
                         ikb_error *error) {
    request_walk walk = {requests, shared};
    char *roots[] = {text_print(shared->memory, "%s", folder), NULL};
    FTS *tree = roots[0] ? fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries) : NULL;
    if (!tree) {
        return FAIL(error, IKB_BAD_INPUT, "cannot read '%s': %s", folder, strerror(errno));
    }
    ikb_status status = IKB_OK;
    for (const FTSENT *entry; status == IKB_OK && (entry = fts_read(tree));) {
        status = visit(&walk, entry, error);
    }
    fts_close(tree);
    if (status == IKB_OK && requests->count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "there is no sceneN.yaml with a requestN.yaml below %s",
                    folder);
    }
    return status;
}
