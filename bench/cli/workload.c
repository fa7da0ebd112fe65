#include "bench/cli/workload.h"

#include "bench/run/plan.h"

static ikb_status plan(workload *self, const arguments *given, text_list usual_solvers,
                       const char *precision, ikb_error *error) {
    TRY(scenario_from_flags(&self->from, given, error));
    scenario_overrides typed = overrides_from_flags(given);
    plan_choices choices = {.solvers = typed.solvers.count > 0 ? typed.solvers : usual_solvers,
                            .isas = typed.isas ? typed.isas : "best",
                            .precisions = typed.precisions ? typed.precisions : precision,
                            .threads = typed.threads ? typed.threads : "1",
                            .plugins = flag_values(given, "plugin")};
    return plan_variants(&self->variants, self->from, &choices, error);
}

ikb_status workload_read(workload *self, const arguments *given, const char *precision,
                         ikb_error *error) {
    return plan(self, given, (text_list){0}, precision, error);
}

ikb_status workload_read_one(workload *self, const arguments *given, ikb_error *error) {
    static const char *usual[] = {"auto"};
    TRY(plan(self, given, (text_list){usual, 1}, "f64", error));
    if (self->variants.count != 1) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s takes one solver, instruction set, precision and thread count; "
                    "'ikbench run' compares several",
                    arguments_words(given).items[0]);
    }
    const char *skipped = self->variants.items[0].skipped;
    return skipped ? FAIL(error, IKB_UNSUPPORTED, "%s", skipped) : IKB_OK;
}

void workload_free(workload *self) {
    variant_list_free(&self->variants);
    scenario_destroy(self->from);
}
