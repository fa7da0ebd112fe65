/* Everything that defines a scenario's task, as groups of numbers, for the two hashes: the rounded
 * one of problems_hash(), and the exact one of scenario_identity(). Runs store both. */
#ifndef IKBENCH_LOADER_TASK_FACTS_H
#define IKBENCH_LOADER_TASK_FACTS_H

#include "scenarios/loader/scenario.h"

/* The first three have a fixed layout, which task_facts.c shows. */
typedef enum fact_kind {
    FACTS_SETTINGS,
    FACTS_JOINT,
    FACTS_GOAL,
    FACTS_LENGTHS, /* in the rig's units */
    FACTS_PLAIN
} fact_kind;

typedef struct fact_group {
    fact_kind kind;
    const double *values;
    int count;
} fact_group;

typedef uint64_t fact_hasher(uint64_t hash, fact_group group, const ikb_task *task);

/* Folds one shape into `hash`. */
uint64_t shape_facts_hash(uint64_t hash, const ikb_shape *shape, const ikb_task *task,
                          fact_hasher *add);
/* Folds every group into `hash`, in turn. */
uint64_t task_facts_hash(uint64_t hash, const scenario *of, fact_hasher *add);

#endif
