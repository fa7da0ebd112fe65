/* Google Benchmark, for C. */
#ifndef IKBENCH_RUN_STOPWATCH_H
#define IKBENCH_RUN_STOPWATCH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stopwatch_reading {
    int64_t repeats;        /* 0 if the timing failed */
    double real_ns, cpu_ns; /* of one repeat; the CPU time is that of all threads */
} stopwatch_reading;

typedef void stopwatch_body(void *context);

/* Times exactly `repeats` calls. */
stopwatch_reading stopwatch_repeat(stopwatch_body *body, void *context, int64_t repeats);
/* Times as many calls as fill `seconds`, after shorter trials that find how many. */
stopwatch_reading stopwatch_fill(stopwatch_body *body, void *context, double seconds);

#ifdef __cplusplus
}
#endif

#endif
