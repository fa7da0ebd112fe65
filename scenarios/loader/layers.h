/* A scenario's settings are layers: what it extends, its suite's defaults, its own keys, and last
 * the command line. This flattens them into one map with absolute paths. */
#ifndef IKBENCH_LOADER_LAYERS_H
#define IKBENCH_LOADER_LAYERS_H

#include "scenarios/loader/scenario.h"
#include "scenarios/settings/tree.h"

/* Appends to `flat` a map for each scenario of a built-in scenario, a suite or a file. */
ikb_status layers_expand(setting *flat, arena *memory, const char *source, ikb_error *error);

/* Lays `over` on `flat`. Its paths are relative to the file `beside`, or if that is NULL to the
 * current folder. */
ikb_status layer_apply(setting *flat, arena *memory, const setting *over, const char *beside,
                       ikb_error *error);
ikb_status layer_apply_overrides(setting *flat, arena *memory, const scenario_overrides *overrides,
                                 ikb_error *error);

/* `--offset` where there is no scenario. The identity if `text` is NULL. */
ikb_status offset_from_flag(ikb_transform *offset, const char *text, double metres_per_unit,
                            ikb_error *error);

#endif
