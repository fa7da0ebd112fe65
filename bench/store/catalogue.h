/* What a run is made of: its scenarios, and the variants of solvers that it tries on each. */
#ifndef IKBENCH_STORE_CATALOGUE_H
#define IKBENCH_STORE_CATALOGUE_H

#include "bench/execute/variant.h"
#include "bench/store/store.h"
#include "scenarios/loader/problems.h"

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
/* The id of the variant that holds outside answers under this name, or 0. */
int64_t catalogue_external_id(store *from, int64_t scenario_id, const char *name);
/* Whether a variant has this spec or is a point of this sweep, on the named scenario or, with NULL,
 * on any. */
bool catalogue_has_solver_or_sweep(store *from, const char *scenario_name, const char *spec);

/* The id of the first scenario with a variant that is not done, or 0. */
int64_t catalogue_first_unfinished(store *from);
/* Both record that every pass is over. */
void catalogue_finish_variant(store *into, int64_t variant_id);
void catalogue_finish_scenario(store *into, int64_t scenario_id);

#endif
