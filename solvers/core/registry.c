#include "solvers/core/registry.h"

#include "solvers/built.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

/* The build lists every (solver, instruction set, precision) that it compiled. */
#define DECLARE(symbol) extern const ikb_method symbol;
#define ADDRESS(symbol) &(symbol),
BUILT_METHODS(DECLARE)
static const ikb_method *const built_in[] = {BUILT_METHODS(ADDRESS) NULL};

static const struct {
    const char *name;
    int bytes; /* of a vector; 0 for none */
} isas[] = {[IKB_ISA_SCALAR] = {"scalar", 0}, [IKB_ISA_SSE2] = {"sse2", 16},
            [IKB_ISA_AVX2] = {"avx2", 32},    [IKB_ISA_AVX512] = {"avx512", 64},
            [IKB_ISA_NEON] = {"neon", 16},    [IKB_ISA_PORTABLE] = {"portable", 64}};

const char *ikb_version(void) {
    return BUILT_VERSION;
}

const char *ikb_isa_name(ikb_isa isa) {
    if (isa == IKB_ISA_BEST) {
        return "best";
    }
    return (size_t)isa < COUNT_OF(isas) ? isas[isa].name : NULL;
}

const char *precision_name(ikb_precision precision) {
    return precision == IKB_F32 ? "f32" : "f64";
}

int isa_lane_count(ikb_isa isa, ikb_precision precision) {
    int bytes = isas[isa == IKB_ISA_BEST ? isa_best() : isa].bytes;
    return bytes == 0 ? 1 : bytes / (precision == IKB_F32 ? 4 : 8);
}

bool isa_is_built(ikb_isa isa) {
    return (size_t)isa < COUNT_OF(isas) && ((BUILT_ISAS) >> isa & 1U);
}

static bool cpu_runs(ikb_isa isa) {
#ifdef __x86_64__
    if (isa == IKB_ISA_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    }
    if (isa == IKB_ISA_AVX512) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    }
#endif
    (void)isa; /* the rest belong to the baseline of the architecture that they are built for */
    return true;
}

bool ikb_isa_available(ikb_isa isa) {
    return isa == IKB_ISA_BEST || (isa_is_built(isa) && cpu_runs(isa));
}

ikb_isa isa_best(void) {
    ikb_isa best = IKB_ISA_NEON;
    while (best > IKB_ISA_SCALAR && !ikb_isa_available(best)) {
        best--;
    }
    return best;
}

ikb_status isa_require(ikb_isa isa, ikb_error *error) {
    if (ikb_isa_available(isa)) {
        return IKB_OK;
    }
    return FAIL(error, IKB_BAD_INPUT, "%s has no %s; the widest available here is %s",
                isa_is_built(isa) ? "this CPU" : "this build", ikb_isa_name(isa),
                ikb_isa_name(isa_best()));
}

const ikb_method *registry_method(const ikb_solver_config *config, int index) {
    int offered = index - ((int)COUNT_OF(built_in) - 1);
    if (offered < 0) {
        return built_in[index];
    }
    return config && offered < config->method_count ? config->methods[offered] : NULL;
}

static ikb_status unknown_solver(const ikb_solver_config *config, size_t length, ikb_error *error) {
    char name[64] = "";
    memcpy(name, config->spec, length < sizeof name ? length : sizeof name - 1);
    suggestion nearest = {.typed = name};
    const ikb_method *method;
    for (int i = 0; (method = registry_method(config, i)); i++) {
        suggestion_offer(&nearest, method->name);
    }
    error_set(error, "no solver is named '%s'", name);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}

static bool suits_better(const ikb_method *method, const ikb_method *chosen,
                         const ikb_solver_config *config) {
    if (method->precision != config->precision || !ikb_isa_available(method->isa)) {
        return false;
    }
    if (config->isa != IKB_ISA_BEST) {
        return method->isa == config->isa;
    }
    return method->isa != IKB_ISA_PORTABLE && (!chosen || method->isa > chosen->isa);
}

ikb_status registry_find(const ikb_method **method, const ikb_solver_config *config,
                         ikb_error *error) {
    *method = NULL;
    if (!config->spec || !ikb_isa_name(config->isa)) {
        return FAIL(error, IKB_BAD_INPUT, "a solver needs a spec and a known instruction set");
    }
    TRY(isa_require(config->isa, error));
    size_t length = strcspn(config->spec, ":");
    const char *name = NULL;
    const ikb_method *candidate;
    for (int i = 0; (candidate = registry_method(config, i)); i++) {
        if (strncmp(candidate->name, config->spec, length) == 0 && !candidate->name[length]) {
            name = candidate->name;
            *method = suits_better(candidate, *method, config) ? candidate : *method;
        }
    }
    if (!name) {
        return unknown_solver(config, length, error);
    }
    return *method ? IKB_OK
                   : FAIL(error, IKB_UNSUPPORTED, "%s has no %s %s variant", name,
                          ikb_isa_name(config->isa), precision_name(config->precision));
}
