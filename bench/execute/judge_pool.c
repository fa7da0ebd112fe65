#include "bench/execute/judge_pool.h"

#include <omp.h>

#include "base/interrupts.h"
#include "bench/execute/clip_batch.h"
#include "bench/execute/cores.h"
#include "bench/execute/list_judges.h"
#include "bench/execute/split.h"
#include "bench/judge/judge.h"

/* Most verdicts take no descent and very little time, and a few take a great deal. */
enum { VERDICTS_PER_CHUNK = 16 };

struct judge_pool {
    const scenario *scenario;
    size_t frames, pose_size;
    int size;
    list_judges *of_lists; /* made when first needed */
    judge *judges[];
};

ikb_status judge_pool_create(judge_pool **out, const scenario *of, ikb_error *error) {
    int size = cores_usable();
    judge_pool *self = calloc(1, sizeof *self + (size_t)size * sizeof(judge *));
    *out = NULL;
    if (!self) {
        return FAIL_MEMORY(error);
    }
    *self = (judge_pool){of, (size_t)of->frames, scenario_pose_size(of), size};
    shared_status shared = {IKB_OK, error};
#pragma omp parallel for num_threads(size) schedule(static, 1)
    for (int thread = 0; thread < size; thread++) {
        ikb_error own;
        share_status(&shared, judge_create(&self->judges[thread], of->task, &own), &own);
    }
    if (shared.status != IKB_OK) {
        judge_pool_destroy(self);
        return shared.status;
    }
    *out = self;
    return IKB_OK;
}

void judge_pool_destroy(judge_pool *self) {
    for (int thread = 0; self && thread < self->size; thread++) {
        judge_destroy(self->judges[thread]);
    }
    list_judges_destroy(self ? self->of_lists : NULL);
    free(self);
}

void count_trapped_joints(int *trapped, const verdict *found) {
    for (int k = 0; found->outcome == OUTCOME_LIMIT_TRAPPED && k < found->trapped_count; k++) {
#pragma omp atomic
        trapped[found->trapped[k]]++;
    }
}

static brief_verdict judge_row(judge *by, int *trapped, const problem_view *problem,
                               const double *answer, judging_depth depth) {
    if (depth == JUDGE_ERRORS) {
        measurement found = judge_measure_problem(by, problem, answer);
        return (brief_verdict){measurement_outcome(&found), found.position_error,
                               found.rotation_error, .clearance = found.clearance};
    }
    verdict found = judge_problem(by, problem, answer);
    count_trapped_joints(trapped, &found);
    return verdict_in_brief(&found);
}

/* Errors alone are too quick to be worth waking threads for between two timings. */
static void judge_rows(judged_answers *answers, judge_pool *self, const problem_set *set,
                       judging_depth depth) {
#pragma omp parallel for num_threads(self->size)                                                   \
    schedule(dynamic, VERDICTS_PER_CHUNK) if (depth != JUDGE_ERRORS)
    for (size_t row = 0; row < set->count; row++) {
        if (!interrupted()) {
            problem_view problem = problem_at(set, self->scenario, row);
            answers->verdicts[row] =
                judge_row(self->judges[omp_get_thread_num()], answers->trapped, &problem,
                          &answers->poses[row * self->pose_size], depth);
        }
    }
}

static ikb_status score_motion(judged_answers *answers, const judge_pool *self,
                               const problem_set *set, ikb_error *error) {
    size_t block = block_size(self->scenario);
    size_t blocks = (set->count + block - 1) / block;
    size_t figures = (size_t)motion_figure_count();
    answers->tallies = TRY_NEW(&answers->memory, motion_tally, blocks * figures);
    answers->severities = TRY_NEW(&answers->memory, double, set->count / self->frames);
    TRY(arena_status(&answers->memory, error));
    shared_status shared = {IKB_OK, error};
#pragma omp parallel for num_threads(self->size) schedule(dynamic)
    for (size_t i = 0; i < blocks; i++) {
        size_t end = least_of((i + 1) * block, set->count);
        for (size_t at = i * block; self->frames > 1 && at < end; at += self->frames) {
            ikb_error own;
            share_status(&shared,
                         motion_score_clip(&answers->tallies[i * figures],
                                           &answers->severities[at / self->frames], self->scenario,
                                           set, answers->poses, at, &own),
                         &own);
        }
    }
    return shared.status;
}

static uint64_t hash_clip(const judged_answers *answers, const judge_pool *self,
                          const problem_set *set, size_t opening) {
    uint64_t sum = 0;
    size_t last = opening + self->frames - 1;
    for (size_t row = opening; row <= last; row++) {
        const brief_verdict *given = &answers->verdicts[row];
        if (answer_spoils_clip(given->outcome, given->position_error, row == last)) {
            return 0;
        }
        sum +=
            answer_hash(set->first + row, &answers->poses[row * self->pose_size], self->pose_size) +
            list_hash(set->first + row, answers->lists, self->scenario, row);
    }
    return sum;
}

ikb_status judge_pool_judge(judged_answers *answers, judge_pool *self, const problem_set *set,
                            judging_depth depth, ikb_error *error) {
    int joints = ikb_rig_joint_count(ikb_task_rig(self->scenario->task));
    answers->verdicts = TRY_NEW(&answers->memory, brief_verdict, set->count);
    answers->trapped = TRY_NEW(&answers->memory, int, joints);
    TRY(arena_status(&answers->memory, error));
    if (answers->lists.poses) {
        TRY(self->of_lists ? IKB_OK : list_judges_create(&self->of_lists, self->scenario, error));
        TRY(list_judges_judge(answers, self->of_lists, set, error));
    } else {
        judge_rows(answers, self, set, depth);
    }
    TRY(interrupts_check(error));
    for (int i = 0; i < answers->faults.count; i++) {
        answers->verdicts[answers->faults.items[i].problem - set->first].outcome = OUTCOME_CRASHED;
    }
    for (size_t opening = 0; opening < set->count; opening += self->frames) {
        answers->answer_hash += hash_clip(answers, self, set, opening);
    }
    return depth == JUDGE_MOTION && scenario_has_motion(self->scenario)
               ? score_motion(answers, self, set, error)
               : IKB_OK;
}

ikb_status problems_settle_labels(const problem_set *set, const scenario *of, ikb_error *error) {
    size_t first = 0;
    while (first < set->count &&
           (set->labels[first].reach != REACH_UNKNOWN || set->labels[first].was_searched)) {
        first++;
    }
    if (first == set->count) {
        return IKB_OK;
    }
    judge_pool *self;
    TRY(judge_pool_create(&self, of, error));
#pragma omp parallel for num_threads(self->size) schedule(dynamic, VERDICTS_PER_CHUNK)
    for (size_t row = first; row < set->count; row++) {
        if (!interrupted()) {
            problem_view problem = problem_at(set, of, row);
            set->labels[row] = judge_settle_label(self->judges[omp_get_thread_num()], &problem);
        }
    }
    judge_pool_destroy(self);
    return interrupts_check(error);
}
