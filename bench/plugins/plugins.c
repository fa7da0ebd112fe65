#include "bench/plugins/plugins.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "solvers/support/error.h"

ikb_status plugins_load(plugin_set *set, const char *path, ikb_error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const ikb_plugin *(*entry)(void) = NULL;
    *(void **)&entry = library ? dlsym(library, "ikb_plugin_entry") : NULL;
    if (!entry) {
        return FAIL(error, IKB_BAD_INPUT, "%s: not an ikbench plugin: %s", path, dlerror());
    }
    const ikb_plugin *plugin = entry();
    if (plugin->version > IKB_PLUGIN_VERSION) {
        return FAIL(error, IKB_BAD_INPUT, "%s: needs a newer ikbench", path);
    }
    size_t count = (size_t)set->method_count + (size_t)plugin->method_count;
    const ikb_method **methods = realloc(set->methods, count * sizeof(ikb_method *));
    if (!methods) {
        return FAIL_MEMORY(error);
    }
    set->methods = methods;
    for (int i = 0; i < plugin->method_count; i++) {
        methods[set->method_count++] = plugin->methods[i];
    }
    return IKB_OK;
}

void plugins_free(plugin_set *set) {
    free(set->methods);
    *set = (plugin_set){0};
}
