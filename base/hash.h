/* Folds bytes, or the bits of some numbers, into a running hash. Stored runs hold its values. */
#ifndef IKBENCH_BASE_HASH_H
#define IKBENCH_BASE_HASH_H

#include <string.h>

#include "solvers/core/random.h"

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)bytes + at,
               length - at < sizeof bits ? length - at : sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return random_mix(hash + 1);
}

static inline uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    return hash_bytes(hash, numbers, count * sizeof *numbers);
}

#endif
