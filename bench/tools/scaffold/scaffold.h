/* Writes a working plugin and its Makefile, for a new solver to start from. */
#ifndef IKBENCH_SCAFFOLD_SCAFFOLD_H
#define IKBENCH_SCAFFOLD_SCAFFOLD_H

#include <ikbench/ikbench.h>

ikb_status scaffold_write(const char *folder, const char *name, bool on_lanes, ikb_error *error);

#endif
