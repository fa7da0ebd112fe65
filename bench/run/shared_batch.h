/* A clip batch in memory that a run shares with its worker. The worker can read the problems but
 * not write them, and its answers outlive it if it dies. */
#ifndef IKBENCH_RUN_SHARED_BATCH_H
#define IKBENCH_RUN_SHARED_BATCH_H

#include "bench/execute/clip_batch.h"

/* With room for unit_size() problems. The system frees it when the last process lets go. */
ikb_status shared_batch_create(clip_batch *batch, int *id, const scenario *of, ikb_error *error);
ikb_status shared_batch_attach(clip_batch *batch, int id, const scenario *of, ikb_error *error);
void shared_batch_release(clip_batch *batch);

#endif
