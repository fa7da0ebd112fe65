#include "bench/run/core_speed_probe.h"

#include <math.h>
#include <stdint.h>

#include "base/clock.h"

enum { STEPS = 10000, TRIALS = 5 };

/* Six independent chains, so that the core's width limits it and not its latency. */
__attribute__((noinline, aligned(64))) static void work(void) {
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
    for (uint64_t i = 0; i < STEPS; i++) {
        a = (a ^ i) + 1;
        b = (b ^ i) + 3;
        c = (c ^ i) + 5;
        d = (d ^ i) + 7;
        e = (e ^ i) + 9;
        f = (f ^ i) + 11;
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
    }
}

double core_speed_probe_ns(void) {
    double least = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        double began = clock_now_ns();
        work();
        least = fmin(least, clock_now_ns() - began);
    }
    return least;
}
