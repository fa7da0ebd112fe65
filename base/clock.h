/* A monotonic clock, for single events. */
#ifndef IKBENCH_BASE_CLOCK_H
#define IKBENCH_BASE_CLOCK_H

#include <time.h>

static inline double clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)((long long)now.tv_sec * 1000000000 + now.tv_nsec);
}

#endif
