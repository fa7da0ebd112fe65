#include <unistd.h>

#include "base/text.h"
#include "bench/tools/spheres/meshes.h"
#include "scenarios/settings/document.h"

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void add_from_variable(text_list *folders, arena *memory, const char *variable,
                              const char *suffix) {
    for (const char *rest = getenv(variable); rest && *rest;) {
        int length = (int)strcspn(rest, ":");
        if (length > 0) {
            APPEND(memory, *folders, formatted(memory, "%.*s%s", length, rest, suffix));
        }
        rest += length + (rest[length] == ':');
    }
}

static void add_folders_above(text_list *folders, arena *memory, const char *file) {
    const char *path = path_resolve(memory, "", file);
    for (int length = (int)strlen(path) - 1; length >= 0; length--) {
        if (path[length] == '/') {
            APPEND(memory, *folders, formatted(memory, "%.*s", length, path));
        }
    }
}

static const char *find_below(arena *memory, text_list folders, const char *relative) {
    for (int i = 0; i < folders.count; i++) {
        const char *path = formatted(memory, "%s/%s", folders.items[i], relative);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

/* A folder may hold the package, or be the package under another name. */
static const char *find_in_package(arena *memory, text_list folders, const char *with_package) {
    const char *found = find_below(memory, folders, with_package);
    const char *inside = strchr(with_package, '/');
    return found || !inside ? found : find_below(memory, folders, inside + 1);
}

ikb_status mesh_find(const char **path, arena *memory, const char *name, const char *robot_file,
                     text_list packages, ikb_error *error) {
    const char *packaged = after_prefix(name, "package://");
    packaged = packaged ? packaged : after_prefix(name, "model://");
    if (!packaged) {
        const char *plain = after_prefix(name, "file://");
        *path = path_resolve(memory, plain ? plain : name, robot_file);
        return access(*path, F_OK) == 0
                   ? IKB_OK
                   : FAIL(error, IKB_BAD_INPUT, "the mesh '%s' is not at %s", name, *path);
    }
    text_list usual = {0};
    add_from_variable(&usual, memory, "ROS_PACKAGE_PATH", "");
    add_from_variable(&usual, memory, "AMENT_PREFIX_PATH", "/share");
    add_folders_above(&usual, memory, robot_file);
    *path = find_in_package(memory, packages, packaged);
    *path = *path ? *path : find_in_package(memory, usual, packaged);
    return *path
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT,
                      "cannot find the mesh '%s'; name its package's folder with --packages", name);
}
