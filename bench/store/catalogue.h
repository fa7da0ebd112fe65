/* What a run is made of: its scenarios, and the variants of solvers that it tries on each. */
#ifndef IKBENCH_STORE_CATALOGUE_H
#define IKBENCH_STORE_CATALOGUE_H

#include "bench/store/store.h"
#include "scenarios/loader/problems.h"

/* A row of `variants`. In a variant_list, the texts belong to the list. */
typedef struct variant {
    int64_t id, quality_from; /* 0 until stored */
    char *solver;             /* the spec as typed */
    ikb_isa isa;
    ikb_precision precision;
    int threads;
    bool pinned;
    int batch;     /* problems per timed call; 0 for all at once */
    char *options; /* every option's value */
    char *plugin;  /* the absolute path of its file, or NULL for a built-in solver */
    bool done;     /* every pass is over */
    bool external; /* judged answers, with no solver behind them */
    char *skipped; /* why it cannot take the scenario, or NULL */
    char *sweep, *sweep_keys;
    double setup_ns;                     /* 0 if unknown, */
    size_t workspace_bytes, table_bytes; /* as are these */
} variant;

typedef struct variant_list {
    variant *items;
    int count;
} variant_list;

/* Appends a copy, with texts of its own. */
ikb_status variant_list_add(variant_list *list, const variant *each, ikb_error *error);
void variant_list_free(variant_list *list);

/* The name of an instruction set as the store holds it, which is "external" for judged answers. */
const char *variant_isa_name(const variant *self);

/* The id of a stored scenario. `name` may be NULL if the run has only one. An unknown name gets
 * the list of those that it has. */
ikb_status catalogue_find_scenario(int64_t *id, store *from, const char *name, ikb_error *error);
/* Rebuilds a stored scenario. Refuses if the files that it reads have changed since. */
ikb_status catalogue_load_scenario(scenario **out, store *from, int64_t id, ikb_error *error);
/* Appends a stored scenario's variants, in the order of their ids. */
ikb_status catalogue_load_variants(variant_list *list, store *from, int64_t scenario_id,
                                   ikb_error *error);

/* Both find the row, or else add it, inside the caller's transaction, and give its id. A stored
 * scenario of the same name but with other problems is a failure of the store. */
int64_t catalogue_add_scenario(store *into, const scenario *added);
int64_t catalogue_add_variant(store *into, int64_t scenario_id, const variant *added);

/* Their ids count from 1. */
int catalogue_scenario_count(store *from);
/* 0 if there is none of that name. */
int64_t catalogue_scenario_id(store *from, const char *name);
/* Whether a variant has this spec. */
bool catalogue_has_solver(store *from, int64_t scenario_id, const char *spec);
/* Whether a variant has this spec or is a point of this sweep, on the named scenario or, with NULL,
 * on any. */
bool catalogue_has_solver_or_sweep(store *from, const char *scenario_name, const char *spec);

/* The id of the first scenario with a variant that is not done, or 0. */
int64_t catalogue_first_unfinished(store *from);
/* Both record that every pass is over. */
void catalogue_finish_variant(store *into, int64_t variant_id);
void catalogue_finish_scenario(store *into, int64_t scenario_id);

#endif
