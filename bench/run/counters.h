/* The CPU's own counts of cycles and instructions, where the kernel allows them. */
#ifndef IKBENCH_RUN_COUNTERS_H
#define IKBENCH_RUN_COUNTERS_H

typedef struct counters {
    int cycles, instructions; /* descriptors, or -1 */
} counters;

typedef struct counter_reading {
    double cycles, instructions; /* NaN where there is no counter */
} counter_reading;

/* Counts in user space, on this thread and on those that it starts from now on. */
counters counters_open(void);
void counters_close(counters *self);

counter_reading counters_read(const counters *self);
counter_reading counters_since(const counters *self, counter_reading before);

#endif
