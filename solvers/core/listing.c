/* The public list of solvers and their options. */
#include "solvers/core/features.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "solvers/core/sized.h"

static bool is_first_variant(const ikb_solver_config *config, int index) {
    const char *name = registry_method(config, index)->name;
    do {
        index--;
    } while (index >= 0 && strcmp(registry_method(config, index)->name, name) != 0);
    return index < 0;
}

/* The first variant stands for its solver. */
static const ikb_method *listed_method(const ikb_solver_config *given, int solver) {
    ikb_solver_config config = ikb_default_solver_config();
    if (given && !sized_read(&config, given, 0)) {
        return NULL;
    }
    const ikb_method *method;
    for (int i = 0; (method = registry_method(&config, i)); i++) {
        if (is_first_variant(&config, i) && solver-- == 0) {
            break;
        }
    }
    return method;
}

bool ikb_list_solver(ikb_solver_info *info, const ikb_solver_config *config, int solver) {
    const ikb_method *method = listed_method(config, solver);
    if (!method) {
        return false;
    }
    ikb_solver_info ours = {.size = sizeof ours,
                            .name = method->name,
                            .summary = method->summary,
                            .source = method->source,
                            .takes = method_features(method)};
    return sized_read(info, &ours, 0);
}

const ikb_option *ikb_list_option(const ikb_solver_config *config, int solver, int option) {
    const ikb_method *method = listed_method(config, solver);
    if (!method) {
        return NULL;
    }
    ikb_options options;
    options_declare(&options, method);
    return option >= 0 && option < options.count ? options.declared[option] : NULL;
}
