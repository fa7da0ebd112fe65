/* Folds the bits of some numbers into a running hash. Stored runs hold its values. */
#ifndef IKBENCH_BASE_HASH_H
#define IKBENCH_BASE_HASH_H

#include <string.h>

#include "solvers/core/random.h"

static inline uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return random_mix(hash + 1);
}

#endif
