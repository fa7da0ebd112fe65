#include "bench/store/results.h"

#include <stdlib.h>

#include "base/text.h"
#include "bench/execute/split.h"
#include "bench/store/excerpts.h"
#include "bench/store/lists.h"
#include "bench/store/sql.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

static void add_tallies(store *into, int64_t variant_id, const problem_set *set, size_t block,
                        const motion_tally *tallies) {
    int figures = motion_figure_count();
    for (int i = 0; i < figures; i++) {
        const motion_figure *figure = motion_figure_at(i);
        sql_do(into, "INSERT OR IGNORE INTO motion_figures VALUES (?, ?, ?, ?)",
               SQL_VALUES(SQL_TEXT(figure->column), SQL_TEXT(figure->label), SQL_TEXT(figure->unit),
                          SQL_TEXT(figure->definition)));
        const motion_tally *tally = &tallies[i];
        for (size_t at = 0; at < set->count; at += block, tally += figures) {
            if (tally->weight > 0 && !isnan(tally->sum)) {
                sql_do(into, "INSERT INTO motion_tallies VALUES (?, ?, ?, ?, ?)",
                       SQL_VALUES(SQL_INT(variant_id), SQL_INT(set->first + at),
                                  SQL_TEXT(figure->column), SQL_REAL(tally->sum),
                                  SQL_REAL(tally->weight)));
            }
        }
    }
}

void results_add_recording(store *into, int64_t variant_id, const motion_tally *tallies) {
    for (int i = 0; i < motion_figure_count(); i++) {
        if (tallies[i].weight > 0 && !isnan(tallies[i].sum)) {
            sql_do(into, "INSERT INTO recording_tallies VALUES (?, ?, ?, ?)",
                   SQL_VALUES(SQL_INT(variant_id), SQL_TEXT(motion_figure_at(i)->column),
                              SQL_REAL(tallies[i].sum), SQL_REAL(tallies[i].weight)));
        }
    }
}

bool results_have_recording(store *from, int64_t variant_id) {
    return sql_integer(from, "SELECT 1 FROM recording_tallies WHERE variant = ?",
                       SQL_VALUES(SQL_INT(variant_id)));
}

static stored_verdict to_stored(const brief_verdict *found, const target_label *label,
                                const ikb_result *result) {
    enum { NO_CLAIM = 2 };
    ikb_result said = result ? *result : (ikb_result){.solved = -1};
    return (stored_verdict){.position_error = (float)found->position_error,
                            .rotation_error = (float)found->rotation_error,
                            .excess_error = (float)found->excess_error,
                            .iterations = said.iterations,
                            .outcome = (uint8_t)found->outcome,
                            .reachability = (uint8_t)label->reach,
                            .claimed = said.solved < 0 ? NO_CLAIM : said.solved > 0,
                            .searches = (uint8_t)least_of((size_t)said.searches, UINT8_MAX)};
}

static void add_clearances(store *into, int64_t variant_id, const problem_set *set,
                           const brief_verdict *verdicts) {
    float *clearances = NEW(NULL, float, set->count);
    for (size_t i = 0; i < set->count; i++) {
        clearances[i] = (float)verdicts[i].clearance;
    }
    sql_do(into, "UPDATE units SET clearances = ? WHERE variant = ? AND first = ?",
           SQL_VALUES(SQL_BLOB(clearances, set->count * sizeof *clearances), SQL_INT(variant_id),
                      SQL_INT(set->first)));
    free(clearances);
}

void results_add_unit(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                      const judged_answers *unit, uint64_t problem_hash) {
    stored_verdict *verdicts = NEW(NULL, stored_verdict, set->count);
    for (size_t i = 0; i < set->count; i++) {
        verdicts[i] = to_stored(&unit->verdicts[i], &set->labels[i],
                                unit->results ? &unit->results[i] : NULL);
    }
    char problems[HASH_TEXT_SIZE];
    char answers[HASH_TEXT_SIZE];
    sql_do(into,
           "INSERT INTO units (variant, first, count, problem_hash, answer_hash, verdicts)"
           " VALUES (?, ?, ?, ?, ?, ?)",
           SQL_VALUES(SQL_INT(variant_id), SQL_INT(set->first), SQL_INT(set->count),
                      SQL_TEXT(hash_to_text(problems, problem_hash)),
                      SQL_TEXT(hash_to_text(answers, unit->answer_hash)),
                      SQL_BLOB(verdicts, set->count * sizeof *verdicts)));
    free(verdicts);
    if (ikb_task_settings(of->task)->collisions) {
        add_clearances(into, variant_id, set, unit->verdicts);
    }
    const ikb_rig *rig = ikb_task_rig(of->task);
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        if (unit->trapped[joint] > 0) {
            sql_do(into, "INSERT INTO trapped_joints VALUES (?, ?, ?, ?)",
                   SQL_VALUES(SQL_INT(variant_id), SQL_INT(set->first),
                              SQL_TEXT(ikb_rig_joint(rig, joint)->name),
                              SQL_INT(unit->trapped[joint])));
        }
    }
    if (unit->list_scores) {
        lists_add_unit(into, variant_id, set->first, unit->list_scores, set->count);
    }
    if (unit->tallies) {
        add_tallies(into, variant_id, set, block_size(of), unit->tallies);
        excerpts_add(into, variant_id, of, set, unit, false);
    }
    for (int i = 0; i < unit->faults.count; i++) {
        const fault *each = &unit->faults.items[i];
        sql_do(into, "INSERT INTO faults VALUES (?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(each->problem), SQL_TEXT(each->cause)));
    }
}

static bool relabel(stored_verdict *stored, const target_label *label) {
    if (stored->reachability != REACH_UNKNOWN || label->reach == REACH_UNKNOWN) {
        return false;
    }
    stored->reachability = (uint8_t)label->reach;
    bool is_valid = stored->outcome != OUTCOME_INVALID && stored->outcome != OUTCOME_CRASHED;
    if (label->reach == REACH_UNREACHABLE && is_valid) {
        stored->outcome = OUTCOME_UNREACHABLE;
        stored->excess_error = (float)fmax(stored->position_error - label->least_error, 0);
    }
    return true;
}

void results_relabel(store *into, int64_t scenario_id, const problem_set *set) {
    sql_rows row = sql_query(
        into,
        "SELECT units.rowid, first, verdicts FROM variants CROSS JOIN units"
        " ON variant = id WHERE scenario = ? AND build IS NULL"
        " AND first < ? AND first + count > ?",
        SQL_VALUES(SQL_INT(scenario_id), SQL_INT(set->first + set->count), SQL_INT(set->first)));
    while (sql_next(&row)) {
        int count;
        const char *records = column_records(&row, 2, sizeof(stored_verdict), &count);
        size_t bytes = (size_t)count * sizeof(stored_verdict);
        stored_verdict *verdicts = NEW(NULL, stored_verdict, count);
        bool changed = false;
        for (int i = 0; i < count; i++) {
            memcpy(&verdicts[i], records + (size_t)i * sizeof *verdicts, sizeof *verdicts);
            uint64_t at = (uint64_t)(column_integer(&row, 1) + i) - set->first;
            changed |= at < set->count && relabel(&verdicts[i], &set->labels[at]);
        }
        if (changed) {
            sql_do(into, "UPDATE units SET verdicts = ? WHERE rowid = ?",
                   SQL_VALUES(SQL_BLOB(verdicts, bytes), column_value(&row, 0)));
        }
        free(verdicts);
    }
}

typedef struct sketch_place {
    store *store;
    int64_t variant_id;
} sketch_place;

static void add_point(void *context, sketch_row row) {
    const sketch_place *place = context;
    if (isfinite(row.x) && isfinite(row.y)) {
        sql_do(place->store, "INSERT INTO sketches VALUES (?, ?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(place->variant_id), SQL_TEXT(row.kind), SQL_INT(row.frame),
                          SQL_INT(row.line), SQL_REAL(row.x), SQL_REAL(row.y), SQL_TEXT(row.name)));
    }
}

void results_add_sketch(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                        const double *answers) {
    ikb_error error;
    ikb_status status =
        motion_sketch(add_point, &(sketch_place){into, variant_id}, of, set, answers, &error);
    if (status != IKB_OK) {
        store_fail(into, status, "%s", error.message);
    }
}

bool results_answer_hash(uint64_t *hash, store *from, int64_t variant_id, const problem_set *set) {
    sql_rows row =
        sql_query(from, "SELECT answer_hash FROM units WHERE (variant, first, count) = (?, ?, ?)",
                  SQL_VALUES(SQL_INT(variant_id), SQL_INT(set->first), SQL_INT(set->count)));
    bool found = sql_next(&row);
    *hash = found ? column_hash(&row, 0) : 0;
    sql_end(&row);
    return found;
}

uint64_t results_problems_judged(store *from, int64_t variant_id) {
    return (uint64_t)sql_integer(from, "SELECT SUM(count) FROM units WHERE variant = ?",
                                 SQL_VALUES(SQL_INT(variant_id)));
}

void results_start_again(store *into, int64_t variant_id, const char *build) {
    arena scratch = {0};
    sql_rows table = sql_query(into,
                               "SELECT owner.name FROM sqlite_master AS owner,"
                               " pragma_table_info(owner.name) AS field"
                               " WHERE owner.type = 'table' AND field.name = 'variant'",
                               NULL);
    while (sql_next(&table)) {
        const char *name = sql_quoted_name(&scratch, column_text(&table, 0, ""));
        sql_do(into, formatted(&scratch, "DELETE FROM %s WHERE variant = ?", name),
               SQL_VALUES(SQL_INT(variant_id)));
    }
    arena_free(scratch);
    sql_do(into, "UPDATE variants SET build = ? WHERE id = ?",
           SQL_VALUES(SQL_TEXT(build), SQL_INT(variant_id)));
}

bool results_have_unit(store *from, int64_t variant_id, uint64_t first) {
    return sql_integer(from, "SELECT 1 FROM units WHERE variant = ? AND first = ?",
                       SQL_VALUES(SQL_INT(variant_id), SQL_INT(first)));
}

bool results_problems_differ(store *from, int64_t scenario_id, const problem_set *set,
                             uint64_t problem_hash) {
    char text[HASH_TEXT_SIZE];
    return sql_integer(from,
                       "SELECT 1 FROM variants CROSS JOIN units ON variant = id WHERE scenario = ?"
                       " AND first = ? AND count = ? AND problem_hash != ?",
                       SQL_VALUES(SQL_INT(scenario_id), SQL_INT(set->first), SQL_INT(set->count),
                                  SQL_TEXT(hash_to_text(text, problem_hash))));
}

void results_set_lane_utilisation(store *into, int64_t variant_id, double share) {
    sql_do(into, "UPDATE variants SET lane_utilisation = ? WHERE quality_from = ?",
           SQL_VALUES(SQL_REAL(share), SQL_INT(variant_id)));
}

char *results_fault_cause(store *from, int64_t variant_id, uint64_t problem) {
    return sql_text(from, "SELECT cause FROM faults WHERE variant = ? AND problem = ?",
                    SQL_VALUES(SQL_INT(variant_id), SQL_INT(problem)));
}

void results_sum_hashes(store *into, int64_t scenario_id) {
    sql_rows rows =
        sql_query(into,
                  "SELECT problem_hash FROM units WHERE variant = (SELECT variant FROM units"
                  " JOIN variants ON id = variant WHERE scenario = ?1 GROUP BY variant"
                  " HAVING SUM(count) = (SELECT problems FROM scenarios WHERE id = ?1))",
                  SQL_VALUES(SQL_INT(scenario_id)));
    uint64_t sum = 0;
    bool complete = false;
    while (sql_next(&rows)) {
        sum += column_hash(&rows, 0);
        complete = true;
    }
    char text[HASH_TEXT_SIZE];
    sql_do(into, "UPDATE scenarios SET problem_hash = ? WHERE id = ?",
           SQL_VALUES(SQL_TEXT(complete ? hash_to_text(text, sum) : NULL), SQL_INT(scenario_id)));
}

void trace_free(trace *self) {
    for (int i = 0; i < self->step_count; i++) {
        free(self->steps[i].samples);
    }
    *self = (trace){0};
}

void results_add_trace(store *into, int64_t variant_id, const trace *added) {
    for (int i = 0; i < added->step_count; i++) {
        const trace_step *step = &added->steps[i];
        sql_do(into, "INSERT INTO traces VALUES (?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(step->budget), SQL_REAL(step->ns_per_solve),
                          SQL_BLOB(step->samples, added->sample_count * sizeof *step->samples)));
    }
}

bool results_have_trace(store *from, int64_t variant_id) {
    return sql_integer(from, "SELECT 1 FROM traces WHERE variant = ?",
                       SQL_VALUES(SQL_INT(variant_id)));
}

#define MACHINE_VALUES(each)                                                                       \
    SQL_VALUES(SQL_TEXT((each)->cpu), SQL_INT((each)->cores), SQL_TEXT((each)->system),            \
               SQL_TEXT((each)->compiler), SQL_TEXT((each)->build), SQL_TEXT((each)->blas))

int64_t results_find_machine(store *from, const machine *sought) {
    return sql_integer(from,
                       "SELECT id FROM machines WHERE (cpu, cores, system, compiler, build, blas)"
                       " = (?, ?, ?, ?, ?, ?)",
                       MACHINE_VALUES(sought));
}

int64_t results_add_machine(store *into, const machine *added) {
    int64_t id = results_find_machine(into, added);
    if (id) {
        return id;
    }
    sql_do(into, "INSERT INTO machines VALUES (NULL, ?, ?, ?, ?, ?, ?)", MACHINE_VALUES(added));
    return sql_inserted_id(into);
}

bool results_add_warning(store *into, int64_t machine_id, const char *message) {
    sql_do(into, "INSERT INTO warnings SELECT ?, ? EXCEPT SELECT machine, message FROM warnings",
           SQL_VALUES(SQL_INT(machine_id), SQL_TEXT(message)));
    return sql_changed_rows(into);
}

void variant_timing_free(variant_timing *self) {
    free(self->rounds);
    free(self->latencies);
    *self = (variant_timing){0};
}

void results_set_untimed(store *into, int64_t variant_id, const char *why) {
    sql_do(into, "UPDATE variants SET untimed = ? WHERE id = ?",
           SQL_VALUES(SQL_TEXT(why), SQL_INT(variant_id)));
}

void results_set_pairing(store *into, int64_t scenario_id, int64_t pairing) {
    sql_do(into, "UPDATE variants SET pairing = ? WHERE scenario = ?",
           SQL_VALUES(SQL_INT(pairing), SQL_INT(scenario_id)));
}

int64_t results_next_round(store *from, int64_t scenario_id) {
    return sql_integer(
        from, "SELECT MAX(round) + 1 FROM timings JOIN variants ON id = variant WHERE scenario = ?",
        SQL_VALUES(SQL_INT(scenario_id)));
}

void results_add_timing(store *into, int64_t variant_id, int64_t machine_id, int64_t first_round,
                        const variant_timing *added) {
    for (int i = 0; i < added->round_count; i++) {
        const timed_round *round = &added->rounds[i];
        sql_do(into, "INSERT INTO timings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(machine_id),
                          SQL_INT(first_round + round->number), SQL_INT(round->problems),
                          SQL_INT(round->repeats), SQL_REAL(round->ns), SQL_REAL(round->cpu_ns),
                          SQL_REAL(round->cycles), SQL_REAL(round->instructions),
                          SQL_REAL(round->fastest_ns), SQL_REAL(round->probe_ns)));
    }
    const python_costs *python = &added->python;
    if (python->runtime[0]) {
        sql_do(into, "INSERT INTO python_costs VALUES (?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(machine_id), SQL_TEXT(python->runtime),
                          SQL_REAL(python->warm_up_ns), SQL_REAL(python->call_overhead_ns),
                          SQL_REAL(python->overhead_share)));
    }
    if (added->latency_count > 0) {
        sql_do(into, "INSERT INTO latencies VALUES (?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(machine_id),
                          SQL_BLOB(added->latencies, added->latency_count * sizeof(float))));
    }
    sql_do(into,
           "UPDATE variants SET timed_answers_match = ?,"
           " lane_utilisation = IFNULL(?, lane_utilisation) WHERE id = ?",
           SQL_VALUES(added->answers_match == MATCH_UNKNOWN
                          ? SQL_TEXT(NULL)
                          : SQL_INT(added->answers_match == MATCH_YES),
                      SQL_REAL(added->lane_utilisation), SQL_INT(variant_id)));
}

void results_add_throughput_point(store *into, int64_t machine_id, const throughput_point *added) {
    sql_do(into,
           "INSERT INTO throughput_points SELECT variants.id, ?, ?, ?, ?, ?, ?, ?"
           " FROM variants JOIN scenarios ON scenarios.id = scenario"
           " WHERE (name, solver, isa, precision) = (?, ?, ?, ?) LIMIT 1",
           SQL_VALUES(SQL_INT(machine_id), SQL_INT(added->threads), SQL_INT(added->pinned),
                      SQL_INT(added->batch), SQL_TEXT(added->cold ? "cold" : "warm"),
                      SQL_INT(added->round), SQL_REAL(added->ns), SQL_TEXT(added->scenario),
                      SQL_TEXT(added->solver), SQL_TEXT(ikb_isa_name(added->isa)),
                      SQL_TEXT(precision_name(added->precision))));
}

bool results_lack_kernels(store *from, int64_t machine_id) {
    return sql_integer(from,
                       "SELECT machine FROM timings WHERE machine = ?"
                       " EXCEPT SELECT machine FROM kernels",
                       SQL_VALUES(SQL_INT(machine_id)));
}

void results_set_kernels(store *into, int64_t machine_id, const kernel_timing *kernels, int count) {
    sql_do(into, "DELETE FROM kernels WHERE machine = ?", SQL_VALUES(SQL_INT(machine_id)));
    for (const kernel_timing *each = kernels; each < kernels + count; each++) {
        sql_do(into, "INSERT INTO kernels VALUES (?, ?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(machine_id), SQL_TEXT(each->name),
                          SQL_TEXT(ikb_isa_name(each->isa)),
                          SQL_TEXT(precision_name(each->precision)), SQL_REAL(each->ns),
                          SQL_REAL(each->flops), SQL_REAL(each->peak_flops_per_ns)));
    }
}
