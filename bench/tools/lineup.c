#include "bench/tools/lineup.h"

#include <stdlib.h>

#include "bench/execute/walk.h"
#include "bench/run/plan.h"
#include "solvers/core/error.h"

static ikb_status enlist(lineup *self, const variant_list *planned, ikb_error *error) {
    self->contenders = calloc((size_t)planned->count + 1, sizeof *self->contenders);
    if (!self->contenders) {
        return FAIL_MEMORY(error);
    }
    for (; self->count < planned->count; self->count++) {
        const variant *each = &planned->items[self->count];
        contender *added = &self->contenders[self->count];
        *added = (contender){plugins_config(&self->plugins), each->threads};
        added->config.isa = each->isa;
        added->config.precision = each->precision;
        added->config.spec = strdup(each->solver);
        if (!added->config.spec) {
            return FAIL_MEMORY(error);
        }
    }
    return IKB_OK;
}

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
    variant_list planned = {0};
    ikb_status status = plan_variants(&planned, self->from, &choices, error);
    status = status == IKB_OK ? enlist(self, &planned, error) : status;
    variant_list_free(&planned);
    return status;
}

void lineup_free(lineup *self) {
    for (int i = 0; i < self->count; i++) {
        free((char *)self->contenders[i].config.spec);
    }
    free(self->contenders);
    scenario_destroy(self->from);
    plugins_free(&self->plugins);
}
