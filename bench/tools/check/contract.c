#include "bench/tools/check/contract.h"

#include <malloc.h>

#include "base/clock.h"
#include "bench/execute/clip_batch.h"
#include "bench/execute/python/python.h"
#include "bench/execute/split.h"
#include "bench/execute/unseen.h"
#include "bench/judge/judge.h"
#include "solvers/core/error.h"

enum { UNWRITTEN = 0xfe, THREADS = 4 };
enum { INTERPRETER_SLACK = 512 }; /* bytes, by which its own caches may grow in a batch */

typedef struct examination {
    const trial *on;
    const variant *variant;
    ikb_error *reason;
    pool *solver;
    judge *judge;
    /* Copies of the trial's problems: `first` has been solved, and `again` is for a rule to use. */
    ikb_batch first, again;
    arena memory;
} examination;

#define BROKEN(self, ...) FAIL((self)->reason, GRADE_FAILED, __VA_ARGS__)

static size_t pose_bytes(const examination *self) {
    return scenario_pose_size(&self->on->posed) * sizeof(double);
}

static size_t target_bytes(const examination *self) {
    return scenario_goal_count(&self->on->posed) * sizeof(ikb_target);
}

static ikb_batch row_of(const examination *self, const ikb_batch *whole, size_t row) {
    ikb_batch one = ikb_default_batch();
    ikb_batch_slice(&one, whole, self->on->posed.task, row, 1);
    return one;
}

/* The outputs have a spare row, and are marked so that what is left unwritten shows. */
static ikb_status copy_problems(ikb_batch *copy, examination *self) {
    size_t rows = self->on->set.count + 1;
    clip_batch posted;
    TRY(clip_batch_create(&posted, &self->on->posed, rows, &self->memory, self->reason));
    clip_batch_post(&posted, &self->on->set, NULL);
    *copy = clip_batch_frame(&posted, 0);
    copy->ids = NULL; /* a rule of its own gives them */
    memset(copy->answers, UNWRITTEN, rows * pose_bytes(self));
    memset(copy->results, UNWRITTEN, rows * sizeof(ikb_result));
    return IKB_OK;
}

static bool same_bytes(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

static bool is_unwritten(const void *block, size_t bytes) {
    return *(const unsigned char *)block == UNWRITTEN &&
           same_bytes(block, (const char *)block + 1, bytes - 1);
}

/* `again` must hold the first answers exactly, but for the row `except`. */
static grade compare(examination *self, size_t except, const char *when) {
    for (size_t row = 0; row < self->on->set.count; row++) {
        ikb_batch before = row_of(self, &self->first, row);
        ikb_batch after = row_of(self, &self->again, row);
        if (row != except && (!same_bytes(before.answers, after.answers, pose_bytes(self)) ||
                              !same_bytes(before.results, after.results, sizeof(ikb_result)))) {
            return BROKEN(self, "problem %zu gets another answer %s", row, when);
        }
    }
    return GRADE_PASSED;
}

static grade fills_its_outputs(examination *self) {
    size_t count = self->on->set.count;
    if (!same_bytes(self->first.starts, self->on->set.starts, count * pose_bytes(self)) ||
        !same_bytes(self->first.targets, self->on->set.targets, count * target_bytes(self))) {
        return BROKEN(self, "the starts or targets were changed");
    }
    ikb_batch spare = row_of(self, &self->first, count);
    if (!is_unwritten(spare.answers, pose_bytes(self)) ||
        !is_unwritten(spare.results, sizeof(ikb_result))) {
        return BROKEN(self, "it writes past the end of the batch");
    }
    for (size_t value = 0; value < count * scenario_pose_size(&self->on->posed); value++) {
        if (is_unwritten(&self->first.answers[value], sizeof(double))) {
            return BROKEN(self, "problem %zu: value %zu of the answer is never written",
                          value / scenario_pose_size(&self->on->posed),
                          value % scenario_pose_size(&self->on->posed));
        }
    }
    for (size_t row = 0; row < count; row++) {
        ikb_result result = self->first.results[row];
        if (result.iterations < 0 || result.searches < 0 || (unsigned)result.solved > 1) {
            return BROKEN(
                self, "problem %zu: the result needs iterations, searches, and a solved of 0 or 1",
                row);
        }
    }
    return GRADE_PASSED;
}

static measurement measure_row(examination *self, size_t row) {
    problem_view problem = problem_at(&self->on->set, &self->on->posed, row);
    return judge_measure_problem(self->judge, &problem, row_of(self, &self->first, row).answers);
}

static grade answers_are_valid(examination *self) {
    const ikb_rig *rig = ikb_task_rig(self->on->posed.task);
    for (size_t row = 0; row < self->on->set.count; row++) {
        measurement measured = measure_row(self, row);
        if (isnan(measured.position_error)) {
            return BROKEN(self, "problem %zu: the answer is not finite", row);
        }
        for (int joint = 0; !measured.valid && joint < ikb_rig_joint_count(rig); joint++) {
            joint_standing standing = judge_joint_standing(self->judge, joint);
            if (standing == JOINT_OUTSIDE || standing == JOINT_MOVED) {
                return BROKEN(
                    self, "problem %zu: joint '%s' %s", row, ikb_rig_joint(rig, joint)->name,
                    standing == JOINT_OUTSIDE ? "is outside its limits; see ikb_pose_clamp"
                                              : "has moved; see ikb_task_joint_moves");
            }
        }
    }
    return GRADE_PASSED;
}

static grade claims_are_true(examination *self) {
    for (size_t row = 0; row < self->on->set.count; row++) {
        measurement measured = measure_row(self, row);
        if (self->first.results[row].solved && measured.colliding) {
            return BROKEN(self, "problem %zu is claimed solved, but collides by %.3g", row,
                          -measured.clearance);
        }
        if (self->first.results[row].solved && !measured.solved) {
            return BROKEN(
                self, "problem %zu is claimed solved, but is %s, with errors of %.3g and %.3g rad",
                row, measured.valid ? "out of tolerance" : "invalid", measured.position_error,
                measured.rotation_error);
        }
    }
    return GRADE_PASSED;
}

static grade repeats_itself(examination *self) {
    pool_solve(self->solver, &self->again);
    return compare(self, SIZE_MAX,
                   "the second time; take random numbers from the seed and id alone");
}

static grade ignores_batching(examination *self) {
    size_t end = self->on->set.count;
    for (size_t size = 0; end > 0; size = 2 * size + 1) {
        size_t count = size < end ? size : end;
        end -= count;
        uint64_t ids[TRIAL_PROBLEMS];
        for (size_t i = 0; i < count; i++) {
            ids[i] = end + i;
        }
        ikb_batch part = ikb_default_batch();
        ikb_batch_slice(&part, &self->again, self->on->posed.task, end, count);
        part.first_id = 0;
        part.ids = ids;
        pool_solve(self->solver, &part);
    }
    return compare(self, SIZE_MAX,
                   "in another batch; keep nothing between problems, and read ikb_batch.ids");
}

static grade solves_in_place(examination *self) {
    memcpy(self->again.answers, self->again.starts, self->on->set.count * pose_bytes(self));
    self->again.starts = self->again.answers;
    pool_solve(self->solver, &self->again);
    return compare(self, SIZE_MAX, "when the answers overwrite the starts");
}

static grade shares_nothing(examination *self) {
    variant threaded = *self->variant;
    threaded.threads = THREADS;
    pool *threads;
    if (pool_create(&threads, self->on->posed.task, &threaded, self->reason) != IKB_OK) {
        return GRADE_FAILED;
    }
    pool_solve(threads, &self->again);
    pool_destroy(threads);
    return compare(self, SIZE_MAX,
                   "on several threads; keep all that changes in the solver's state");
}

static grade contains_nan(examination *self) {
    size_t spoilt = self->on->set.count / 2;
    ikb_batch row = row_of(self, &self->again, spoilt);
    ikb_target *target = (ikb_target *)row.targets;
    target->position[0] = target->rotation[0] = NAN;
    pool_solve(self->solver, &self->again);
    if (row.results->solved) {
        return BROKEN(self, "a target with NaN is claimed solved");
    }
    return compare(self, spoilt, "beside a problem with NaN");
}

static grade keeps_to_budgets(examination *self) {
    if (!(pool_method(self->solver)->flags & IKB_METHOD_ITERATIVE)) {
        return FAIL(self->reason, GRADE_SKIPPED, "it is not iterative");
    }
    for (self->again.budget = 0; self->again.budget <= 3; self->again.budget += 3) {
        pool_solve(self->solver, &self->again);
        for (size_t row = 0; row < self->on->set.count; row++) {
            if (self->again.results[row].iterations > self->again.budget) {
                return BROKEN(self, "problem %zu takes %d iterations on a budget of %d", row,
                              self->again.results[row].iterations, self->again.budget);
            }
        }
    }
    return GRADE_PASSED;
}

static size_t heap_in_use(bool is_python) {
    if (is_python) {
        return python_heap_bytes();
    }
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

static grade keeps_no_memory(examination *self) {
    bool is_python = python_is_plugin(self->variant->plugin);
    size_t slack = is_python ? INTERPRETER_SLACK : 0;
    size_t before = heap_in_use(is_python);
    if (before == 0) {
        return FAIL(self->reason, GRADE_SKIPPED, "this build cannot see the heap");
    }
    /* The allocator's caches count as in use, and may still be filling at the first repeat. */
    pool_solve(self->solver, &self->again);
    size_t middle = heap_in_use(is_python);
    pool_solve(self->solver, &self->again);
    size_t after = heap_in_use(is_python);
    return before + slack < middle && middle + slack < after
               ? BROKEN(self, "the heap grows by %zu bytes with each batch", after - middle)
               : GRADE_PASSED;
}

static ikb_status time_pass(double *ns, void *context, const problem_set *set, ikb_error *error) {
    (void)error;
    examination *self = context;
    ikb_batch batch = self->again;
    batch.targets = set->targets;
    double began = clock_cpu_ns() + python_tally_now().cpu_ns;
    pool_solve(self->solver, &batch);
    *ns = clock_cpu_ns() + python_tally_now().cpu_ns - began;
    return IKB_OK;
}

static grade forgets_its_answers(examination *self) {
    ikb_error why;
    if (find_remembered_answers(&why, &self->on->posed, &self->on->set, time_pass, self,
                                self->reason) != IKB_OK) {
        return GRADE_FAILED;
    }
    return why.message[0] ? BROKEN(self, "it %s, so a run does not count its time", why.message)
                          : GRADE_PASSED;
}

static grade survives(examination *self) {
    if (answers_are_valid(self) == GRADE_FAILED || claims_are_true(self) == GRADE_FAILED) {
        return GRADE_FAILED;
    }
    problem_view problem = problem_at(&self->on->set, &self->on->posed, 0);
    verdict judged = judge_problem(self->judge, &problem, self->first.answers);
    return self->on->reachable && judged.outcome != OUTCOME_SOLVED
               ? FAIL(self->reason, GRADE_NOTED, "valid but not solved (%s)",
                      outcome_name(judged.outcome))
               : GRADE_PASSED;
}

const rule contract_rules[] = {{"writes its outputs, and nothing else", fills_its_outputs},
                               {"answers are finite and within limits", answers_are_valid},
                               {"claims are true", claims_are_true},
                               {"repeats itself exactly", repeats_itself},
                               {"order and batch size do not matter", ignores_batching},
                               {"solves in place", solves_in_place},
                               {"threads do not matter", shares_nothing},
                               {"a NaN harms no other problem", contains_nan},
                               {"keeps to a budget", keeps_to_budgets},
                               {"solving keeps no memory", keeps_no_memory},
                               {"as fast on problems that it has not seen", forgets_its_answers},
                               {0}};

const rule degenerate_rule = {"degenerate cases", survives};

static grade examine(examination *self, const rule *by) {
    ikb_status status =
        pool_create(&self->solver, self->on->posed.task, self->variant, self->reason);
    if (status != IKB_OK && !self->reason->message[0]) {
        return BROKEN(self, "create refuses the task without a message");
    }
    if (status != IKB_OK) {
        return status == IKB_UNSUPPORTED ? GRADE_SKIPPED : GRADE_FAILED;
    }
    if (copy_problems(&self->first, self) != IKB_OK ||
        copy_problems(&self->again, self) != IKB_OK ||
        judge_create(&self->judge, self->on->posed.task, NULL) != IKB_OK) {
        return BROKEN(self, "out of memory");
    }
    pool_solve(self->solver, &self->first);
    return by->test(self);
}

grade rule_apply(const rule *self, const trial *on, const variant *solver, ikb_error *reason) {
    examination taken = {.on = on, .variant = solver, .reason = reason};
    grade given = examine(&taken, self);
    judge_destroy(taken.judge);
    pool_destroy(taken.solver);
    arena_free(taken.memory);
    return given;
}
