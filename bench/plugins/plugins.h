/* Loads the solvers of --plugin files. */
#ifndef IKBENCH_PLUGINS_PLUGINS_H
#define IKBENCH_PLUGINS_PLUGINS_H

#include <ikbench/plugin.h>

/* Start from {0}. `methods` and `method_count` go into an ikb_solver_config. */
typedef struct plugin_set {
    const ikb_method **methods;
    int method_count;
} plugin_set;

/* Refuses a newer interface version, and a solver name that is taken. */
ikb_status plugins_load(plugin_set *set, const char *path, ikb_error *error);
void plugins_free(plugin_set *set);

#endif
