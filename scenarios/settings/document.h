/* YAML text to and from trees of settings. */
#ifndef IKBENCH_SETTINGS_DOCUMENT_H
#define IKBENCH_SETTINGS_DOCUMENT_H

#include "scenarios/settings/tree.h"

/* Of scenario, suite and rig files. */
enum { DOCUMENT_VERSION = 1 };

/* Both give a map, with aliases expanded and with its `version` checked and removed. */
ikb_status document_parse(setting **root, arena *memory, const char *text, const char *source,
                          ikb_error *error);
ikb_status document_read(setting **root, arena *memory, const char *path, ikb_error *error);

/* Gives text to free(), with a `version`. */
ikb_status document_write(char **text, const setting *root, ikb_error *error);

bool path_is_yaml(const char *path);
/* An absolute path for one that is relative to the file `beside`, or if that is NULL to the
 * current folder. */
const char *path_resolve(arena *memory, const char *path, const char *beside);
/* The file's name without its folder and ending. */
const char *path_stem(arena *memory, const char *path);

#endif
