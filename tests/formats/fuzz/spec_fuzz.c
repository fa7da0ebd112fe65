/* Any text as a solver spec. Every value that is taken must be one that a spec can spell. */
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "tests/formats/fuzz/fuzz.h"

static void check_spellings(const ikb_options *options, const ikb_method *method) {
    for (int i = 0; i < options->count; i++) {
        char value[128];
        char spec[256];
        ikb_options again;
        if (options->given[i]) {
            option_format(value, sizeof value, options->declared[i], options->values[i]);
            (void)snprintf(spec, sizeof spec, "name:%s=%s", options->declared[i]->name, value);
            PROMISE(options_parse(&again, method, spec, NULL) == IKB_OK);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *spec = fuzz_copy(data, size);
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    const ikb_method *method;
    ikb_options options;
    ikb_error error = {""};
    if (fuzz_accepted(registry_find(&method, &config, &error), &error, "") &&
        fuzz_accepted(options_parse(&options, method, spec, &error), &error, "")) {
        check_spellings(&options, method);
    }
    free(spec);
    return 0;
}
