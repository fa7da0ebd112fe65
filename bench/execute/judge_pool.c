#include "bench/execute/judge_pool.h"

#include <omp.h>
#include <stdlib.h>

#include "base/interrupts.h"
#include "bench/execute/cores.h"
#include "bench/execute/split.h"
#include "bench/judge/judge.h"
#include "bench/run/shared_batch.h"
#include "solvers/core/error.h"

/* Most verdicts take no descent and very little time, and a few take a great deal. */
enum { VERDICTS_PER_CHUNK = 16 };

struct jury {
    const scenario *scenario;
    size_t frames, pose_size, goals;
    int size;
    judge *judges[];
};

ikb_status jury_create(jury **out, const scenario *of, ikb_error *error) {
    int size = cores_usable();
    jury *self = calloc(1, sizeof *self + (size_t)size * sizeof(judge *));
    *out = NULL;
    if (!self) {
        return FAIL_MEMORY(error);
    }
    *self = (jury){of, (size_t)of->frames, scenario_pose_size(of), scenario_goal_count(of), size};
    shared_status shared = {IKB_OK, error};
#pragma omp parallel for num_threads(size) schedule(static, 1)
    for (int seat = 0; seat < size; seat++) {
        ikb_error own;
        share_status(&shared, judge_create(&self->judges[seat], of->task, &own), &own);
    }
    if (shared.status != IKB_OK) {
        jury_destroy(self);
        return shared.status;
    }
    *out = self;
    return IKB_OK;
}

void jury_destroy(jury *self) {
    for (int seat = 0; self && seat < self->size; seat++) {
        judge_destroy(self->judges[seat]);
    }
    free(self);
}

/* The pose whose values the joints that may not move must keep. Blending moves them all. */
static const double *held_pose(const jury *self, const problem_set *set, size_t problem) {
    size_t opening = problem - problem % self->frames;
    return set->blends ? NULL : &set->starts[opening * self->pose_size];
}

stored_sample jury_measure(jury *self, const problem_set *set, size_t problem,
                           const double *answer) {
    measurement found = judge_measure_from(self->judges[0], held_pose(self, set, problem),
                                           &set->targets[problem * self->goals], answer);
    return (stored_sample){.position_error = (float)found.position_error,
                           .rotation_error = (float)found.rotation_error,
                           .valid = found.valid,
                           .solved = found.solved};
}

static stored_verdict to_stored(const verdict *found, const target_label *label,
                                const ikb_result *result) {
    enum { NO_CLAIM = 2 };
    ikb_result said = result ? *result : (ikb_result){.solved = -1};
    return (stored_verdict){.position_error = (float)found->position_error,
                            .rotation_error = (float)found->rotation_error,
                            .excess_error = (float)found->excess_error,
                            .iterations = said.iterations,
                            .outcome = (uint8_t)found->outcome,
                            .reachability = (uint8_t)label->reach,
                            .claimed = said.solved < 0 ? NO_CLAIM : said.solved > 0,
                            .searches = (uint8_t)least_of((size_t)said.searches, UINT8_MAX)};
}

static void judge_answers(judged_unit *unit, jury *self, const problem_set *set,
                          const double *answers, const ikb_result *results) {
#pragma omp parallel for num_threads(self->size) schedule(dynamic, VERDICTS_PER_CHUNK)
    for (size_t i = 0; i < set->count; i++) {
        if (interrupted()) {
            continue;
        }
        verdict found = judge_answer_from(self->judges[omp_get_thread_num()],
                                          held_pose(self, set, i), &set->targets[i * self->goals],
                                          &set->labels[i], &answers[i * self->pose_size]);
        unit->verdicts[i] = to_stored(&found, &set->labels[i], results ? &results[i] : NULL);
        for (int k = 0; found.outcome == OUTCOME_LIMIT_TRAPPED && k < found.trapped_count; k++) {
#pragma omp atomic
            unit->trapped[found.trapped[k]]++;
        }
    }
}

static ikb_status score_motion(judged_unit *unit, const jury *self, const problem_set *set,
                               const double *answers, ikb_error *error) {
    size_t block = unit->block_size = block_size(self->scenario);
    size_t blocks = (set->count + block - 1) / block;
    size_t figures = (size_t)motion_figure_count();
    unit->tallies = calloc(blocks * figures + 1, sizeof *unit->tallies);
    if (!unit->tallies) {
        return FAIL_MEMORY(error);
    }
    shared_status shared = {IKB_OK, error};
#pragma omp parallel for num_threads(self->size) schedule(dynamic)
    for (size_t i = 0; i < blocks; i++) {
        size_t at = i * block;
        problem_set rows = problem_rows(set, self->scenario, at, least_of(block, set->count - at));
        ikb_error own;
        share_status(&shared,
                     motion_score(&unit->tallies[i * figures], self->scenario, &rows,
                                  &answers[at * self->pose_size], &own),
                     &own);
    }
    return shared.status;
}

bool clip_is_faulty(const stored_verdict *verdicts, size_t frames) {
    for (size_t frame = 0; frame < frames; frame++) {
        if (verdicts[frame].outcome == OUTCOME_CRASHED ||
            (frame + 1 < frames && isnan(verdicts[frame].position_error))) {
            return true;
        }
    }
    return false;
}

static uint64_t hash_answers(const judged_unit *unit, const jury *self, const double *answers) {
    uint64_t sum = 0;
    for (size_t opening = 0; opening < unit->count; opening += self->frames) {
        size_t frames = clip_is_faulty(&unit->verdicts[opening], self->frames) ? 0 : self->frames;
        for (size_t i = opening; i < opening + frames; i++) {
            sum += answer_hash(unit->first + i, &answers[i * self->pose_size], self->pose_size);
        }
    }
    return sum;
}

ikb_status jury_judge(judged_unit *unit, jury *self, const problem_set *set, const double *answers,
                      const ikb_result *results, const fault_list *faults, ikb_error *error) {
    size_t joints = (size_t)ikb_rig_joint_count(ikb_task_rig(self->scenario->task));
    *unit = (judged_unit){.first = set->first,
                          .count = set->count,
                          .verdicts = calloc(set->count, sizeof *unit->verdicts),
                          .trapped = calloc(joints, sizeof *unit->trapped)};
    if (!unit->verdicts || !unit->trapped) {
        return FAIL_MEMORY(error);
    }
    judge_answers(unit, self, set, answers, results);
    TRY(interrupts_check(error));
    for (size_t i = 0; faults && i < faults->count; i++) {
        unit->verdicts[faults->items[i].problem - set->first].outcome = OUTCOME_CRASHED;
    }
    unit->answer_hash = hash_answers(unit, self, answers);
    return scenario_has_motion(self->scenario) ? score_motion(unit, self, set, answers, error)
                                               : IKB_OK;
}
