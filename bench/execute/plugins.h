/* Loads the solvers of --plugin files. */
#ifndef IKBENCH_EXECUTE_PLUGINS_H
#define IKBENCH_EXECUTE_PLUGINS_H

#include <ikbench/plugin.h>

/* Start from {0}. `methods` and `method_count` go into an ikb_solver_config. */
typedef struct plugin_set {
    const ikb_method **methods;
    int method_count;
    char **paths; /* per method: the absolute path of its file */
} plugin_set;

/* `path` is a file, or the name of a peer that came with the program. Refuses a newer interface
 * version, a malformed declaration, and a solver name that is taken. A file that is in the set
 * already is passed over. Plugins stay loaded until the process ends. */
ikb_status plugins_load(plugin_set *set, const char *path, ikb_error *error);
void plugins_free(plugin_set *set);

/* The default configuration, offering the set's solvers. */
ikb_solver_config plugins_config(const plugin_set *set);

#endif
