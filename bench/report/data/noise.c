#include "bench/report/data/noise.h"

/* Clock speed and memory placement differ this much between two quiet runs. */
#define RUN_TO_RUN_NOISE 0.06
#define PROBE_NOISE 0.02
/* A neighbour on the core has been seen to slow the solvers three times as much as the
 * core-speed probe. */
#define PROBE_GAIN 4
enum { LEAST_ROUNDS = 3 };

typedef struct fastest_round {
    double ns;
    double slack;    /* log of the second fastest round over the fastest: how lone that one is */
    double probe_ns; /* the median over the rounds that come near the fastest */
} fastest_round;

static fastest_round find_fastest_round(const speed_result *speed) {
    arena scratch = {0};
    int count = speed->rounds.count;
    double *times = NEW(&scratch, double, count);
    for (int i = 0; i < count; i++) {
        times[i] = speed->rounds.items[i].fastest_ns;
    }
    sort_numbers(times, count);
    fastest_round reading = {sorted_percentile(times, count, 0),
                             count >= LEAST_ROUNDS ? log(times[1] / times[0]) : NAN};
    number_list probes = {0};
    for (int i = 0; i < count; i++) {
        stored_round each = speed->rounds.items[i];
        if (each.fastest_ns < reading.ns * (1 + RUN_TO_RUN_NOISE) && each.probe_ns > 0) {
            APPEND(&scratch, probes, each.probe_ns);
        }
    }
    sort_numbers(probes.items, probes.count);
    reading.probe_ns = sorted_percentile(probes.items, probes.count, 0.5);
    arena_free(scratch);
    return reading;
}

/* How much slower than undisturbed a run may have been, as a logarithm. `drift` is the log of its
 * probe over the other run's, or NaN. */
static double allowance(fastest_round reading, double drift) {
    return RUN_TO_RUN_NOISE + reading.slack + PROBE_GAIN * fmax(drift - PROBE_NOISE, 0);
}

double fastest_batch(const speed_result *speed) {
    return find_fastest_round(speed).ns;
}

/* Another CPU or compiler changes the probe itself. */
static bool same_probe(const stored_machine *a, const stored_machine *b) {
    return a && b && strcmp(a->cpu, b->cpu) == 0 && strcmp(a->compiler, b->compiler) == 0 &&
           strcmp(a->build, b->build) == 0;
}

estimate ratio_between_runs(bool *disturbed, const speed_result *over, const speed_result *under) {
    fastest_round top = find_fastest_round(over);
    fastest_round bottom = find_fastest_round(under);
    double drift =
        same_probe(over->machine, under->machine) ? log(top.probe_ns / bottom.probe_ns) : NAN;
    double ratio = top.ns / bottom.ns;
    *disturbed = fabs(drift) > 2 * PROBE_NOISE;
    if (isnan(top.slack + bottom.slack)) {
        return (estimate){ratio, NAN, NAN};
    }
    return (estimate){ratio, ratio / exp(allowance(top, drift)),
                      ratio * exp(allowance(bottom, -drift))};
}
