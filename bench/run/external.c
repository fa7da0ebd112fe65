#include "bench/run/external.h"

#include "bench/execute/judge_pool.h"
#include "bench/execute/problem_iterator.h"
#include "bench/run/machine.h"
#include "bench/run/record.h"
#include "bench/store/catalogue.h"
#include "bench/store/merge.h"
#include "solvers/core/error.h"

typedef struct addition {
    store *store;
    const scenario *scenario;
    const external_answers *given;
    judge_pool *judges;
    int64_t scenario_id, variant_id;
} addition;

static ikb_status add_unit(void *context, const problem_set *set, ikb_error *error) {
    addition *self = context;
    const scenario *of = self->scenario;
    const external_answers *given = self->given;
    TRY(problems_settle_labels(set, of, error));
    results_relabel(self->store, self->scenario_id, set);
    judged_answers unit = {.poses = &given->answers[set->first * scenario_pose_size(of)],
                           .results = given->results ? &given->results[set->first] : NULL};
    if (given->lists.poses) {
        size_t values = set->first * (size_t)of->lists.most * scenario_pose_size(of);
        unit.lists =
            (solution_lists){given->lists.poses + values, given->lists.counts + set->first};
    }
    ikb_status status = judge_pool_judge(&unit, self->judges, set, JUDGE_MOTION, error);
    if (status == IKB_OK) {
        results_add_unit(self->store, self->variant_id, of, set, &unit, problems_hash(set, of));
    }
    if (status == IKB_OK && set->first == 0) {
        results_add_sketch(self->store, self->variant_id, of, set, unit.poses);
    }
    arena_free(unit.memory);
    return status;
}

static void add_timing(addition *self, int64_t machine_id) {
    timed_round round = {
        0, self->scenario->count, 1, self->given->ns_per_solve, NAN, NAN, NAN, NAN, NAN};
    variant_timing timing = {.rounds = &round, .round_count = 1, .lane_utilisation = NAN};
    results_add_timing(self->store, self->variant_id, machine_id,
                       results_next_round(self->store, self->scenario_id), &timing);
}

static ikb_status add_variant(addition *self, ikb_error *error) {
    store *into = self->store;
    const char *name = self->given->solver;
    if (shard_of_run(into).count > 1) {
        return FAIL(error, IKB_BAD_INPUT, "%s is one shard; add answers to the merged run",
                    into->folder);
    }
    self->scenario_id = catalogue_add_scenario(into, self->scenario);
    int64_t earlier = catalogue_external_id(into, self->scenario_id, name);
    if (earlier && self->given->replaces) {
        results_start_again(into, earlier, NULL);
    } else if (catalogue_has_solver(into, self->scenario_id, name)) {
        return FAIL(error, IKB_BAD_INPUT, "%s already has a solver '%s' on %s; %s", into->folder,
                    name, self->scenario->name,
                    earlier ? "choose another name, or replace its answers with --replace"
                            : "choose another name, as only outside answers can be replaced");
    }
    variant added = {.solver = name, .precision = IKB_F64, .threads = 1, .external = true};
    self->variant_id = catalogue_add_variant(into, self->scenario_id, &added);
    catalogue_finish_variant(into, self->variant_id);
    return store_check(into, error);
}

/* One transaction, since nothing could resume half of it. */
static ikb_status add_answers(addition *self, ikb_error *error) {
    store *into = self->store;
    const scenario *of = self->scenario;
    TRY(judge_pool_create(&self->judges, of, error));
    store_begin(into);
    TRY(add_variant(self, error));
    TRY(problems_visit(of, all_problems(of), add_unit, self, error));
    results_sum_hashes(into, self->scenario_id);
    machine here = machine_describe();
    if (self->given->ns_per_solve > 0) {
        add_timing(self, results_add_machine(into, &here));
    }
    if (into->is_new) {
        results_add_machine(into, &here);
        store_set(into, "state", "complete");
    }
    record_command(into, self->given->command);
    TRY(store_commit(into, error));
    return record_publish(into, NULL, error);
}

ikb_status external_add(const char *folder, const scenario *of, const external_answers *given,
                        ikb_error *error) {
    store into;
    addition self = {&into, of, given};
    ikb_status status = store_write(&into, folder, error);
    if (status == IKB_OK) {
        status = add_answers(&self, error);
    }
    judge_pool_destroy(self.judges);
    store_close(&into);
    return status;
}
