/* A clip is generated, solved and scored whole, so its length is bounded by memory. */
#ifndef IKBENCH_LOADER_CLIP_MEMORY_H
#define IKBENCH_LOADER_CLIP_MEMORY_H

#include "scenarios/loader/scenario.h"

/* The most that the problems in memory at one time may take. */
enum { UNIT_BYTES = 128 << 20 };

/* Refuses a scenario of which a single clip needs more than its `clip_bytes`. */
ikb_status clip_check_memory(const scenario *of, ikb_error *error);

#endif
