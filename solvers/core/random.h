/* Counter-based random numbers: a stream is named by (seed, index), so order never matters. */
#ifndef IKBENCH_CORE_RANDOM_H
#define IKBENCH_CORE_RANDOM_H

#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

/* The SplitMix64 finaliser (Steele, Lea and Flood 2014). */
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline random_stream random_start(uint64_t seed, uint64_t index) {
    return (random_stream){random_mix(random_mix(seed + 0x9e3779b97f4a7c15U) + index)};
}

static inline uint64_t random_bits(random_stream *stream) {
    stream->state += 0x9e3779b97f4a7c15U;
    return random_mix(stream->state);
}

/* Uniform in [lower, upper). */
static inline double random_between(random_stream *stream, double lower, double upper) {
    return lower + (upper - lower) * (double)(int64_t)(random_bits(stream) >> 11) * 0x1p-53;
}

#endif
