/* Problems go to the worker in slices that grow to a fraction of a second each. When the worker
 * dies, the slice is solved again one problem at a time, which pins the fault on a problem. An
 * answer depends on its own problem alone, so the other answers are the same either way. */
#include "bench/run/fault_isolation.h"

#include <stdio.h>

#include "base/text.h"
#include "base/warnings.h"
#include "bench/execute/cores.h"
#include "bench/run/worker.h"

static const double SLICE_SECONDS = 0.25;

enum {
    SLICE_GROWTH = 16,
    /* A solver that has answered nothing is given up after 64 crashes or 8 hangs. */
    PATIENCE = 64,
    HANG_COST = 8
};

typedef struct attempt {
    worker *host;
    clip_batch *batch;
    variant together, singly;
    judged_answers *answers;
    int patience;
    double clip_seconds;           /* in the last batch; 0 before the first */
    char given_up[2 * CAUSE_SIZE]; /* why the remaining problems are not tried, or empty */
    size_t call_size;
    uint64_t lane_slots, busy_lane_slots;
} attempt;

static ikb_status record_fault(attempt *self, size_t place, const char *cause, ikb_error *error) {
    judged_answers *into = self->answers;
    clip_batch_erase_one(self->batch, place);
    fault added = {self->batch->ids[clip_batch_row(self->batch, place)],
                   text_print(&into->memory, "%s", cause)};
    return added.cause && TRY_APPEND(&into->memory, into->faults, added) ? IKB_OK
                                                                         : FAIL_MEMORY(error);
}

static const char *cause_of(const job_reply *reply) {
    return reply->error.message[0] ? reply->error.message : reply->fault;
}

static void weigh_giving_up(attempt *self, size_t place, const job_reply *reply) {
    bool answered_any = place + 1 > (size_t)self->answers->faults.count;
    int timeouts = *self->batch->activity == ACTIVITY_WARMING ? WARM_UP_TIMEOUTS : 1;
    self->patience -= reply->hung ? HANG_COST * timeouts : 1;
    if (!answered_any && self->patience <= 0) {
        snprintf(self->given_up, sizeof self->given_up,
                 "not tried: the solver answered none of the %zu problems before", place + 1);
    }
}

static ikb_status solve_singly(attempt *self, size_t first_clip, size_t clips, ikb_error *error) {
    size_t place = first_clip * self->batch->frames;
    size_t end = place + clips * self->batch->frames;
    while (place < end && !self->given_up[0]) {
        job_reply reply;
        job asked = {JOB_SINGLES, place, end - place};
        TRY(worker_ask(&reply, self->host, &self->singly, asked, error));
        long long struck = *self->batch->activity;
        if (!reply.fault[0]) {
            return IKB_OK;
        }
        if (struck == ACTIVITY_CREATING) {
            snprintf(self->given_up, sizeof self->given_up, "%s", reply.fault);
            break;
        }
        place = struck > (long long)place && struck < (long long)end ? (size_t)struck : place;
        TRY(record_fault(self, place, cause_of(&reply), error));
        weigh_giving_up(self, place++, &reply);
    }
    for (; place < end; place++) {
        TRY(record_fault(self, place, self->given_up, error));
    }
    return IKB_OK;
}

static ikb_status solve_slice(attempt *self, size_t first, size_t clips, ikb_error *error) {
    job_reply reply;
    job asked = {JOB_BATCHES,  first,
                 clips,        .call_size = self->call_size,
                 .repeats = 1, .expected_seconds = self->clip_seconds * (double)clips};
    TRY(worker_ask(&reply, self->host, &self->together, asked, error));
    if (!reply.fault[0]) {
        self->clip_seconds = reply.reading.real_ns * 1e-9 / (double)clips;
        self->lane_slots += reply.usage.lane_slots;
        self->busy_lane_slots += reply.usage.busy_lane_slots;
        return IKB_OK;
    }
    TRY(solve_singly(self, first, clips, error));
    if (self->answers->faults.count == 0 && !reply.hung) {
        warn_user(
            "%s %s in a batch, but on none of its problems alone; is it safe on %d threads?%s",
            self->together.solver, reply.fault, self->together.threads,
            strchrnul(reply.error.message, '\n'));
    }
    return IKB_OK;
}

static ikb_status solve_slices(attempt *self, ikb_error *error) {
    const variant *solver = &self->together;
    size_t total = self->batch->contents->clips;
    size_t smallest = variant_lanes(solver) * (size_t)solver->threads;
    size_t size = smallest;
    for (size_t first = 0; first < total;) {
        if (self->answers->faults.count >
            0) { /* more are likely, and a hang in a batch costs twice */
            return solve_singly(self, first, total - first, error);
        }
        size_t clips = least_of(size, total - first);
        TRY(solve_slice(self, first, clips, error));
        first += clips;
        /* Array libraries compile for each size of batch, and round differently in each. So once
         * its speed is known, such a solver gets the whole batch, as it will when it is timed. */
        if (self->host->python.takes_batches && self->answers->faults.count == 0 && clips < total &&
            (first > smallest || first == total)) {
            self->call_size = (size_t)solver->batch;
            return solve_slice(self, 0, total, error);
        }
        double fitting = self->clip_seconds > 0 ? SLICE_SECONDS / self->clip_seconds : 0;
        size = most_of(smallest, (size_t)fmin(fitting, (double)clips * SLICE_GROWTH));
    }
    return IKB_OK;
}

ikb_status solve_in_worker(judged_answers *answers, executor *of_worker, const variant *solver,
                           ikb_error *error) {
    worker *host = (worker *)of_worker;
    attempt self = {host, &of_worker->batch, *solver, *solver, answers, PATIENCE};
    self.together.pinned = self.singly.pinned = false;
    self.singly.threads = 1;
    /* A plugin may not be safe on threads, and then only its threaded timing should suffer. */
    self.together.threads = solver->plugin ? solver->threads : cores_usable();
    TRY(solve_slices(&self, error));
    answers->lane_utilisation =
        self.lane_slots > 0 ? (double)self.busy_lane_slots / (double)self.lane_slots : NAN;
    return IKB_OK;
}
