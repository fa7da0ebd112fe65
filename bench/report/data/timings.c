#include "bench/report/data/timings.h"

#include "bench/execute/judged_answers.h"
#include "bench/store/verdict_cursor.h"

static number_list read_latencies(arena *memory, const variant_result *result,
                                  const stored_machine *machine) {
    return machine
               ? store_read_latencies(memory, &result->run->store, result->variant.id, machine->id)
               : (number_list){0};
}

bool latencies_are_of_first_problems(const variant_result *result) {
    return result->speed.machine &&
           result->speed.machine->id ==
               store_read_first_query_machine(&result->run->store, result->variant.id);
}

/* The stored times skip each clip that an answer spoils. */
static number_list with_gaps(number_list stored, const variant_result *result) {
    int frames = result->scenario->stored.frames;
    number_list times = {0};
    bool is_spoiled = false;
    verdict_cursor at = verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
    for (int next = 0; next + frames <= stored.count && verdict_cursor_next(&at);) {
        bool ends_clip = (at.problem + 1) % frames == 0;
        is_spoiled |= answer_spoils_clip(at.verdict.outcome, at.verdict.position_error, ends_clip);
        for (int i = 0; ends_clip && i < frames; i++) {
            APPEND(result->run->memory, times, is_spoiled ? NAN : stored.items[next++]);
        }
        is_spoiled &= !ends_clip;
    }
    verdict_cursor_end(&at);
    return times;
}

number_list timings_latencies(const variant_result *result) {
    number_list stored = read_latencies(result->run->memory, result, result->speed.machine);
    return latencies_are_of_first_problems(result) ? with_gaps(stored, result) : stored;
}

static double median_of(number_list values) {
    sort_numbers(values.items, values.count);
    return sorted_median(values.items, values.count);
}

speed_result timings_on(const variant_result *result, const stored_machine *machine) {
    enum { WALL, CPU, CYCLES, INSTRUCTIONS, KINDS };
    arena scratch = {0};
    speed_result speed = {.python = {NULL, NAN, NAN, NAN}};
    number_list values[KINDS] = {0};
    machine = result->variant.untimed ? NULL : machine;
    if (machine) {
        speed.rounds = store_read_rounds(result->run->memory, &result->run->store,
                                         result->variant.id, machine->id);
        speed.python = store_read_python_costs(result->run->memory, &result->run->store,
                                               result->variant.id, machine->id);
    }
    for (int i = 0; i < speed.rounds.count; i++) {
        const stored_round *each = &speed.rounds.items[i];
        const double measured[KINDS] = {each->ns, each->cpu_ns, each->cycles, each->instructions};
        for (int kind = 0; kind < KINDS; kind++) {
            if (!isnan(measured[kind])) {
                APPEND(&scratch, values[kind], measured[kind]);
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

    number_list latencies = read_latencies(&scratch, result, machine);
    sort_numbers(latencies.items, latencies.count);
    speed.queries = latencies.count;
    speed.latency_p50 = sorted_percentile(latencies.items, latencies.count, 0.5);
    speed.latency_p99 = sorted_percentile(latencies.items, latencies.count, 0.99);
    speed.latency_worst = sorted_percentile(latencies.items, latencies.count, 1);
    speed.machine = speed.rounds.count > 0 || latencies.count > 0 ? machine : NULL;
    arena_free(scratch);
    return speed;
}

bool timed_with_the_rest(const variant_result *result) {
    return result->speed.rounds.count > 0 && result->scenario->machine &&
           strcmp(result->speed.machine->cpu, result->scenario->machine->cpu) == 0;
}

bool time_counts(const variant_result *result) {
    return timed_with_the_rest(result) && result->timed_answers_match != 0;
}

static int count_timed(variant_result_list variants, const run_result *run,
                       const stored_machine *machine) {
    int timed = 0;
    for (int i = 0; i < variants.count; i++) {
        const variant_result *each = variants.items[i];
        timed +=
            each->run == run && store_has_timings(&each->run->store, each->variant.id, machine->id);
    }
    return timed;
}

static void choose_machine(scenario_result *of) {
    int most = 0;
    const run_result *run = NULL;
    for (int i = 0; i < of->variants.count; i++) {
        if (of->variants.items[i]->run == run) {
            continue;
        }
        run = of->variants.items[i]->run;
        for (int m = 0; m < run->machines.count; m++) {
            int timed = count_timed(of->variants, run, &run->machines.items[m]);
            if (timed > most) {
                most = timed;
                of->machine = &run->machines.items[m];
            }
        }
    }
}

void timings_read(scenario_result *of) {
    choose_machine(of);
    for (int i = 0; i < of->variants.count; i++) {
        variant_result *result = of->variants.items[i];
        result->speed = timings_on(result, NULL);
        for (int m = 0; m < result->run->machines.count; m++) {
            const stored_machine *machine = &result->run->machines.items[m];
            speed_result speed = timings_on(result, machine);
            if (speed.machine && (!result->speed.machine || machine == of->machine)) {
                result->speed = speed;
            }
        }
    }
}
