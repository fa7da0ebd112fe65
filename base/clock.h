/* Clocks for single events. */
#ifndef IKBENCH_BASE_CLOCK_H
#define IKBENCH_BASE_CLOCK_H

#include <time.h>

static inline double clock_read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)((long long)now.tv_sec * 1000000000 + now.tv_nsec);
}

static inline double clock_now_ns(void) {
    return clock_read_ns(CLOCK_MONOTONIC);
}

/* The processor time of all this process's threads. */
static inline double clock_cpu_ns(void) {
    return clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

#endif
