/* Writes a working plugin, with a Makefile if it is in C, for a new solver to start from. */
#ifndef IKBENCH_SCAFFOLD_SCAFFOLD_H
#define IKBENCH_SCAFFOLD_SCAFFOLD_H

#include <ikbench/ikbench.h>

typedef enum scaffold_kind { SCAFFOLD_PLAIN, SCAFFOLD_LANES, SCAFFOLD_PYTHON } scaffold_kind;

ikb_status scaffold_write(const char *folder, const char *name, scaffold_kind kind,
                          ikb_error *error);

#endif
