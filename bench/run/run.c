#include "bench/run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/interrupts.h"
#include "base/numbers.h"
#include "base/warnings.h"
#include "bench/execute/cores.h"
#include "bench/run/against.h"
#include "bench/run/builds.h"
#include "bench/run/machine.h"
#include "bench/run/micro/micro.h"
#include "bench/run/record.h"
#include "bench/store/catalogue.h"
#include "bench/store/merge.h"
#include "scenarios/loader/run_options.h"
#include "solvers/core/error.h"

static const run_settings DEFAULTS = {.timing = {.rounds = 9, .slice = 0.01},
                                      .timeout = USUAL_TIMEOUT};

/* Two builds are told apart by the median of their rounds' ratios, which takes more of them. */
enum { ROUNDS_AGAINST = 31 };

typedef struct planned_scenario {
    const scenario *scenario;
    scenario *rebuilt; /* the same, where it came from the store and so is ours to destroy */
    variant_list variants, other_variants;
} planned_scenario;

typedef struct run {
    const run_request *request;
    run_settings settings;
    char fresh_folder[PATH_MAX];
    store store;
    other_build other; /* with `against` */
    planned_scenario *plan;
    int plan_count;
} run;

run_request run_default_request(void) {
    return (run_request){.settings = {{SETTING_UNSET, SETTING_UNSET},
                                      SETTING_UNSET,
                                      {SETTING_UNSET, SETTING_UNSET}}};
}

static bool holds_run(const run *self) {
    return self->store.connection && !self->store.is_new;
}

/* ---- Settings ---- */

static double settle(run *self, const char *key, double asked, double usual) {
    char *stored = asked < 0 && holds_run(self) ? store_get(&self->store, key) : NULL;
    double value = asked < 0 ? usual : asked;
    if (stored && !(text_to_number(&value, stored) && value >= 0)) {
        value = usual;
    }
    free(stored);
    return value;
}

static ikb_status settle_settings(run *self, ikb_error *error) {
    const run_settings *asked = &self->request->settings;
    run_settings *settings = &self->settings;
    settings->timing.rounds =
        (int)settle(self, "rounds", asked->timing.rounds,
                    self->request->against ? ROUNDS_AGAINST : DEFAULTS.timing.rounds);
    settings->timing.slice = settle(self, "slice", asked->timing.slice, DEFAULTS.timing.slice);
    settings->timeout = settle(self, "timeout", asked->timeout, DEFAULTS.timeout);
    shard part = asked->part.count > 0 ? asked->part : (shard){0, 1};
    settings->part = holds_run(self) ? shard_of_run(&self->store) : part;
    if (asked->part.count > 0 &&
        (part.index != settings->part.index || part.count != settings->part.count)) {
        return FAIL(error, IKB_BAD_INPUT, "%s holds shard %d/%d, not %d/%d", self->store.folder,
                    settings->part.index, settings->part.count, part.index, part.count);
    }
    return IKB_OK;
}

static void write_number(store *into, const char *key, double value) {
    char text[NUMBER_TEXT_SIZE];
    store_set(into, key, number_to_text(text, value));
}

static void write_settings(store *into, const run *self) {
    const run_settings *settings = &self->settings;
    write_number(into, "rounds", settings->timing.rounds);
    write_number(into, "slice", settings->timing.slice);
    write_number(into, "timeout", settings->timeout);
    if (self->request->settings.part.count > 0 && into->is_new) {
        char text[32];
        snprintf(text, sizeof text, "%d/%d", settings->part.index, settings->part.count);
        store_set(into, "shard", text);
    }
}

/* ---- Planning ---- */

static ikb_status refuse_taken_folder(run *self, ikb_error *error) {
    char *program = holds_run(self) ? store_get(&self->store, "program") : NULL;
    if (program) {
        error_set(error, "%s holds the results of another program, %s, and takes no more",
                  self->store.folder, program);
        free(program);
        return IKB_BAD_INPUT;
    }
    return holds_run(self) && self->request->mode == RUN_NEW
               ? FAIL(error, IKB_BAD_INPUT,
                      "%s already holds a run; choose another folder, complete that run with "
                      "--resume, or extend it with --add",
                      self->store.folder)
               : IKB_OK;
}

static ikb_status open_store(run *self, ikb_error *error) {
    const char *folder = self->request->folder;
    if (!folder) {
        TRY(record_fresh_folder(self->fresh_folder, error));
    }
    TRY(store_write(&self->store, folder ? folder : self->fresh_folder, error));
    TRY(refuse_taken_folder(self, error));
    return settle_settings(self, error);
}

static ikb_status gather_scenarios(run *self, ikb_error *error) {
    const run_request *request = self->request;
    bool rebuilds = request->scenarios.count == 0 && request->mode == RUN_ADD;
    int count = rebuilds ? catalogue_scenario_count(&self->store) : request->scenarios.count;
    if (!(self->plan = calloc((size_t)count + 1, sizeof *self->plan))) {
        return FAIL_MEMORY(error);
    }
    self->plan_count = count;
    for (int i = 0; i < count; i++) {
        planned_scenario *each = &self->plan[i];
        if (rebuilds) {
            TRY(catalogue_load_scenario(&each->rebuilt, &self->store, i + 1, error));
        }
        each->scenario = rebuilds ? each->rebuilt : request->scenarios.items[i];
    }
    return IKB_OK;
}

static ikb_status plan_scenario(run *self, planned_scenario *each, plan_choices choices,
                                ikb_error *error) {
    int64_t id = holds_run(self) ? catalogue_scenario_id(&self->store, each->scenario->name) : 0;
    variant_list stored = {0};
    choices.stored = &stored;
    ikb_status status = id ? catalogue_load_variants(&stored, &self->store, id, error) : IKB_OK;
    if (status == IKB_OK) {
        status = plan_variants(&each->variants, each->scenario, &choices, error);
    }
    variant_list_free(&stored);
    return status;
}

static ikb_status plan_scenarios(run *self, ikb_error *error) {
    plan_choices choices = self->request->choices;
    /* A stored scenario's own solvers are in the run already, and may be another plugin's. */
    choices.plugins_only = self->request->scenarios.count == 0 && choices.plugins.count > 0 &&
                           choices.solvers.count == 0;
    for (int i = 0; i < self->plan_count; i++) {
        TRY(plan_scenario(self, &self->plan[i], choices, error));
    }
    for (int i = 0; i < self->plan_count; i++) {
        planned_scenario *each = &self->plan[i];
        double timeout = self->settings.timeout;
        TRY(builds_identify(&each->variants, NULL, error));
        if (holds_run(self)) {
            TRY(builds_check_planned(&self->store, each->scenario, &each->variants, error));
        }
        if (self->request->against) {
            TRY(other_build_plan(&each->other_variants, &self->other, &each->variants,
                                 each->scenario, timeout, error));
        }
        TRY(plan_probe(&each->variants, each->scenario, NULL, timeout, error));
    }
    return IKB_OK;
}

static void require_solvers(store *stored, const char *scenario_name, text_list solvers) {
    for (int i = 0; i < solvers.count; i++) {
        if (!catalogue_has_solver_or_sweep(stored, scenario_name, solvers.items[i]) &&
            !catalogue_has_solver_or_sweep(stored, scenario_name, entry_spec(solvers.items[i]))) {
            store_fail(stored, IKB_BAD_INPUT, "%s has no solver '%s' to resume; use --add",
                       stored->folder, solvers.items[i]);
        }
    }
}

/* Whether the scenario lists a textbook form, and the stored run is of release 0.1. The built-in
 * lists have grown since, and such a run must still resume. */
static bool predates_list(store *stored, const scenario *asked) {
    variant_list known = {0};
    ikb_error unused; /* the store keeps its failure */
    catalogue_load_variants(&known, stored, catalogue_scenario_id(stored, asked->name), &unused);
    bool is_old = known.count > 0 && !known.items[0].label;
    variant_list_free(&known);
    for (int i = 0; is_old && i < asked->solvers.count; i++) {
        if (strstr(asked->solvers.items[i], "textbook=on")) {
            return true;
        }
    }
    return false;
}

/* Resuming keeps the stored variants, which another machine would not plan alike, but it must not
 * pass over what its command asks for in silence. */
static void check_resumed(run *self) {
    store *stored = &self->store;
    for (int i = 0; i < self->plan_count; i++) {
        const scenario *asked = self->plan[i].scenario;
        if (!catalogue_scenario_id(stored, asked->name)) {
            store_fail(stored, IKB_BAD_INPUT, "%s has no scenario '%s' to resume; use --add",
                       stored->folder, asked->name);
        }
        if (predates_list(stored, asked)) {
            warn_user("%s keeps the solvers that it was begun with; --add brings in today's",
                      asked->name);
        } else {
            require_solvers(stored, asked->name, asked->solvers);
        }
    }
    require_solvers(stored, NULL, self->request->choices.solvers);
}

static run_side our_side(run *self) {
    return (run_side){&self->store, NULL, machine_describe()};
}

/* Inside the caller's transaction. */
static void add_plan(const run_side *side, const run *self) {
    store *into = side->store;
    for (int i = 0; i < self->plan_count; i++) {
        const planned_scenario *each = &self->plan[i];
        const variant_list *variants = side->program ? &each->other_variants : &each->variants;
        int64_t scenario_id = catalogue_add_scenario(into, each->scenario);
        for (int k = 0; k < variants->count; k++) {
            catalogue_add_variant(into, scenario_id, &variants->items[k]);
        }
    }
    if (into->is_new) {
        results_add_machine(into, &side->machine);
    }
    record_command(into, self->request->command);
    write_settings(into, self);
    store_set(into, "state", "running");
}

static ikb_status write_other_plan(run *self, ikb_error *error) {
    other_build *other = &self->other;
    TRY(other_build_open(other, self->store.folder, error));
    store_begin(&other->store);
    add_plan(&other->side, self);
    store_set(&other->store, "version", other->version);
    store_set(&other->store, "program", other->side.program);
    return store_commit(&other->store, error);
}

static ikb_status write_plan(run *self, bool resumes, ikb_error *error) {
    store *into = &self->store;
    run_side ours = our_side(self);
    TRY(self->request->against ? write_other_plan(self, error) : IKB_OK);
    store_begin(into);
    if (resumes) {
        check_resumed(self);
    }
    add_plan(&ours, self);
    if (self->request->mode == RUN_ADD && into->status == IKB_OK &&
        !catalogue_first_unfinished(into)) {
        warn_user("nothing to add: %s has every one of these variants, and keeps their results",
                  into->folder);
    }
    if (self->request->annotate) {
        self->request->annotate(into, self->request->context);
    }
    return store_commit(into, error);
}

/* Bad input must leave no folder behind, so a new one is made only after the planning. */
static ikb_status plan(run *self, ikb_error *error) {
    const run_request *request = self->request;
    TRY(request->against ? other_build_find(&self->other, request->against, error) : IKB_OK);
    bool exists = request->folder && store_exists(request->folder);
    TRY(exists ? open_store(self, error) : settle_settings(self, error));
    if (request->scenarios.count == 0 && !holds_run(self)) {
        return FAIL(error, IKB_BAD_INPUT, "%s holds no run; name the scenarios to start one",
                    request->folder ? request->folder : "a fresh folder");
    }
    bool resumes = request->mode == RUN_RESUME && holds_run(self);
    TRY(gather_scenarios(self, error));
    if (!resumes) {
        TRY(plan_scenarios(self, error));
    }
    if (!exists) {
        TRY(open_store(self, error));
    }
    return write_plan(self, resumes, error);
}

/* ---- Working ---- */

static ikb_status finish_scenario(run *self, int64_t id, ikb_error *error) {
    run_side ours = our_side(self);
    const run_side *other = self->request->against ? &self->other.side : NULL;
    for (int i = 0; i < self->plan_count; i++) {
        const scenario *loaded = self->plan[i].scenario;
        if (catalogue_scenario_id(&self->store, loaded->name) == id) {
            return passes_finish(&ours, other, loaded, &self->settings, error);
        }
    }
    scenario *rebuilt;
    TRY(catalogue_load_scenario(&rebuilt, &self->store, id, error));
    ikb_status status = passes_finish(&ours, other, rebuilt, &self->settings, error);
    scenario_destroy(rebuilt);
    return status;
}

static double peak_bytes(int who) {
    struct rusage used = {0};
    getrusage(who, &used);
    return (double)used.ru_maxrss * 1024;
}

/* The microbenchmarks, once for each machine that took timings. */
static ikb_status time_kernels(run *self, ikb_error *error) {
    enum { KERNEL_ROUNDS = 3 };
    static const double KERNEL_SLICE = 1e-3; /* a run that asks for less goes without them */
    store *stored = &self->store;
    machine here = machine_describe();
    int64_t machine_id = results_find_machine(stored, &here);
    if (self->settings.timing.slice < KERNEL_SLICE || !results_lack_kernels(stored, machine_id)) {
        return IKB_OK;
    }
    micro_results kernels;
    cores_rest();
    TRY(micro_measure(&kernels, KERNEL_ROUNDS, error));
    store_begin(stored);
    results_set_kernels(stored, machine_id, kernels.rows, kernels.count);
    return store_commit(stored, error);
}

static ikb_status work(run *self, ikb_error *error) {
    store *stored = &self->store;
    int64_t id;
    while ((id = catalogue_first_unfinished(stored))) {
        TRY(finish_scenario(self, id, error));
    }
    TRY(time_kernels(self, error));
    if (self->request->against) {
        store_begin(&self->other.store);
        store_set(&self->other.store, "state", "complete");
        TRY(store_commit(&self->other.store, error));
    }
    store_begin(stored);
    store_set(stored, "state", "complete");
    store_set_at_least(stored, "peak_memory_bytes",
                       (int64_t)(peak_bytes(RUSAGE_SELF) + peak_bytes(RUSAGE_CHILDREN)));
    return store_commit(stored, error);
}

static ikb_status plan_and_work(run *self, ikb_error *error) {
    interrupts_catch(true);
    TRY(plan(self, error));
    ikb_status status = work(self, error);
    interrupts_catch(false);
    if (status == IKB_OK) {
        status = record_publish(&self->store, self->request->summary, error);
    }
    if (status == IKB_FAILED && !self->request->against) {
        error_append(error,
                     "\nThe finished work is kept. To go on: ikbench run --resume --out '%s'",
                     self->store.folder);
    }
    return status;
}

ikb_status run_execute(const run_request *request, char folder[PATH_MAX], ikb_error *error) {
    run self = {.request = request};
    ikb_status status = plan_and_work(&self, error);
    interrupts_catch(false);
    if (folder && self.store.folder) {
        snprintf(folder, PATH_MAX, "%s", self.store.folder);
    }
    store_close(&self.store);
    other_build_close(&self.other);
    for (int i = 0; i < self.plan_count; i++) {
        scenario_destroy(self.plan[i].rebuilt);
        variant_list_free(&self.plan[i].variants);
        variant_list_free(&self.plan[i].other_variants);
    }
    free(self.plan);
    return status;
}
