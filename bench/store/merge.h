/* Joins the shards of a run. */
#ifndef IKBENCH_STORE_MERGE_H
#define IKBENCH_STORE_MERGE_H

#include "bench/execute/split.h"
#include "bench/store/store.h"
#include "scenarios/loader/scenario.h"

enum { SHARD_LIMIT = 100000 };

/* Reads "I/N". */
bool shard_from_text(shard *out, const char *text);
/* Which shard a stored run is. */
shard shard_of_run(store *run);

/* Puts the folders in the order of their shards. Refuses, by name, a shard that is missing,
 * repeated, unfinished or of another run. */
ikb_status merge_order(text_list folders, ikb_error *error);
/* Copies ordered shards into a new store, inside the caller's transaction. */
void merge_copy(store *into, text_list folders);

#endif
