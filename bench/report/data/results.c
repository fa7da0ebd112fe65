#include "bench/report/data/results.h"

#include <stdlib.h>

#include "bench/report/data/query.h"
#include "bench/report/data/selection.h"
#include "bench/report/data/timings.h"
#include "bench/report/data/verdicts.h"
#include "bench/report/format.h"
#include "bench/store/open.h"
#include "solvers/core/error.h"

const char *run_fact(const run_result *run, const char *key, const char *absent) {
    int index = text_index(run->keys, key);
    return index < 0 ? absent : run->values.items[index];
}

bool run_is_complete(const run_result *run) {
    return strcmp(run_fact(run, "state", ""), "complete") == 0;
}

const char *variant_build(const variant_result *variant) {
    arena *memory = variant->run->memory;
    const char *threads = variant->threads > 1 ? formatted(memory, " ×%.0f", variant->threads) : "";
    return formatted(memory, "%s %s%s", variant->isa, variant->precision, threads);
}

bool same_build(const variant_result *a, const variant_result *b) {
    return strcmp(a->isa, b->isa) == 0 && strcmp(a->precision, b->precision) == 0 &&
           a->threads == b->threads;
}

const char *variant_option(const variant_result *variant, const char *key) {
    size_t length = strlen(key);
    for (const char *at = variant->options; *at; at += *at == ',') {
        size_t span = strcspn(at, ",");
        if (strncmp(at, key, length) == 0 && at[length] == '=') {
            return formatted(variant->run->memory, "%.*s", (int)(span - length - 1),
                             at + length + 1);
        }
        at += span;
    }
    return NULL;
}

bool scenario_in_series(const scenario_result *scenario, const char *series) {
    return series && scenario->series && strcmp(scenario->series, series) == 0;
}

bool scenario_has_rotations(const scenario_result *scenario) {
    for (int i = 0; i < scenario->variants.count; i++) {
        const float *below = scenario->variants.items[i]->quality.rotation.share_below;
        if (below[ERROR_STEPS - 1] > below[0]) {
            return true;
        }
    }
    return false;
}

const char *scenario_mismatch(arena *memory, const scenario_result *a, const scenario_result *b) {
    if (a->problems != b->problems) {
        return formatted(memory, "%s against %s", counted(memory, a->problems, "problem"),
                         quantity_text(memory, QUANTITY_COUNT, b->problems));
    }
    if (a->tol_pos != b->tol_pos || a->tol_rot != b->tol_rot || a->tol_energy != b->tol_energy) {
        return "the tolerances differ";
    }
    if (a->hash && b->hash && strcmp(a->hash, b->hash) == 0) {
        return NULL;
    }
    if (a->seed != b->seed) {
        return formatted(memory, "seed %.0f against %.0f", a->seed, b->seed);
    }
    if (!a->hash || !b->hash) {
        return "one run has not generated all of its problems; finish or merge it first";
    }
    return formatted(memory, "the rig, starts or targets differ (hash %s against %s)", a->hash,
                     b->hash);
}

static void read_record(run_result *run) {
    query rows = query_start(run, "SELECT key, value FROM run ORDER BY rowid", 0);
    while (query_next(&rows)) {
        APPEND(run->memory, run->keys, query_text(&rows, 0, ""));
        APPEND(run->memory, run->values, query_text(&rows, 1, ""));
    }
    rows =
        query_start(run, "SELECT id, cpu, system, compiler, build, blas, cores FROM machines", 0);
    while (query_next(&rows)) {
        APPEND(run->memory, run->machines,
               (machine_result){query_integer(&rows, 0), query_text(&rows, 1, ""),
                                query_text(&rows, 2, ""), query_text(&rows, 3, ""),
                                query_text(&rows, 4, ""), query_text(&rows, 5, ""),
                                (int)query_integer(&rows, 6)});
    }
    rows = query_start(run, "SELECT message FROM warnings", 0);
    while (query_next(&rows)) {
        text_intern(run->memory, &run->warnings, query_text(&rows, 0, ""));
    }
    rows = query_start(run, "SELECT MAX(rowid) FROM units", 0);
    while (query_next(&rows)) {
        run->last_unit = query_integer(&rows, 0);
    }
}

static int motion_index(const results *all, const char *name) {
    for (int i = 0; i < all->motion.count; i++) {
        if (strcmp(all->motion.items[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static void read_motion_columns(results *all, run_result *run) {
    query rows = query_start(
        run, "SELECT name, label, unit, definition FROM motion_figures ORDER BY rowid", 0);
    while (query_next(&rows)) {
        motion_column column = {query_text(&rows, 0, ""), query_text(&rows, 1, ""),
                                query_text(&rows, 2, ""), query_text(&rows, 3, "")};
        if (motion_index(all, column.name) < 0) {
            APPEND(all->memory, all->motion, column);
        }
    }
}

/* The primary key has the sums taken in the order of the clips, however the run was split. */
static void read_motion(const results *all, variant_result *variant) {
    variant->motion = NEW(all->memory, double, all->motion.count);
    for (int i = 0; i < all->motion.count; i++) {
        variant->motion[i] = NAN;
    }
    query rows = query_start(variant->run,
                             "SELECT figure, SUM(sum) / SUM(weight) FROM motion_tallies "
                             "WHERE variant = ?1 GROUP BY figure",
                             variant->quality_id);
    while (query_next(&rows)) {
        int index = motion_index(all, query_text(&rows, 0, ""));
        if (index >= 0) {
            variant->motion[index] = query_number(&rows, 1);
        }
    }
}

static void read_variants(run_result *run, int64_t scenario_id, scenario_result *into) {
    query rows = query_start(
        run,
        "SELECT id, IFNULL(quality_from, id), solver, isa, precision, options, origin, skipped, "
        "sweep, sweep_keys, threads, setup_ns, workspace_bytes, table_bytes, lane_utilisation, "
        "timed_answers_match FROM variants WHERE scenario = ?1 ORDER BY id",
        scenario_id);
    while (query_next(&rows)) {
        variant_result *variant = NEW(run->memory, variant_result, 1);
        *variant = (variant_result){.run = run,
                                    .scenario = into,
                                    .id = query_integer(&rows, 0),
                                    .quality_id = query_integer(&rows, 1),
                                    .solver = query_text(&rows, 2, ""),
                                    .isa = query_text(&rows, 3, ""),
                                    .precision = query_text(&rows, 4, ""),
                                    .options = query_text(&rows, 5, ""),
                                    .origin = query_text(&rows, 6, ""),
                                    .skipped = query_text(&rows, 7, NULL),
                                    .sweep = query_text(&rows, 8, NULL),
                                    .sweep_keys = query_text(&rows, 9, NULL),
                                    .threads = query_number(&rows, 10),
                                    .setup_ns = query_number(&rows, 11),
                                    .workspace_bytes = query_number(&rows, 12),
                                    .table_bytes = query_number(&rows, 13),
                                    .lane_utilisation = query_number(&rows, 14),
                                    .timed_answers_match = query_number(&rows, 15)};
        APPEND(run->memory, into->variants, variant);
    }
}

/* The scenario of an earlier run that is the same as `read`, or else a new one. */
static scenario_result *join_scenario(results *all, scenario_result read) {
    for (int i = 0; i < all->scenarios.count; i++) {
        scenario_result *known = all->scenarios.items[i];
        if (strcmp(known->name, read.name) == 0) {
            if (!scenario_mismatch(all->memory, known, &read)) {
                return known;
            }
            known->title = formatted(all->memory, "%s [%s]", known->name, known->run->name);
            read.title = formatted(all->memory, "%s [%s]", read.name, read.run->name);
        }
    }
    scenario_result *added = NEW(all->memory, scenario_result, 1);
    *added = read;
    APPEND(all->memory, all->scenarios, added);
    return added;
}

static void read_scenarios(results *all, run_result *run) {
    query rows = query_start(run,
                             "SELECT id, name, description, problem_hash, series, series_axis, "
                             "problems, seed, goals, freedoms, reach, tol_pos, tol_rot, "
                             "tol_energy, series_value, MAX(frames, 1) FROM scenarios ORDER BY id",
                             0);
    while (query_next(&rows)) {
        scenario_result read = {.run = run,
                                .id = query_integer(&rows, 0),
                                .name = query_text(&rows, 1, ""),
                                .title = query_text(&rows, 1, ""),
                                .description = query_text(&rows, 2, ""),
                                .hash = query_text(&rows, 3, NULL),
                                .series = query_text(&rows, 4, NULL),
                                .series_axis = query_text(&rows, 5, "size"),
                                .problems = query_number(&rows, 6),
                                .seed = query_number(&rows, 7),
                                .goals = query_number(&rows, 8),
                                .freedoms = query_number(&rows, 9),
                                .reach = query_number(&rows, 10),
                                .tol_pos = query_number(&rows, 11),
                                .tol_rot = query_number(&rows, 12),
                                .tol_energy = query_number(&rows, 13),
                                .series_value = query_number(&rows, 14),
                                .frames = (int)query_integer(&rows, 15)};
        read_variants(run, read.id, join_scenario(all, read));
    }
}

/* Variants that differ only in threads share their answers, which are then read once. */
static void read_quality(variant_result *variant, variant_list earlier) {
    for (int i = 0; i < earlier.count; i++) {
        if (same_answers(earlier.items[i], variant)) {
            variant->quality = earlier.items[i]->quality;
            return;
        }
    }
    verdicts_summarise(&variant->quality, variant);
}

static void measure_scenario(const results *all, scenario_result *scenario) {
    variant_list every = scenario->variants;
    scenario->variants = (variant_list){0};
    for (int i = 0; i < every.count; i++) {
        variant_result *variant = every.items[i];
        if (!variant->skipped) {
            read_quality(variant, scenario->variants);
        }
        if (variant->quality.problems == 0) {
            APPEND(all->memory, scenario->absent, variant);
            continue;
        }
        const char *restarts = variant_option(variant, "restarts");
        variant->restarts =
            (restarts && strtod(restarts, NULL) > 0) || variant->quality.searches_mean > 1;
        read_motion(all, variant);
        APPEND(all->memory, scenario->variants, variant);
    }
    timings_read(scenario);
}

ikb_status results_read(results *all, arena *memory, text_list folders, results_filter filter,
                        ikb_error *error) {
    *all = (results){.memory = memory};
    for (int i = 0; i < folders.count; i++) {
        run_result *run = NEW(memory, run_result, 1);
        *run = (run_result){memory, folders.items[i], run_name(memory, folders, i)};
        TRY(store_open(&run->db, run->folder, error));
        APPEND(memory, all->runs, run);
        read_record(run);
        read_motion_columns(all, run);
        read_scenarios(all, run);
    }
    TRY(results_check(all, error));
    name_variants(all);
    TRY(apply_filter(all, filter, error));
    for (int i = 0; i < all->scenarios.count; i++) {
        measure_scenario(all, all->scenarios.items[i]);
    }
    return results_check(all, error);
}

ikb_status results_check(const results *all, ikb_error *error) {
    for (int i = 0; i < all->runs.count; i++) {
        if (all->runs.items[i]->fault.message[0]) {
            return FAIL(error, IKB_BAD_INPUT, "%s", all->runs.items[i]->fault.message);
        }
    }
    return IKB_OK;
}

void results_close(results *all) {
    for (int i = 0; i < all->runs.count; i++) {
        sqlite3_close(all->runs.items[i]->db);
    }
    all->runs.count = 0;
}
