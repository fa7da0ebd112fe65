#include "bench/report/data/timings.h"

#include "bench/report/data/query.h"

/* `sql` has the variant as ?1 and the machine as ?2. */
static query query_timed(const variant_result *variant, const machine_result *machine,
                         const char *sql) {
    query rows = query_start(variant->run, sql, variant->id);
    if (rows.statement) {
        sqlite3_bind_int64(rows.statement, 2, machine ? machine->id : -1);
    }
    return rows;
}

static number_list read_latencies(arena *memory, const variant_result *variant,
                                  const machine_result *machine) {
    number_list latencies = {0};
    query rows = query_timed(variant, machine,
                             "SELECT ns FROM latencies WHERE variant = ?1 AND machine = ?2 "
                             "ORDER BY rowid LIMIT 1");
    while (query_next(&rows)) {
        const char *records = query_records(&rows, 0, sizeof(float), &latencies.count);
        latencies.items = NEW(memory, double, latencies.count);
        for (int i = 0; i < latencies.count; i++) {
            float ns;
            memcpy(&ns, records + (size_t)i * sizeof ns, sizeof ns);
            latencies.items[i] = ns;
        }
    }
    return latencies;
}

number_list timings_latencies(const variant_result *variant) {
    return read_latencies(variant->run->memory, variant, variant->speed.machine);
}

static double median_of(number_list values) {
    sort_numbers(values.items, values.count);
    return sorted_median(values.items, values.count);
}

speed_result timings_on(const variant_result *variant, const machine_result *machine) {
    enum { WALL, CPU, CYCLES, INSTRUCTIONS, KINDS };
    arena scratch = {0};
    speed_result speed = {0};
    number_list values[KINDS] = {0};
    query rows = query_timed(
        variant, machine,
        "SELECT ns_per_solve, cpu_ns_per_solve, cycles_per_solve, instructions_per_solve, round, "
        "IFNULL(fastest_ns_per_solve, ns_per_solve), yardstick_ns FROM timings "
        "WHERE variant = ?1 AND machine = ?2 AND ns_per_solve > 0 ORDER BY round");
    while (query_next(&rows)) {
        APPEND(variant->run->memory, speed.rounds,
               (timing_round){query_integer(&rows, KINDS), query_number(&rows, WALL),
                              query_number(&rows, KINDS + 1), query_number(&rows, KINDS + 2)});
        for (int kind = 0; kind < KINDS; kind++) {
            if (!isnan(query_number(&rows, kind))) {
                APPEND(&scratch, values[kind], query_number(&rows, kind));
            }
        }
    }
    speed.round_count = speed.rounds.count;
    speed.ns.value = median_of(values[WALL]);
    speed.ns.low = sorted_percentile(values[WALL].items, values[WALL].count, 0);
    speed.ns.high = sorted_percentile(values[WALL].items, values[WALL].count, 1);
    speed.per_second = 1e9 / speed.ns.value;
    speed.cpu_ns = median_of(values[CPU]);
    speed.cycles = median_of(values[CYCLES]);
    speed.instructions = median_of(values[INSTRUCTIONS]);

    number_list latencies = read_latencies(&scratch, variant, machine);
    sort_numbers(latencies.items, latencies.count);
    speed.queries = latencies.count;
    speed.latency_p50 = sorted_percentile(latencies.items, latencies.count, 0.5);
    speed.latency_p99 = sorted_percentile(latencies.items, latencies.count, 0.99);
    speed.latency_worst = sorted_percentile(latencies.items, latencies.count, 1);
    speed.machine = speed.rounds.count > 0 || latencies.count > 0 ? machine : NULL;
    arena_free(scratch);
    return speed;
}

bool timed_with_the_rest(const variant_result *variant) {
    return variant->speed.rounds.count > 0 && variant->scenario->machine &&
           strcmp(variant->speed.machine->cpu, variant->scenario->machine->cpu) == 0;
}

static int count_timed(variant_list variants, const run_result *run,
                       const machine_result *machine) {
    int timed = 0;
    for (int i = 0; i < variants.count; i++) {
        if (variants.items[i]->run == run) {
            query rows = query_timed(variants.items[i], machine,
                                     "SELECT 1 FROM timings WHERE variant = ?1 AND machine = ?2 "
                                     "LIMIT 1");
            while (query_next(&rows)) {
                timed++;
            }
        }
    }
    return timed;
}

static void choose_machine(scenario_result *scenario) {
    int most = 0;
    const run_result *run = NULL;
    for (int i = 0; i < scenario->variants.count; i++) {
        if (scenario->variants.items[i]->run == run) {
            continue;
        }
        run = scenario->variants.items[i]->run;
        for (int m = 0; m < run->machines.count; m++) {
            int timed = count_timed(scenario->variants, run, &run->machines.items[m]);
            if (timed > most) {
                most = timed;
                scenario->machine = &run->machines.items[m];
            }
        }
    }
}

void timings_read(scenario_result *scenario) {
    choose_machine(scenario);
    for (int i = 0; i < scenario->variants.count; i++) {
        variant_result *variant = scenario->variants.items[i];
        variant->speed = timings_on(variant, NULL);
        for (int m = 0; m < variant->run->machines.count; m++) {
            const machine_result *machine = &variant->run->machines.items[m];
            speed_result speed = timings_on(variant, machine);
            if (speed.machine && (!variant->speed.machine || machine == scenario->machine)) {
                variant->speed = speed;
            }
        }
    }
}
