/* A table of random poses, looked up by where their tips lie. It is made from the rig alone, and
 * never sees a target until it is asked. */
#ifndef IKBENCH_SEARCH_START_TABLE_H
#define IKBENCH_SEARCH_START_TABLE_H

#include <ikbench/ikbench.h>

#include "solvers/core/arena.h"

typedef struct start_table start_table;

/* Holds `size` poses, rounded up to a power of two. NULL when memory runs out. */
start_table *start_table_create(const ikb_task *task, int size, arena *memory);
size_t start_table_bytes(const start_table *self);

enum { TABLE_CELL = 16 };
/* The poses of the cell that holds the targets, nearest first. */
void start_table_find(start_table *self, const float *poses[TABLE_CELL], const ikb_target *targets);

#endif
