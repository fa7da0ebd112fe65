#include "bench/motion/lineup.h"

#include "bench/judge/walk.h"
#include "solvers/support/error.h"

ikb_status lineup_create(lineup *self, text_list operands, const scenario_overrides *overrides,
                         text_list plugins, const char *precision, ikb_error *error) {
    for (int i = 0; i < plugins.count; i++) {
        TRY(plugins_load(&self->plugins, plugins.items[i], error));
    }
    TRY(scenario_load_one(&self->from, operands, overrides, error));
    plan_choices choices = {.solvers = overrides->solvers,
                            .isas = overrides->isas ? overrides->isas : "best",
                            .precisions = overrides->precisions ? overrides->precisions : precision,
                            .threads = overrides->threads ? overrides->threads : "1",
                            .plugins = plugins};
    return plan_variants(&self->variants, self->from, &choices, error);
}

void lineup_free(lineup *self) {
    variant_list_free(&self->variants);
    scenario_destroy(self->from);
    plugins_free(&self->plugins);
}

ikb_status lineup_start(pool **out, const lineup *self, const variant *which, ikb_error *error) {
    ikb_solver_config config = plugins_config(&self->plugins);
    config.spec = which->solver;
    config.isa = which->isa;
    config.precision = which->precision;
    *out = NULL;
    return which->skipped
               ? FAIL(error, IKB_UNSUPPORTED, "%s", which->skipped)
               : pool_create(out, self->from->task, &config, which->threads, which->pinned, error);
}
