#include "bench/run/caches.h"

#include <stdlib.h>
#include <unistd.h>

#include "bench/execute/split.h"
#include "solvers/core/error.h"

enum { LINE = 64, LEAST_BYTES = 32 << 20, MOST_BYTES = 256 << 20 };

/* Twice the last level, since a cache need not evict its oldest line first. */
static size_t sweep_bytes(void) {
    long last_level = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return least_of(most_of(last_level > 0 ? 2 * (size_t)last_level : 0, LEAST_BYTES), MOST_BYTES);
}

ikb_status caches_empty(cache_sweeper *self, ikb_error *error) {
    if (!self->memory) {
        self->size = sweep_bytes();
        if (!(self->memory = malloc(self->size))) {
            return FAIL_MEMORY(error);
        }
        memset(self->memory, 1, self->size); /* untouched pages would all be one page */
    }
    const volatile unsigned char *bytes = self->memory;
    for (size_t at = 0; at < self->size; at += LINE) {
        (void)bytes[at];
    }
    return IKB_OK;
}

void cache_sweeper_free(cache_sweeper *self) {
    free(self->memory);
    *self = (cache_sweeper){0};
}
