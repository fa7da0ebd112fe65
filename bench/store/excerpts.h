/* What a run keeps for the player. */
#ifndef IKBENCH_STORE_EXCERPTS_H
#define IKBENCH_STORE_EXCERPTS_H

#include "bench/playback/kept.h"
#include "bench/store/store.h"

/* Inside the caller's transaction. `set` is a unit, or else a whole recording as its one clip. */
void excerpts_add(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                  const judged_answers *answers, bool is_recording);
/* Each unit and shard brings its own worst clip. This leaves a variant the worst of those, and
 * drops the scenes that nothing uses. */
void excerpts_prune(store *into, int64_t variant_id);

/* By clip and frame. */
kept_excerpt_list store_read_excerpts(arena *memory, store *from, int64_t quality_id);

#endif
