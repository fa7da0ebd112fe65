/* Reading public structs from callers that were compiled against another release. */
#ifndef IKBENCH_CORE_SIZED_H
#define IKBENCH_CORE_SIZED_H

#include <stdbool.h>
#include <string.h>

/* Copies element `index` of the caller's array over `ours`, which holds the defaults. Fields that
 * the caller's release lacks keep them. False if the caller never set `size`. */
static inline bool sized_read(void *ours, const void *theirs, size_t index) {
    size_t our_size = *(const size_t *)ours;
    size_t their_size = *(const size_t *)theirs;
    if (their_size <= sizeof(size_t)) {
        return false;
    }
    size_t shared = their_size < our_size ? their_size : our_size;
    memcpy(ours, (const char *)theirs + index * their_size, shared);
    *(size_t *)ours = our_size;
    return true;
}

#endif
