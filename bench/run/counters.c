#include "bench/run/counters.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A pinned counter gives no reading at all rather than a share of a multiplexed one. */
static int open_counter(uint64_t event) {
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_HARDWARE,
                                         .config = event,
                                         .inherit = 1,
                                         .pinned = 1,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

counters counters_open(void) {
    return (counters){open_counter(PERF_COUNT_HW_CPU_CYCLES),
                      open_counter(PERF_COUNT_HW_INSTRUCTIONS)};
}

void counters_close(counters *self) {
    if (self->cycles >= 0) {
        close(self->cycles);
    }
    if (self->instructions >= 0) {
        close(self->instructions);
    }
    *self = (counters){-1, -1};
}

static double read_counter(int descriptor) {
    uint64_t count;
    bool counted = descriptor >= 0 && read(descriptor, &count, sizeof count) == sizeof count;
    return counted && count > 0 ? (double)count : NAN;
}

counter_reading counters_read(const counters *self) {
    return (counter_reading){read_counter(self->cycles), read_counter(self->instructions)};
}

counter_reading counters_since(const counters *self, counter_reading before) {
    counter_reading now = counters_read(self);
    return (counter_reading){now.cycles - before.cycles, now.instructions - before.instructions};
}
