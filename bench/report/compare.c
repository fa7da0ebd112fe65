#include "bench/report/compare.h"

#include "bench/report/compare/contents.h"
#include "bench/report/data/selection.h"
#include "solvers/core/error.h"

/* A gate that has nothing to judge by must not pass. */
static ikb_status check_evidence(const comparison *self, regression_gate gate, ikb_error *error) {
    for (int run = 0; run < self->run_count && (gate.worse || !isnan(gate.slower)); run++) {
        if (!run_is_complete(self->runs[run].runs.items[0])) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s is unfinished; complete it with 'run --resume' first",
                        compared_name(self, run));
        }
        bool timed = run == 0 || isnan(gate.slower);
        for (int i = 0; i < self->changes.count; i++) {
            const change *each = &self->changes.items[i];
            timed = timed || (each->run == run && !isnan(each->time_ratio.low));
        }
        if (!timed) {
            return FAIL(error, IKB_BAD_INPUT,
                        "--fail-slower needs at least three timing rounds in both %s and %s, or "
                        "six with --against",
                        compared_name(self, 0), compared_name(self, run));
        }
    }
    return IKB_OK;
}

static const char *slowdown_text(const comparison *self, const change *which) {
    estimate ratio = which->time_ratio;
    return formatted(self->memory, "%s is %.0f%% slower (%.0f%% to %.0f%%).",
                     change_subject(self, which), 100 * (ratio.value - 1), 100 * (ratio.low - 1),
                     100 * (ratio.high - 1));
}

static ikb_status apply_gate(const comparison *self, regression_gate gate, ikb_error *error) {
    text_list failures = {0};
    for (int i = 0; i < self->changes.count; i++) {
        const change *each = &self->changes.items[i];
        if (change_is_slower(each, gate.slower)) {
            APPEND(self->memory, failures, slowdown_text(self, each));
        }
        if (gate.worse && change_is_worse(each)) {
            APPEND(self->memory, failures, change_worsening(self, each));
        }
    }
    for (int i = 0; gate.worse && i < self->dropped.count; i++) {
        APPEND(self->memory, failures, self->dropped.items[i]);
    }
    for (int i = 0; i < failures.count; i++) {
        fprintf(stderr, "regression: %s\n", single_line(self->memory, failures.items[i]));
    }
    return failures.count == 0 ? IKB_OK
                               : FAIL(error, IKB_FAILED, "the comparison found %s",
                                      counted(self->memory, failures.count, "regression"));
}

static ikb_status read_and_compare(comparison *self, const report_request *request,
                                   regression_gate gate, ikb_error *error) {
    for (int run = 0; run < self->run_count; run++) {
        TRY(results_read(&self->runs[run], self->memory,
                         (text_list){request->folders.items + run, 1}, request->filter, error));
        self->runs[run].runs.items[0]->name = run_name(self->memory, request->folders, run);
    }
    TRY(comparison_match(self, error));
    for (int run = 0; run < self->run_count; run++) {
        TRY(results_check(&self->runs[run], error));
    }
    if (request->terminal) {
        comparison_print(request->terminal, self);
    }
    if (request->output.folder) {
        document contents;
        comparison_contents(&contents, self);
        TRY(document_publish(&contents, request->output, error));
    }
    TRY(check_evidence(self, gate, error));
    return apply_gate(self, gate, error);
}

ikb_status compare_runs(const report_request *request, regression_gate gate, ikb_error *error) {
    arena memory = {0};
    comparison self = {&memory, NEW(&memory, results, request->folders.count),
                       request->folders.count};
    ikb_status status = read_and_compare(&self, request, gate, error);
    for (int run = 0; run < self.run_count; run++) {
        results_close(&self.runs[run]);
    }
    arena_free(memory);
    return status;
}
