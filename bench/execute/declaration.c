#include "bench/execute/declaration.h"

#include "solvers/core/error.h"
#include "solvers/core/options.h"

/* The sizes in the first version of the interface. Later ones only add to the ends. */
#define LEAST_PLUGIN_SIZE (offsetof(ikb_plugin, method_count) + sizeof(int))
#define LEAST_METHOD_SIZE (offsetof(ikb_method, usage) + sizeof(void (*)(void)))

enum { METHOD_LIMIT = 4096, NAME_LIMIT = 63, ADDED_OPTIONS = 8 };

/* A name must survive inside NAME:key=value,... */
static bool is_usable_name(const char *name) {
    return name && name[0] && strlen(name) <= NAME_LIMIT && name[0] != ' ' && !strpbrk(name, ":,");
}

static const char *option_fault(const ikb_option *option) {
    if (!is_usable_name(option->name) || strchr(option->name, '=')) {
        return "its name must have 1 to 63 characters, and no ':', ',' or '='";
    }
    double least = option->least;
    double most = option->most;
    switch (option->kind) {
    case IKB_OPTION_NUMBER:
    case IKB_OPTION_INTEGER:
        break;
    case IKB_OPTION_FLAG:
        least = 0;
        most = 1;
        break;
    case IKB_OPTION_CHOICE:
        if (!option->choices || !option->choices[0]) {
            return "it has no choices";
        }
        least = most = 0;
        for (const char *bar = option->choices; (bar = strchr(bar, '|')); bar++) {
            most++;
        }
        break;
    default:
        return "its kind is unknown";
    }
    bool in_range = option->initial >= least && option->initial <= most;
    return in_range ? NULL : "its initial value is outside its range";
}

static ikb_status validate_options(const ikb_method *method, ikb_error *error) {
    const ikb_option *const lists[] = {method->options, method->shared_options};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const ikb_option *option = lists[i]; option && option->name; option++) {
            if (++count > OPTION_LIMIT - ADDED_OPTIONS) {
                return FAIL(error, IKB_BAD_INPUT, "it has over %d options; end the list with {0}",
                            OPTION_LIMIT - ADDED_OPTIONS);
            }
            const char *fault = option_fault(option);
            if (fault) {
                return FAIL(error, IKB_BAD_INPUT, "option '%s': %s", option->name, fault);
            }
        }
    }
    return IKB_OK;
}

static ikb_status validate_method(const ikb_plugin *plugin, int index, ikb_error *error) {
    const ikb_method *method = plugin->methods[index];
    if (!method->solve_batch && !method->solve_one) {
        return FAIL(error, IKB_BAD_INPUT, "it has neither solve_one nor solve_batch");
    }
    if (method->isa == IKB_ISA_BEST || !ikb_isa_name(method->isa) ||
        (method->precision != IKB_F32 && method->precision != IKB_F64)) {
        return FAIL(error, IKB_BAD_INPUT, "its instruction set or precision is unknown");
    }
    for (int i = 0; i < index; i++) {
        const ikb_method *earlier = plugin->methods[i];
        if (strcmp(earlier->name, method->name) == 0 && earlier->isa == method->isa &&
            earlier->precision == method->precision) {
            return FAIL(error, IKB_BAD_INPUT, "it is declared twice for one variant");
        }
    }
    return validate_options(method, error);
}

ikb_status plugin_validate(const ikb_plugin *plugin, ikb_error *error) {
    if (!plugin || plugin->size < LEAST_PLUGIN_SIZE || plugin->version < 1) {
        return FAIL(error, IKB_BAD_INPUT,
                    "ikb_plugin_entry must return an ikb_plugin with its size and version set");
    }
    if (plugin->version > IKB_PLUGIN_VERSION) {
        return FAIL(error, IKB_BAD_INPUT,
                    "it needs a newer ikbench: its interface is version %d, and this one has %d",
                    plugin->version, IKB_PLUGIN_VERSION);
    }
    if (!plugin->methods || plugin->method_count < 1 || plugin->method_count > METHOD_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "it must declare 1 to %d methods", METHOD_LIMIT);
    }
    for (int i = 0; i < plugin->method_count; i++) {
        const ikb_method *method = plugin->methods[i];
        if (!method || method->size < LEAST_METHOD_SIZE) {
            return FAIL(error, IKB_BAD_INPUT, "method %d: set its size to sizeof(ikb_method)", i);
        }
        if (!is_usable_name(method->name)) {
            return FAIL(error, IKB_BAD_INPUT,
                        "method %d: its name must have 1 to 63 characters, and no ':' or ','", i);
        }
        if (validate_method(plugin, i, error) != IKB_OK) {
            error_prefix(error, "solver '%s': ", method->name);
            return IKB_BAD_INPUT;
        }
    }
    return IKB_OK;
}
