#include "bench/run/convergence.h"

#include <stdlib.h>

#include "bench/execute/split.h"
#include "solvers/core/error.h"

enum {
    SAMPLED_PROBLEMS = 256,
    /* Wide variants are timed on more problems than are sampled, to keep their lanes full. */
    TIMED_PER_LANE = 64,
    MOST_LANES = 16,
    LARGEST_BUDGET = 1 << 20
};

static const double FILL_SECONDS = 2e-4;

typedef struct tracing {
    worker *host;
    variant solver;
    const problem_set *set;
    trace *trace;
    size_t sampled_clips, timed_clips; /* that are posted */
} tracing;

static size_t clips_holding(size_t problems, const scenario *of) {
    size_t frames = (size_t)of->frames;
    return least_of((problems + frames - 1) / frames, unit_size(of) / frames);
}

static size_t timed_clips(size_t lanes, const scenario *of) {
    size_t problems = most_of(TIMED_PER_LANE, 2 * (size_t)of->frames) * lanes;
    return clips_holding(most_of(problems, SAMPLED_PROBLEMS), of);
}

size_t trace_problem_count(const scenario *of) {
    return timed_clips(MOST_LANES, of) * (size_t)of->frames;
}

/* 0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, and then doubling. */
static int32_t next_budget(int32_t budget) {
    bool is_power = (budget & (budget - 1)) == 0;
    if (budget < 4) {
        return budget + 1;
    }
    return budget >= 32 ? budget * 2 : budget + budget / (is_power ? 2 : 3);
}

/* A negative budget is no limit. */
static ikb_status solve_within(job_reply *reply, tracing *self, int32_t budget, ikb_error *error) {
    job asked = {JOB_BATCHES,
                 0,
                 self->timed_clips,
                 .has_budget = budget >= 0,
                 .budget = budget,
                 .fill_seconds = FILL_SECONDS,
                 .expected_seconds = self->host->timeout};
    return worker_ask(reply, self->host, &self->solver, asked, error);
}

static stored_sample sample_of(const brief_verdict *found, const ikb_result *result) {
    return (stored_sample){.position_error = (float)found->position_error,
                           .rotation_error = (float)found->rotation_error,
                           .iterations = result->iterations,
                           .valid = found->outcome != OUTCOME_INVALID,
                           .solved = found->outcome == OUTCOME_SOLVED,
                           .collides = found->clearance < 0};
}

static ikb_status add_step(tracing *self, int32_t budget, const job_reply *reply,
                           ikb_error *error) {
    executor *solved = &self->host->executor;
    trace *out = self->trace;
    stored_sample *samples = NEW(NULL, stored_sample, out->sample_count);
    double solves = (double)(self->timed_clips * solved->batch.frames);
    out->steps[out->step_count++] = (trace_step){budget, reply->reading.real_ns / solves, samples};
    problem_set sampled = problem_rows(self->set, solved->batch.scenario, 0, out->sample_count);
    judged_answers answers = {0};
    ikb_status status = executor_judge(&answers, solved, &sampled, JUDGE_ERRORS, error);
    for (size_t i = 0; status == IKB_OK && i < out->sample_count; i++) {
        samples[i] = sample_of(&answers.verdicts[i], &answers.results[i]);
    }
    arena_free(answers.memory);
    return status;
}

static int32_t most_iterations(const tracing *self) {
    const clip_batch *shared = &self->host->executor.batch;
    int32_t most = 0;
    for (size_t place = 0; place < self->sampled_clips * shared->frames; place++) {
        int32_t iterations = shared->results[clip_batch_row(shared, place)].iterations;
        most = iterations > most ? iterations : most;
    }
    return most;
}

/* Climbs until the budget no longer holds any sampled problem back. */
static ikb_status climb(tracing *self, ikb_error *error) {
    const clip_batch *shared = &self->host->executor.batch;
    job_reply reply;
    TRY(solve_within(&reply, self, -1, error));
    if (reply.fault[0]) {
        return IKB_OK;
    }
    if (!(reply.method_flags & IKB_METHOD_ITERATIVE)) {
        return add_step(self, 0, &reply, error);
    }
    uint64_t final_hash = clip_batch_hash(shared, self->sampled_clips);
    int32_t last =
        reply.method_flags & IKB_METHOD_BLACK_BOX ? LARGEST_BUDGET : most_iterations(self);
    for (int32_t budget = 0;; budget = next_budget(budget)) {
        budget = budget < last ? budget : last;
        TRY(solve_within(&reply, self, budget, error));
        if (reply.fault[0]) {
            trace_free(self->trace);
            return IKB_OK;
        }
        TRY(add_step(self, budget, &reply, error));
        if (budget == last || budget >= LARGEST_BUDGET ||
            clip_batch_hash(shared, self->sampled_clips) == final_hash) {
            return IKB_OK;
        }
    }
}

ikb_status trace_convergence(trace *out, worker *host, const variant *solver,
                             const problem_set *set, const bool *left_out, ikb_error *error) {
    const scenario *of = host->executor.batch.scenario;
    size_t sampled = clips_holding(SAMPLED_PROBLEMS, of);
    size_t timed = timed_clips(variant_lanes(solver), of);
    problem_set posted = problem_rows(set, of, 0, least_of(timed * of->frames, set->count));
    clip_batch_post(&host->executor.batch, &posted, left_out);

    *out = (trace){.sample_count = sampled * (size_t)of->frames};
    tracing self = {host, *solver, set, out, 0, host->executor.batch.contents->clips};
    self.solver.threads = 1;
    for (size_t clip_index = 0; clip_index < sampled; clip_index++) {
        self.sampled_clips += !(left_out && left_out[clip_index]);
    }
    return self.sampled_clips > 0 ? climb(&self, error) : IKB_OK;
}
