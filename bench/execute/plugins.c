#include "bench/execute/plugins.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "bench/execute/declaration.h"
#include "bench/execute/places.h"
#include "bench/execute/python/python.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

static char *find_peer(const char *name) {
    static const char *const folders[] = {"../peers", INSTALLED_PLUGINS};
    static const char *const endings[] = {".so", "_peer.py"};
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders) * COUNT_OF(endings); i++) {
        char relative[PATH_MAX];
        (void)snprintf(relative, sizeof relative, "%s/%s%s", folders[i / COUNT_OF(endings)], name,
                       endings[i % COUNT_OF(endings)]);
        found = path_from_program(relative);
    }
    return found;
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static ikb_status locate(char **absolute, const char *path, ikb_error *error) {
    bool bare = !strpbrk(path, "/.");
    *absolute = bare && !is_file(path) ? find_peer(path) : NULL;
    *absolute = *absolute ? *absolute : realpath(path, NULL);
    if (!*absolute) {
        return FAIL(error, IKB_BAD_INPUT, "%s",
                    bare ? "no such file, and no peer of that name was built" : strerror(errno));
    }
    return is_file(*absolute)
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT, "not a file; give the plugin's .so or .py");
}

/* The dynamic loader maps segments without looking, and a short file kills the process. */
static bool is_cut_short(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    struct stat facts;
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    bool cut = false;
    if (fstat(fileno(file), &facts) == 0 && fread(&header, sizeof header, 1, file) == 1 &&
        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_phentsize == sizeof segment &&
        fseeko(file, (off_t)header.e_phoff, SEEK_SET) == 0) {
        for (int i = 0; !cut && i < header.e_phnum; i++) {
            cut = fread(&segment, sizeof segment, 1, file) != 1 ||
                  segment.p_offset + segment.p_filesz > (uint64_t)facts.st_size;
        }
    }
    (void)fclose(file);
    return cut;
}

static ikb_status open_plugin(const ikb_plugin **plugin, const char *path, ikb_error *error) {
    if (python_is_plugin(path)) {
        const python_plugin *loaded;
        TRY(python_load(&loaded, path, error));
        *plugin = &loaded->plugin;
        return plugin_validate(*plugin, error);
    }
    if (is_cut_short(path)) {
        return FAIL(error, IKB_BAD_INPUT, "the file is cut short; build or copy it again");
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return FAIL(error, IKB_BAD_INPUT, "cannot be loaded as a plugin: %s", dlerror());
    }
    const ikb_plugin *(*entry)(void);
    *(void **)&entry = dlsym(library, "ikb_plugin_entry");
    if (!entry) {
        return FAIL(error, IKB_BAD_INPUT, "not an ikbench plugin: it exports no ikb_plugin_entry");
    }
    *plugin = entry();
    return plugin_validate(*plugin, error);
}

static ikb_status check_names_free(const plugin_set *set, const ikb_plugin *plugin,
                                   ikb_error *error) {
    ikb_solver_config config = plugins_config(set);
    const ikb_method *known;
    for (int k = 0; (known = registry_method(&config, k)); k++) {
        for (int i = 0; i < plugin->method_count; i++) {
            if (strcmp(known->name, plugin->methods[i]->name) == 0) {
                return FAIL(error, IKB_BAD_INPUT, "there is already a solver named '%s'",
                            known->name);
            }
        }
    }
    return IKB_OK;
}

static ikb_status add_plugin(plugin_set *set, const char *path, ikb_error *error) {
    if (text_index(set->paths, path) >= 0) {
        return IKB_OK;
    }
    const ikb_plugin *plugin = NULL;
    TRY(open_plugin(&plugin, path, error));
    TRY(check_names_free(set, plugin, error));
    const char *copy = text_print(&set->memory, "%s", path);
    for (int i = 0; i < plugin->method_count; i++) {
        if (!copy || !TRY_APPEND(&set->memory, set->paths, copy) ||
            !TRY_APPEND(&set->memory, set->methods, plugin->methods[i])) {
            return FAIL_MEMORY(error);
        }
    }
    return IKB_OK;
}

ikb_status plugins_load(plugin_set *set, const char *path, ikb_error *error) {
    char *absolute;
    ikb_status status = locate(&absolute, path, error);
    status = status == IKB_OK ? add_plugin(set, absolute, error) : status;
    free(absolute);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    return status;
}

void plugins_free(plugin_set *set) {
    arena_free(set->memory);
    *set = (plugin_set){0};
}

ikb_solver_config plugins_config(const plugin_set *set) {
    ikb_solver_config config = ikb_default_solver_config();
    config.methods = set->methods.items;
    config.method_count = set->methods.count;
    return config;
}

ikb_solver_config plugins_config_of(const plugin_set *set, const variant *solver) {
    ikb_solver_config config = plugins_config(set);
    config.spec = solver->solver;
    config.isa = solver->isa;
    config.precision = solver->precision;
    config.most_solutions = (size_t)solver->lists.most;
    config.list_searches = solver->lists.searches;
    return config;
}

const char *plugins_file_of(const plugin_set *set, const char *spec) {
    size_t length = strcspn(spec, ":");
    for (int i = 0; i < set->methods.count; i++) {
        const char *name = set->methods.items[i]->name;
        if (strncmp(name, spec, length) == 0 && !name[length]) {
            return set->paths.items[i];
        }
    }
    return NULL;
}
