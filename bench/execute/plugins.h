/* Loads the solvers of --plugin files. */
#ifndef IKBENCH_EXECUTE_PLUGINS_H
#define IKBENCH_EXECUTE_PLUGINS_H

#include <ikbench/plugin.h>

#include "base/text.h"
#include "bench/execute/variant.h"

/* Start from {0}. */
typedef struct plugin_set {
    LIST(const ikb_method *) methods;
    text_list paths; /* per method: the absolute path of its file */
    arena memory;
} plugin_set;

/* `path` is a file, or the name of a peer that came with the program. Refuses a newer interface
 * version, a malformed declaration, and a solver name that is taken. A file that is in the set
 * already is passed over. Plugins stay loaded until the process ends. */
ikb_status plugins_load(plugin_set *set, const char *path, ikb_error *error);
void plugins_free(plugin_set *set);

/* The default configuration, offering the set's solvers. */
ikb_solver_config plugins_config(const plugin_set *set);
/* The same, set to one variant. */
ikb_solver_config plugins_config_of(const plugin_set *set, const variant *solver);
/* The file that a spec's solver comes from, or NULL if it is none of the set's. */
const char *plugins_file_of(const plugin_set *set, const char *spec);

#endif
