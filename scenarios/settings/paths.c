/* The paths that documents hold. */
#include <stdlib.h>

#include "scenarios/settings/document.h"

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_yaml(const char *path) {
    const char *ending = strrchr(file_name(path), '.');
    return ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

const char *path_resolve(arena *memory, const char *path, const char *beside) {
    if (path[0] == '/') {
        return path;
    }
    int folder_length = beside ? (int)(file_name(beside) - beside) : 0;
    const char *folder = text_print(memory, "%.*s.", folder_length, beside ? beside : "");
    char *absolute = folder ? realpath(folder, NULL) : NULL;
    const char *resolved = absolute ? text_print(memory, "%s/%s", absolute, path) : NULL;
    free(absolute);
    return resolved ? resolved : path;
}

const char *path_stem(arena *memory, const char *path) {
    const char *name = file_name(path);
    const char *ending = strrchr(name, '.');
    return ending && ending != name ? text_print(memory, "%.*s", (int)(ending - name), name) : name;
}
