#include "bench/run/builds.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "bench/execute/python/python.h"
#include "bench/run/sources_hash.h"
#include "bench/store/results.h"

static ikb_status identify(const char **build, arena *memory, const char *file, ikb_error *error) {
    if (!file) {
        *build = SOLVER_SOURCES_HASH;
        return IKB_OK;
    }
    if (python_is_plugin(file)) {
        const python_plugin *loaded;
        TRY(python_load(&loaded, file, error));
        *build = formatted(memory, "%016" PRIx64, loaded->build);
        return IKB_OK;
    }
    char *bytes;
    size_t length;
    TRY(bytes_read_file(&bytes, &length, file, error));
    *build = formatted(memory, "%016" PRIx64, hash_bytes(0, bytes, length));
    free(bytes);
    return IKB_OK;
}

static bool same_file(const variant *one, const variant *other) {
    return one->plugin && other->plugin ? strcmp(one->plugin, other->plugin) == 0
                                        : one->plugin == other->plugin;
}

ikb_status builds_identify(variant_list *list, const char *program, ikb_error *error) {
    for (int i = 0; i < list->count; i++) {
        variant *each = &list->items[i];
        if (i > 0 && same_file(each, each - 1)) {
            each->build = each[-1].build;
        } else {
            TRY(identify(&each->build, &list->memory, each->plugin ? each->plugin : program,
                         error));
        }
    }
    return IKB_OK;
}

static ikb_status refuse(const store *run, const variant *stored, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT,
                "%s has results of another build of the solver '%s' (%s has changed), and two "
                "builds are never pooled; restore that build, or start a new run",
                run->folder, stored->solver, stored->plugin ? stored->plugin : "ikbench itself");
}

static bool holds(const variant_list *stored, const variant *wanted) {
    for (int i = 0; i < stored->count; i++) {
        if (variants_are_same(&stored->items[i], wanted)) {
            return true;
        }
    }
    return false;
}

/* A later ikbench plans a scenario's own solvers again, and leaves those that the run has. */
static const variant *clash(const variant_list *stored, const variant *planned) {
    for (int i = 0; i < stored->count; i++) {
        const variant *each = &stored->items[i];
        if (each->build && strcmp(each->solver, planned->solver) == 0 &&
            strcmp(each->build, planned->build) != 0) {
            return planned->plugin || !holds(stored, planned) ? each : NULL;
        }
    }
    return NULL;
}

ikb_status builds_check_planned(store *run, const scenario *of, const variant_list *planned,
                                ikb_error *error) {
    variant_list stored = {0};
    ikb_status status =
        catalogue_load_variants(&stored, run, catalogue_scenario_id(run, of->name), error);
    for (int i = 0; status == IKB_OK && i < planned->count; i++) {
        const variant *other = clash(&stored, &planned->items[i]);
        status = other ? refuse(run, other, error) : IKB_OK;
    }
    variant_list_free(&stored);
    return status;
}

ikb_status builds_check_unfinished(store *run, variant_list *stored, ikb_error *error) {
    for (int i = 0; i < stored->count; i++) {
        variant *each = &stored->items[i];
        if (each->done || each->skipped) {
            continue;
        }
        const char *now;
        TRY(identify(&now, &stored->memory, each->plugin, error));
        if (each->build && strcmp(each->build, now) != 0) {
            return refuse(run, each, error);
        }
        if (!each->build) {
            each->build = now;
            store_begin(run);
            results_start_again(run, each->id, now);
            TRY(store_commit(run, error));
        }
    }
    return IKB_OK;
}
