/* Answers depend on the build alone, and not on threads or batches. So every build is judged once;
 * the fastest that are accurate enough are timed against threads, pinning and batch size; and the
 * best of those is timed again at each batch size. Of equal times, the least demanding wins. */
#include "bench/tools/tune/hardware.h"

#include <assert.h>

#include "base/progress.h"
#include "bench/execute/cores.h"
#include "bench/report/format.h"
#include "bench/report/statistics.h"
#include "bench/run/given_labels.h"
#include "bench/store/results.h"
#include "scenarios/loader/run_options.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

enum { MOST_BUILDS = 8, BATCH_GROWTH = 4 };

/* A build that is this much slower than another would take most of the time, and never win. */
static const double OUTCLASSED = 32;

typedef struct survey {
    testbed *bed;
    tuning *owner;
    arena *memory;
    number_list threads, batches; /* rising */
    trial_list builds;
    label_list labels; /* those that the user gave */
} survey;

static void add_number(number_list *list, arena *memory, double number) {
    for (int i = 0; i < list->count; i++) {
        if (list->items[i] == number) {
            return;
        }
    }
    APPEND(memory, *list, number);
    sort_numbers(list->items, list->count);
}

static const char *every_isa(arena *memory) {
    text_list names = {0};
    for (ikb_isa isa = IKB_ISA_SCALAR; ikb_isa_name(isa); isa++) {
        if (isa != IKB_ISA_PORTABLE && ikb_isa_available(isa)) {
            APPEND(memory, names, ikb_isa_name(isa));
        }
    }
    return joined(memory, names, ",");
}

/* Powers of two, and all the cores. */
static const char *thread_ladder(arena *memory) {
    text_list counts = {0};
    for (int count = 1; count < cores_usable(); count *= 2) {
        APPEND(memory, counts, formatted(memory, "%d", count));
    }
    APPEND(memory, counts, formatted(memory, "%d", cores_usable()));
    return joined(memory, counts, ",");
}

static void plan_batches(survey *self, const tune_request *request) {
    double all = (double)self->bed->clips;
    for (int i = 0; i < request->batches.count; i++) {
        add_number(&self->batches, self->memory, fmin(request->batches.items[i], all));
    }
    for (size_t size = 1; request->batches.count == 0; size *= BATCH_GROWTH) {
        add_number(&self->batches, self->memory, fmin((double)size, all));
        if (size >= self->bed->clips) {
            break;
        }
    }
}

static int fewest_threads(const survey *self) {
    assert(self->threads.items);
    return (int)self->threads.items[0];
}

static int largest_batch(const survey *self) {
    assert(self->batches.items);
    return (int)self->batches.items[self->batches.count - 1];
}

static finding *finding_for(survey *self, const char *solver) {
    for (int i = 0; i < self->owner->findings.count; i++) {
        if (strcmp(self->owner->findings.items[i].solver, solver) == 0) {
            return &self->owner->findings.items[i];
        }
    }
    APPEND(self->memory, self->owner->findings, (finding){formatted(self->memory, "%s", solver)});
    return &self->owner->findings.items[self->owner->findings.count - 1];
}

static ikb_status judge_build(survey *self, const variant *planned, ikb_error *error) {
    finding *found = finding_for(self, planned->solver);
    if (planned->skipped) {
        found->skipped =
            found->skipped ? found->skipped : formatted(self->memory, "%s", planned->skipped);
        return IKB_OK;
    }
    variant tried = *planned;
    tried.pinned = false;
    tried.batch = largest_batch(self);
    trial *build = testbed_enter(self->bed, tried, planned->solver, "builds");
    TRY(testbed_try(self->bed, build, NULL, error));
    found->trials++;
    if (build->failure) {
        found->skipped = build->failure;
    } else if (!found->best || trial_is_better(build, found->best, &self->owner->goal)) {
        found->best = build;
    }
    APPEND(self->memory, self->builds, build);
    return IKB_OK;
}

/* Keeps the variant's label if one of the entries gave it. */
static void note_label(survey *self, const variant *planned, text_list entries) {
    for (int i = 0; i < entries.count; i++) {
        const char *spec = entry_spec(entries.items[i]);
        if (spec != entries.items[i] && strcmp(spec, planned->solver) == 0) {
            APPEND(self->memory, self->labels,
                   (given_label){formatted(self->memory, "%s", planned->label), spec});
        }
    }
}

static ikb_status judge_builds(survey *self, const tune_request *request, ikb_error *error) {
    plan_choices all = request->choices;
    all.isas = all.isas ? all.isas : every_isa(self->memory);
    all.precisions = all.precisions ? all.precisions : "both";
    all.threads = all.threads ? all.threads : thread_ladder(self->memory);
    variant_list planned = {0};
    ikb_status status = plan_variants(&planned, self->owner->scenario, &all, error);
    for (int i = 0; i < planned.count; i++) {
        add_number(&self->threads, self->memory, planned.items[i].threads);
        note_label(self, &planned.items[i], plan_specs(self->owner->scenario, &all));
    }
    if (status == IKB_OK) {
        progress_stage(planned.count, "%s: judging each build", self->owner->scenario->name);
    }
    for (int i = 0; status == IKB_OK && i < planned.count; i++) {
        if (planned.items[i].threads == fewest_threads(self)) {
            status = judge_build(self, &planned.items[i], error);
        }
        progress_advance(1);
    }
    variant_list_free(&planned);
    return status;
}

static trial_list ranked_by(const survey *self, trial_list trials, const aim *goal) {
    trial_list ranked = {0};
    for (int i = 0; i < trials.count; i++) {
        trial_rank(&ranked, self->memory, trials.items[i], goal);
    }
    return ranked;
}

/* The owner's aim; or if no build meets that, a rate that cannot be told from the best one. */
static aim attainable_aim(const survey *self) {
    aim goal = self->owner->goal;
    trial_list ranked = ranked_by(self, self->builds, &goal);
    const trial *best = ranked.items ? ranked.items[0] : NULL;
    if (best && best->is_complete && !trial_meets(best, &goal)) {
        goal.sample_rate = least_rate(trial_rate(best), testbed_units(self->bed));
    }
    return goal;
}

/* With the answers of `like`, which is run in another way. */
static trial *enter_like(survey *self, trial_list *list, const trial *like, variant how,
                         const char *stage) {
    trial *added = testbed_enter(self->bed, how, like->solver, stage);
    added->problems = like->problems;
    added->solved = like->solved;
    added->miss = like->miss;
    added->ns = like->ns;
    added->is_complete = true;
    APPEND(self->memory, *list, added);
    finding_for(self, like->solver)->trials++;
    return added;
}

static void enter_curves(survey *self, const trial *build) {
    trial_list *curves = &self->owner->curves;
    variant how = build->variant;
    for (int i = 0; i < self->batches.count; i++) {
        how.batch = (int)self->batches.items[i];
        enter_like(self, curves, build, how, "curves")->wants_cold = how.threads == 1;
    }
    for (int i = 1; i < 2 * self->threads.count; i++) {
        how.threads = (int)self->threads.items[i / 2];
        how.pinned = i % 2;
        enter_like(self, curves, build, how, "curves");
    }
}

static bool demands_less(const variant *one, const variant *other) {
    if (one->threads != other->threads) {
        return one->threads < other->threads;
    }
    return one->pinned != other->pinned ? other->pinned : one->batch < other->batch;
}

/* Of one solver's trials, or with a NULL `solver` of all. NULL if every one failed. */
static const trial *choose(const survey *self, trial_list timed, const char *solver,
                           const aim *goal) {
    trial_list ranked = ranked_by(self, timed, goal);
    const trial *fastest = NULL;
    const trial *chosen = NULL;
    for (int i = 0; i < ranked.count; i++) {
        const trial *each = ranked.items[i];
        if (each->failure || (solver && strcmp(each->solver, solver) != 0)) {
            continue;
        }
        fastest = fastest ? fastest : each;
        if (!chosen || (trial_matches(each, fastest, goal) &&
                        demands_less(&each->variant, &chosen->variant))) {
            chosen = each;
        }
    }
    return chosen;
}

static ikb_status time_curves(survey *self, const aim *goal, ikb_error *error) {
    tuning *owner = self->owner;
    trial_list ranked = ranked_by(self, self->builds, goal);
    for (int i = 0; i < ranked.count && i < MOST_BUILDS; i++) {
        const trial *each = ranked.items[i];
        if (trial_meets(each, goal) && each->ns <= OUTCLASSED * ranked.items[0]->ns) {
            enter_curves(self, each);
        }
    }
    progress_stage(owner->curves.count, "%s: timing threads and batches", owner->scenario->name);
    TRY(testbed_time(self->bed, owner->curves, error));
    for (int i = 0; i < owner->findings.count; i++) {
        finding *each = &owner->findings.items[i];
        const trial *timed = choose(self, owner->curves, each->solver, goal);
        each->best = timed ? timed : each->best;
    }
    return IKB_OK;
}

/* Threads need larger batches than the curves, which are of one thread, suggest. */
static ikb_status settle_batch(const trial **best, survey *self, const aim *goal,
                               ikb_error *error) {
    variant how = (*best)->variant;
    if (how.threads == fewest_threads(self) || self->batches.count == 1) {
        return IKB_OK;
    }
    trial_list sizes = {0};
    for (int i = 0; i < self->batches.count; i++) {
        how.batch = (int)self->batches.items[i];
        if (how.batch >= how.threads || how.batch == largest_batch(self)) {
            enter_like(self, &sizes, *best, how, "batches");
        }
    }
    progress_stage(sizes.count, "%s: choosing the batch size", self->owner->scenario->name);
    TRY(testbed_time(self->bed, sizes, error));
    const trial *settled = choose(self, sizes, NULL, goal);
    *best = settled ? settled : *best;
    return IKB_OK;
}

/* The run that follows has every build of the curves, so that its report can draw them. */
static void conclude(survey *self, const trial *best) {
    arena *memory = self->memory;
    tuning *owner = self->owner;
    const variant *how = &best->variant;
    finding_for(self, best->solver)->best = best;
    owner->chosen =
        (how_to_run){ikb_isa_name(how->isa), precision_name(how->precision),
                     formatted(memory, "%d", how->threads), how->pinned ? "true" : "false",
                     formatted(memory, "%d", how->batch)};
    owner->reported = owner->chosen;
    APPEND(memory, owner->chosen.solvers,
           entry_join(memory, label_of(self->labels, how->solver), how->solver));
    text_list isas = {0};
    text_list precisions = {0};
    for (int i = 0; i < owner->curves.count; i++) {
        const variant *each = &owner->curves.items[i]->variant;
        text_intern(memory, &owner->reported.solvers,
                    entry_join(memory, label_of(self->labels, each->solver), each->solver));
        text_intern(memory, &isas, ikb_isa_name(each->isa));
        text_intern(memory, &precisions, precision_name(each->precision));
    }
    owner->reported.isas = joined(memory, isas, ",");
    owner->reported.precisions = joined(memory, precisions, ",");
}

ikb_status search_hardware(testbed *bed, const tune_request *request, ikb_error *error) {
    survey self = {bed, bed->owner, bed->owner->memory};
    plan_batches(&self, request);
    TRY(judge_builds(&self, request, error));
    aim goal = attainable_aim(&self);
    TRY(time_curves(&self, &goal, error));
    const trial *best = choose(&self, self.owner->curves, NULL, &goal);
    if (best) {
        TRY(settle_batch(&best, &self, &goal, error));
        conclude(&self, best);
    }
    return IKB_OK;
}

static void record_rounds(store *into, int64_t machine_id, const tuning *tuned, const variant *how,
                          bool cold, const double rounds[TRIAL_ROUNDS]) {
    for (int round = 0; round < TRIAL_ROUNDS && rounds[round] > 0; round++) {
        throughput_point point = {.scenario = tuned->scenario->name,
                                  .solver = how->solver,
                                  .isa = how->isa,
                                  .precision = how->precision,
                                  .threads = how->threads,
                                  .pinned = how->pinned,
                                  .batch = (size_t)how->batch,
                                  .cold = cold,
                                  .round = round,
                                  .ns = rounds[round]};
        results_add_throughput_point(into, machine_id, &point);
    }
}

void record_curves(store *into, int64_t machine_id, const tuning *tuned) {
    for (int i = 0; i < tuned->curves.count; i++) {
        const trial *each = tuned->curves.items[i];
        if (!each->failure) {
            record_rounds(into, machine_id, tuned, &each->variant, false, each->warm_rounds);
            record_rounds(into, machine_id, tuned, &each->variant, true, each->cold_rounds);
        }
    }
}
