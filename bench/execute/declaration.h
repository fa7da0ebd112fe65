/* Checks what a plugin declares, before anything relies on it. */
#ifndef IKBENCH_EXECUTE_DECLARATION_H
#define IKBENCH_EXECUTE_DECLARATION_H

#include <ikbench/plugin.h>

ikb_status plugin_validate(const ikb_plugin *plugin, ikb_error *error);

#endif
