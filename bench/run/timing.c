/* In each round every variant gets a turn, so that a change in the machine's speed falls on all
 * alike. A turn is always the whole batch: iteration counts are heavy-tailed, and a part of it
 * would not stand for the rest. A fast variant repeats the batch until its slice is full, and one
 * that overruns by far sits out some rounds. */
#include "bench/run/timing.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/progress.h"
#include "bench/execute/split.h"
#include "solvers/core/error.h"

enum {
    SLOW_SLICES = 3, /* a variant whose batch takes more slices than this is slow, */
    SLOW_STRIDE = 3, /* and runs in every third round, */
    LEAST_ROUNDS = 3,
    LEAST_QUERIES = 100,
    MOST_QUERIES = 2000
};

/* How one timed_variant is timed. */
typedef struct schedule {
    size_t clips;       /* that are posted */
    double seconds;     /* the latest estimate for all of them */
    size_t query_clips; /* solved one problem at a time, over all rounds */
    int stride;
    uint64_t lane_slots, busy_lane_slots;
} schedule;

typedef struct timing_run {
    worker *host;
    const problem_set *set;
    timing_settings settings;
    bool has_posted;
    const bool *posted_without;
} timing_run;

static void post_for(timing_run *self, const timed_variant *entry) {
    if (!self->has_posted || self->posted_without != entry->left_out) {
        clip_batch_post(&self->host->executor.batch, self->set, entry->left_out);
        self->has_posted = true;
        self->posted_without = entry->left_out;
    }
}

static ikb_status ask(job_reply *reply, timing_run *self, timed_variant *entry, job asked,
                      ikb_error *error) {
    asked.call_size = (size_t)entry->variant->batch;
    TRY(worker_ask(reply, self->host, entry->variant, asked, error));
    memcpy(entry->fault, reply->fault, sizeof entry->fault);
    return IKB_OK;
}

/* Solves a growing part of the batch until its time means something. This also warms the solver. */
static ikb_status estimate(schedule *plan, timing_run *self, timed_variant *entry,
                           ikb_error *error) {
    size_t clips = variant_lanes(entry->variant) * (size_t)entry->variant->threads * 2;
    for (;; clips *= 4) {
        clips = least_of(clips, plan->clips);
        job_reply reply;
        job asked = {JOB_BATCHES, 0, clips, .repeats = 1, .expected_seconds = self->host->timeout};
        TRY(ask(&reply, self, entry, asked, error));
        double seconds = reply.reading.real_ns * 1e-9;
        plan->seconds = fmax(seconds, 1e-8) * (double)plan->clips / (double)clips;
        if (entry->fault[0] || clips == plan->clips || seconds > self->settings.slice / 4) {
            return IKB_OK;
        }
    }
}

static size_t query_clips(const schedule *plan, const timing_run *self, const variant *solver) {
    size_t frames = self->host->executor.batch.frames;
    double seconds = self->settings.slice * self->settings.rounds / 2;
    double query_seconds =
        plan->seconds / (double)(plan->clips * frames) * (double)variant_lanes(solver);
    double affordable = seconds / query_seconds;
    size_t queries = (size_t)fmax(LEAST_QUERIES, fmin(affordable, MOST_QUERIES));
    return solver->threads == 1 ? least_of((queries + frames - 1) / frames, plan->clips) : 0;
}

static ikb_status prepare(schedule *plan, timing_run *self, timed_variant *entry,
                          ikb_error *error) {
    const variant *solver = entry->variant;
    post_for(self, entry);
    plan->clips = self->host->executor.batch.contents->clips;
    if (plan->clips == 0) {
        snprintf(entry->fault, sizeof entry->fault, "failed on every problem");
        return IKB_OK;
    }
    TRY(estimate(plan, self, entry, error));
    size_t rounds = (size_t)self->settings.rounds;
    plan->query_clips = query_clips(plan, self, solver);
    variant_timing *timing = &entry->timing;
    timing->rounds = calloc(rounds, sizeof *timing->rounds);
    timing->latencies =
        calloc(plan->query_clips * self->host->executor.batch.frames + 1, sizeof(float));
    timing->answers_match = entry->has_answer_hash ? MATCH_YES : MATCH_UNKNOWN;
    return timing->rounds && timing->latencies ? IKB_OK : FAIL_MEMORY(error);
}

static int stride_for(double seconds, timing_settings settings) {
    int widest = settings.rounds / LEAST_ROUNDS;
    bool is_slow = seconds > SLOW_SLICES * settings.slice && widest > 1;
    return is_slow ? (int)least_of(SLOW_STRIDE, (size_t)widest) : 1;
}

static ikb_status time_throughput(schedule *plan, timing_run *self, timed_variant *entry, int round,
                                  ikb_error *error) {
    const clip_batch *shared = &self->host->executor.batch;
    if (round > 0 && round % plan->stride != 0) {
        return IKB_OK;
    }
    job asked = {JOB_BATCHES, 0, plan->clips};
    asked.repeats = (int64_t)fmax(1, rint(self->settings.slice / plan->seconds));
    asked.expected_seconds = plan->seconds * (double)asked.repeats + self->host->timeout;
    job_reply reply;
    TRY(ask(&reply, self, entry, asked, error));
    if (entry->fault[0]) {
        return IKB_OK;
    }
    plan->seconds = fmax(reply.reading.real_ns, 1) * 1e-9;
    plan->stride = round == 0 ? stride_for(plan->seconds, self->settings) : plan->stride;
    plan->lane_slots += reply.usage.lane_slots;
    plan->busy_lane_slots += reply.usage.busy_lane_slots;
    if (entry->has_answer_hash && clip_batch_hash(shared, plan->clips) != entry->answer_hash) {
        entry->timing.answers_match = MATCH_NO;
    }

    double problems = (double)(asked.count * shared->frames);
    double solves = problems * (double)asked.repeats;
    entry->timing.rounds[entry->timing.round_count++] =
        (timed_round){.number = round,
                      .problems = (size_t)problems,
                      .repeats = asked.repeats,
                      .ns = reply.reading.real_ns / problems,
                      .cpu_ns = reply.reading.cpu_ns / problems,
                      .fastest_ns = reply.fastest_ns / problems,
                      .probe_ns = reply.probe_ns,
                      .cycles = reply.counts.cycles / solves,
                      .instructions = reply.counts.instructions / solves};
    return IKB_OK;
}

static ikb_status time_queries(const schedule *plan, timing_run *self, timed_variant *entry,
                               int round, ikb_error *error) {
    const clip_batch *shared = &self->host->executor.batch;
    size_t rounds = (size_t)self->settings.rounds;
    size_t first = plan->query_clips * (size_t)round / rounds * shared->frames;
    size_t end = plan->query_clips * (size_t)(round + 1) / rounds * shared->frames;
    job asked = {JOB_SINGLES, first, end - first};
    if (asked.count == 0 || entry->fault[0]) {
        return IKB_OK;
    }
    job_reply reply;
    TRY(ask(&reply, self, entry, asked, error));
    memcpy(&entry->timing.latencies[asked.first], &shared->latencies[asked.first],
           asked.count * sizeof(float));
    entry->timing.latency_count += asked.count;
    return IKB_OK;
}

static ikb_status run_rounds(timed_variant *variants, schedule *plans, int count, timing_run *self,
                             ikb_error *error) {
    for (int i = 0; i < count; i++) {
        TRY(prepare(&plans[i], self, &variants[i], error));
    }
    for (int round = 0; round < self->settings.rounds; round++) {
        for (int turn = 0; turn < count; turn++) {
            int i = round % 2 ? count - 1 - turn : turn; /* so that a steady drift cancels */
            if (!variants[i].fault[0]) {
                post_for(self, &variants[i]);
                TRY(time_throughput(&plans[i], self, &variants[i], round, error));
                TRY(time_queries(&plans[i], self, &variants[i], round, error));
            }
            progress_advance(1);
        }
    }
    for (int i = 0; i < count; i++) {
        variants[i].timing.lane_utilisation =
            plans[i].lane_slots > 0 ? (double)plans[i].busy_lane_slots / (double)plans[i].lane_slots
                                    : NAN;
    }
    return IKB_OK;
}

ikb_status time_interleaved(timed_variant *variants, int count, worker *host,
                            const problem_set *set, timing_settings settings, ikb_error *error) {
    timing_run self = {host, set, settings};
    schedule *plans = calloc((size_t)count + 1, sizeof *plans);
    ikb_status status =
        plans ? run_rounds(variants, plans, count, &self, error) : FAIL_MEMORY(error);
    free(plans);
    return status;
}
