#include "bench/tools/tune/account.h"

#include <inttypes.h>

#include "bench/report/output/terminal.h"
#include "solvers/core/registry.h"

static void put_count(table *into, const char *key, const char *label, double count) {
    put_number(into, (table_column){key, label, QUANTITY_COUNT}, count);
}

static void put_build(table *into, const variant *how) {
    put_text(into, "isa", "ISA", ikb_isa_name(how->isa));
    put_text(into, "precision", "Precision", precision_name(how->precision));
    put_count(into, "threads", "Threads", how->threads);
    put_text(into, "pinned", "Pinned", how->pinned ? "yes" : "no");
    put_count(into, "batch", "Batch", how->batch > 0 ? (double)how->batch : NAN);
}

static void put_figures(table *into, const trial *tried) {
    put_number(into, (table_column){"solved_attainable_rate", "Solved of reachable", QUANTITY_RATE},
               tried->problems > 0 && !tried->failure ? trial_rate(tried) : NAN);
    put_number(into, (table_column){"ns_per_solve", "Time", QUANTITY_TIME},
               tried->failure ? NAN : tried->ns);
}

void account_findings(FILE *out, const tuning *tuned, bool for_cpu) {
    arena *memory = tuned->memory;
    table *found = table_create(memory, "", "");
    text_list remarks = {0};
    for (int i = 0; i < tuned->findings.count; i++) {
        const finding *each = &tuned->findings.items[i];
        if (!each->best) {
            APPEND(memory, remarks,
                   formatted(memory, "%s is left out: %s.", each->solver, each->skipped));
            continue;
        }
        table_add_row(found, NULL);
        put_text(found, "solver", "Solver", each->solver);
        put_count(found, "trials", "Trials", each->trials);
        if (for_cpu) {
            put_build(found, &each->best->variant);
        }
        put_figures(found, each->best);
        put_text(found, "aim", "Aim", trial_meets(each->best, &tuned->goal) ? "met" : "missed");
        if (!for_cpu) {
            put_text(found, "spec", "Tuned", single_line(memory, each->best->variant.solver));
        }
    }
    if (tuned->goal.within_ns == 0) {
        APPEND(memory, remarks,
               formatted(memory, "To show that rate, these problems must be %s solved.",
                         quantity_text(memory, QUANTITY_RATE, tuned->goal.sample_rate)));
    }
    terminal_heading(
        out, tuned->scenario->name,
        formatted(memory, "%s, on the problems of the tuning", aim_text(&tuned->goal, memory)));
    terminal_table(out, found);
    terminal_paragraphs(out, remarks);
}

static void add_trial(table *into, const tuning *tuned, const trial *each) {
    table_add_row(into, NULL);
    put_text(into, "scenario", "", tuned->scenario->name);
    put_text(into, "solver", "", each->solver);
    put_text(into, "stage", "", each->stage);
    put_text(into, "spec", "", each->variant.solver);
    put_build(into, &each->variant);
    put_text(into, "seed", "", formatted(into->memory, "%" PRIu64, each->seed));
    put_count(into, "problems", "", (double)each->problems);
    put_figures(into, each);
    double cold = rounds_median(each->cold_rounds);
    put_number(into, (table_column){"cold_ns_per_solve", "", QUANTITY_TIME}, cold > 0 ? cold : NAN);
    const char *verdict = trial_meets(each, &tuned->goal) ? "met" : "missed";
    put_text(into, "outcome", "",
             each->failure       ? "failed"
             : each->is_complete ? verdict
                                 : "dropped");
    put_text(into, "failure", "", each->failure ? each->failure : "");
}

void account_trials(FILE *out, tuning_list tuned, arena *memory) {
    table *trials = table_create(memory, "", "");
    for (int i = 0; i < tuned.count; i++) {
        for (int k = 0; k < tuned.items[i].log.count; k++) {
            add_trial(trials, &tuned.items[i], tuned.items[i].log.items[k]);
        }
    }
    table_write_csv(out, trials);
}
