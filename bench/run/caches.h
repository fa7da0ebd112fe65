/* Empties the calling core's caches as other work would: by using more memory than they hold. */
#ifndef IKBENCH_RUN_CACHES_H
#define IKBENCH_RUN_CACHES_H

#include <ikbench/ikbench.h>

/* Start from {0}. */
typedef struct cache_sweeper {
    unsigned char *memory;
    size_t size;
} cache_sweeper;

ikb_status caches_empty(cache_sweeper *self, ikb_error *error);
void cache_sweeper_free(cache_sweeper *self);

#endif
