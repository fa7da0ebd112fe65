#include "bench/execute/list_judges.h"

#include <omp.h>

#include "base/interrupts.h"
#include "bench/execute/cores.h"
#include "bench/execute/judge_pool.h"
#include "bench/execute/list_batch.h"
#include "bench/execute/split.h"
#include "bench/judge/lists.h"

/* Without SIMD, so that every machine has the same reference. */
static const char *const reference_solvers[] = {"auto", "lm"};

enum { SOURCES = COUNT_OF(reference_solvers), LISTS_PER_CHUNK = 8 };

#define REFERENCE_SEED UINT64_C(0x6c69737473)

struct list_judges {
    const scenario *scenario;
    list_batch sources[SOURCES];
    list_reference *references; /* of the set with this hash, in this memory */
    uint64_t hash;
    arena memory;
    int size;
    list_judge *judges[];
};

ikb_status list_judges_create(list_judges **out, const scenario *of, ikb_error *error) {
    int size = cores_usable();
    list_judges *self = calloc(1, sizeof *self + (size_t)size * sizeof(list_judge *));
    *out = self;
    if (!self) {
        return FAIL_MEMORY(error);
    }
    *self = (list_judges){.scenario = of, .size = size};
    for (int thread = 0; thread < size; thread++) {
        TRY(list_judge_create(&self->judges[thread], of->task, of->lists.most, error));
    }
    for (size_t i = 0; i < SOURCES; i++) {
        variant source = {.solver = reference_solvers[i],
                          .isa = IKB_ISA_SCALAR,
                          .threads = size,
                          .lists = {of->lists.most + 1}};
        TRY(list_batch_create(&self->sources[i], of, &source, error));
    }
    return IKB_OK;
}

void list_judges_destroy(list_judges *self) {
    if (!self) {
        return;
    }
    for (int thread = 0; thread < self->size; thread++) {
        list_judge_destroy(self->judges[thread]);
    }
    for (size_t i = 0; i < SOURCES; i++) {
        list_batch_destroy(&self->sources[i]);
    }
    arena_free(self->memory);
    free(self);
}

static void fill_references(list_reference *references, list_judges *self, const problem_set *set) {
    size_t pose_size = scenario_pose_size(self->scenario);
    for (size_t i = 0; i < SOURCES; i++) {
        list_batch_solve(&self->sources[i], set, (self->scenario->seed ^ REFERENCE_SEED) + i);
    }
#pragma omp parallel for num_threads(self->size) schedule(dynamic, LISTS_PER_CHUNK)
    for (size_t row = 0; row < set->count; row++) {
        list_judge *by = self->judges[omp_get_thread_num()];
        list_reference *known = &references[row];
        problem_view problem = problem_at(set, self->scenario, row);
        if (set->true_poses) {
            list_reference_add(known, by, &problem, set->true_poses + row * pose_size, 1);
            known->has_generating = known->count > 0;
        }
        for (size_t i = 0; i < SOURCES; i++) {
            int count;
            const double *poses = list_batch_list(&count, &self->sources[i], row);
            list_reference_add(known, by, &problem, poses, count);
        }
    }
}

static ikb_status find_references(list_judges *self, const problem_set *set, ikb_error *error) {
    uint64_t hash = problems_hash(set, self->scenario);
    if (self->references && hash == self->hash) {
        return IKB_OK;
    }
    arena_free(self->memory);
    self->memory = (arena){0};
    self->references = NULL;
    list_reference *references = TRY_NEW(&self->memory, list_reference, set->count);
    for (size_t row = 0; references && row < set->count; row++) {
        references[row] = list_reference_create(self->judges[0], &self->memory);
    }
    TRY(arena_status(&self->memory, error));
    size_t capacity = self->sources[0].capacity;
    for (size_t first = 0; first < set->count; first += capacity) {
        TRY(interrupts_check(error));
        problem_set part =
            problem_rows(set, self->scenario, first, least_of(capacity, set->count - first));
        fill_references(references + first, self, &part);
    }
    self->references = references;
    self->hash = hash;
    return IKB_OK;
}

ikb_status list_judges_judge(judged_answers *answers, list_judges *self, const problem_set *set,
                             ikb_error *error) {
    const scenario *of = self->scenario;
    answers->list_scores = TRY_NEW(&answers->memory, list_score, set->count);
    TRY(arena_status(&answers->memory, error));
    TRY(find_references(self, set, error));
#pragma omp parallel for num_threads(self->size) schedule(dynamic, LISTS_PER_CHUNK)
    for (size_t row = 0; row < set->count; row++) {
        if (interrupted()) {
            continue;
        }
        problem_view problem = problem_at(set, of, row);
        int count;
        const double *poses = solution_list(&count, answers->lists, of, row);
        verdict given;
        answers->list_scores[row] =
            list_judge_score(&given, self->judges[omp_get_thread_num()], &problem,
                             &self->references[row], poses, count);
        answers->verdicts[row] = verdict_in_brief(&given);
        count_trapped_joints(answers->trapped, &given);
    }
    return IKB_OK;
}
