#include "bench/run/timing_pass.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/warnings.h"
#include "bench/run/machine.h"
#include "solvers/core/registry.h"

typedef LIST(timed_variant) entry_list;

/* The builds have the same plan, so a variant's turn comes right beside its twin's. */
static entry_list enter_variants(arena *memory, workbench *benches, int bench_count,
                                 const problem_set *set) {
    entry_list entries = {0};
    for (int i = 0; i < benches[0].variants.count; i++) {
        for (workbench *bench = benches; bench < benches + bench_count; bench++) {
            const variant *each = &bench->variants.items[i];
            if (each->done || each->skipped) {
                continue;
            }
            timed_variant entry = {each, &bench->host, spoiled_clips(memory, bench, each, set)};
            entry.has_answer_hash =
                results_answer_hash(&entry.answer_hash, bench->store, each->quality_from, set);
            APPEND(memory, entries, entry);
        }
    }
    return entries;
}

static void warn_of_timing(workbench *bench, int64_t machine_id, const char *message) {
    if (results_add_warning(bench->store, machine_id, message)) {
        const char *program = bench->side->program;
        warn_user("%s%s%s", program ? program : "", program ? ": " : "", message);
    }
}

static void write_timing(workbench *bench, const timed_variant *entry, int64_t machine_id,
                         int64_t first_round) {
    const variant *solver = entry->variant;
    const char *why = entry->untimed.message;
    if (*why) {
        results_set_untimed(bench->store, solver->id, why);
    } else {
        results_add_timing(bench->store, solver->id, machine_id, first_round, &entry->timing);
    }
    if (*why || entry->timing.answers_match == MATCH_NO) {
        ikb_error note;
        error_set(&note, "%s: %s (%s, %s, threads %d) %s%s", bench->scenario->name, solver->solver,
                  variant_isa_name(solver), precision_name(solver->precision), solver->threads,
                  *why ? "has no timing: " : "",
                  *why ? why : "gave other answers when timed than those that were judged");
        warn_of_timing(bench, machine_id, note.message);
    }
}

static void write_timings(workbench *bench, entry_list entries, const timing_warnings *warnings) {
    int64_t machine_id = results_add_machine(bench->store, &bench->side->machine);
    int64_t first_round = results_next_round(bench->store, bench->scenario_id);
    for (int i = 0; i < entries.count; i++) {
        if (entries.items[i].host == &bench->host) {
            write_timing(bench, &entries.items[i], machine_id, first_round);
        }
    }
    for (int i = 0; !bench->side->program && i < warnings->count; i++) {
        warn_of_timing(bench, machine_id, warnings->messages[i]);
    }
}

static void stop_workers(workbench *benches, int bench_count) {
    for (int i = 0; i < bench_count; i++) {
        worker_stop(&benches[i].host);
    }
}

static ikb_status time_entries(workbench *benches, int bench_count, entry_list entries,
                               const problem_set *set, timing_settings settings, ikb_error *error) {
    int threads = 1;
    for (int i = 0; i < entries.count; i++) {
        threads = (int)most_of((size_t)threads, (size_t)entries.items[i].variant->threads);
    }
    progress_stage((double)entries.count * settings.rounds, "%s: timing", benches->scenario->name);
    settings.compares_builds = bench_count > 1;
    stop_workers(benches, bench_count);
    load_mark before = load_now();
    TRY(time_interleaved(entries.items, entries.count, set, settings, error));
    stop_workers(benches, bench_count);
    timing_warnings warnings = machine_warnings(threads, before, load_now());
    int64_t pairing = (int64_t)clock_now_ns();
    for (workbench *bench = benches; bench < benches + bench_count; bench++) {
        store_begin(bench->store);
        write_timings(bench, entries, &warnings);
        if (settings.compares_builds) {
            results_set_pairing(bench->store, bench->scenario_id, pairing);
        }
    }
    return IKB_OK;
}

ikb_status timing_pass(workbench *benches, int bench_count, timing_settings settings,
                       ikb_error *error) {
    const scenario *of = benches->scenario;
    problem_range range = benches->range;
    problem_set set;
    TRY(unit_generate(&set, of, range.first, unit_count(of, range.first, range), error));
    arena memory = {0};
    entry_list entries = enter_variants(&memory, benches, bench_count, &set);
    ikb_status status = time_entries(benches, bench_count, entries, &set, settings, error);
    for (int i = 0; i < entries.count; i++) {
        variant_timing_free(&entries.items[i].timing);
    }
    arena_free(memory);
    problem_set_free(&set);
    return status;
}
