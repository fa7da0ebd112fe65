#include "bench/report/data/noise.h"

/* Clock speed and memory placement differ this much between two quiet runs. */
#define RUN_TO_RUN_NOISE 0.04
enum { CONFIRMING_ROUNDS = 3 };

typedef struct floor_reading {
    double ns;
    double slack;     /* log of the third fastest round over the fastest: how lone that one is */
    double yardstick; /* the fixed loop's time, in the fastest rounds */
} floor_reading;

static floor_reading read_floor(const speed_result *speed) {
    region scratch = {0};
    int count = speed->rounds.count;
    double *times = NEW(&scratch, double, count);
    for (int i = 0; i < count; i++) {
        times[i] = speed->rounds.items[i].fastest_ns;
    }
    sort_numbers(times, count);
    double confirming = count >= CONFIRMING_ROUNDS ? times[CONFIRMING_ROUNDS - 1] : NAN;
    floor_reading reading = {count > 0 ? times[0] : NAN, .yardstick = NAN};
    reading.slack = log(confirming / reading.ns);
    for (int i = 0; i < count; i++) {
        if (speed->rounds.items[i].fastest_ns == reading.ns) {
            reading.yardstick = speed->rounds.items[i].yardstick_ns;
        }
    }
    region_free(&scratch);
    return reading;
}

double fastest_batch(const speed_result *speed) {
    return read_floor(speed).ns;
}

/* Another CPU or compiler changes the yardstick itself. */
static bool same_yardstick(const machine_result *a, const machine_result *b) {
    return a && b && strcmp(a->cpu, b->cpu) == 0 && strcmp(a->compiler, b->compiler) == 0 &&
           strcmp(a->build, b->build) == 0;
}

estimate ratio_between_runs(bool *disturbed, const speed_result *over, const speed_result *under) {
    floor_reading top = read_floor(over);
    floor_reading bottom = read_floor(under);
    double drift =
        same_yardstick(over->machine, under->machine) ? log(top.yardstick / bottom.yardstick) : NAN;
    double ratio = top.ns / bottom.ns;
    *disturbed = fabs(drift) > 2 * RUN_TO_RUN_NOISE;
    if (isnan(top.slack + bottom.slack)) {
        return (estimate){ratio, NAN, NAN};
    }
    return (estimate){ratio, ratio * exp(-RUN_TO_RUN_NOISE - top.slack - fmax(drift, 0)),
                      ratio * exp(RUN_TO_RUN_NOISE + bottom.slack + fmax(-drift, 0))};
}
