#include "bench/run/serve.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "base/warnings.h"
#include "bench/execute/pool.h"
#include "bench/run/caches.h"
#include "bench/run/core_speed_probe.h"
#include "bench/run/protocol.h"
#include "bench/run/shared_batch.h"
#include "solvers/core/error.h"

enum { KEPT_BYTES = 192 << 20 }; /* of solvers, between the rounds that time them in turn */

typedef struct kept_solver {
    struct kept_solver *next;
    sent_variant sent; /* compared as bytes */
    pool *pool;
} kept_solver;

typedef struct server {
    scenario *scenario;
    clip_batch batch;
    counters counters;
    cache_sweeper sweeper;
    kept_solver *kept;
    size_t kept_bytes;
    long long suspended; /* the activity that a warm-up has interrupted */
} server;

static void drop_solver(kept_solver *kept) {
    pool_destroy(kept->pool);
    free(kept);
}

static void drop_solvers(server *self) {
    while (self->kept) {
        kept_solver *next = self->kept->next;
        drop_solver(self->kept);
        self->kept = next;
    }
    self->kept_bytes = 0;
}

static ikb_status create_solver(kept_solver *kept, const scenario *of, ikb_error *error) {
    const sent_variant *sent = &kept->sent;
    variant solver = {sent->solver,  sent->plugin[0] ? sent->plugin : NULL,
                      sent->isa,     sent->precision,
                      sent->threads, sent->pinned};
    solver.lists = of->lists;
    return pool_create(&kept->pool, of->task, &solver, error);
}

static ikb_status find_solver(pool **found, server *self, const sent_variant *sent,
                              ikb_error *error) {
    for (const kept_solver *kept = self->kept; kept; kept = kept->next) {
        if (memcmp((const char *)&kept->sent, (const char *)sent, sizeof *sent) == 0) {
            *found = kept->pool;
            return IKB_OK;
        }
    }
    if (self->kept_bytes > KEPT_BYTES) {
        drop_solvers(self);
    }
    kept_solver *kept = malloc(sizeof *kept);
    if (!kept) {
        return FAIL_MEMORY(error);
    }
    *kept = (kept_solver){.next = self->kept};
    memcpy(&kept->sent, sent, sizeof *sent);
    *self->batch.activity = ACTIVITY_CREATING;
    ikb_status status = create_solver(kept, self->scenario, error);
    if (status != IKB_OK) {
        drop_solver(kept);
        return status;
    }
    ikb_usage usage = pool_usage(kept->pool);
    self->kept_bytes += (usage.workspace_bytes + usage.table_bytes) * (size_t)sent->threads;
    self->kept = kept;
    *found = kept->pool;
    return IKB_OK;
}

typedef struct batches {
    clip_batch *batch;
    pool *pool;
    clip_span span;
    int64_t repeats;
    /* Short repeats share a lap, so that reading the clock does not show in their time. */
    int64_t lap_repeats, repeats_done;
    double lap_began_ns, fastest_lap_ns;
} batches;

static void solve_batches(void *context) {
    const batches *work = context;
    clip_batch_solve(work->batch, work->pool, work->span);
}

static void solve_in_laps(void *context) {
    batches *work = context;
    if (work->repeats_done == 0) {
        work->lap_began_ns = clock_now_ns();
    }
    solve_batches(work);
    if (++work->repeats_done % work->lap_repeats == 0) {
        double now = clock_now_ns();
        work->fastest_lap_ns = fmin(work->fastest_lap_ns, now - work->lap_began_ns);
        work->lap_began_ns = now;
    }
}

static void time_repeats(job_reply *reply, batches *work, const counters *hardware) {
    enum { MOST_LAPS = 256 };
    work->lap_repeats = (work->repeats + MOST_LAPS - 1) / MOST_LAPS;
    work->fastest_lap_ns = INFINITY;
    counter_reading before = counters_read(hardware);
    reply->reading = stopwatch_repeat(solve_in_laps, work, work->repeats);
    reply->counts = counters_since(hardware, before);
    reply->fastest_ns = work->fastest_lap_ns / (double)work->lap_repeats;
    reply->probe_ns = core_speed_probe_ns();
}

static void serve_batches(job_reply *reply, server *self, pool *solver, const job *asked) {
    clip_span span = {asked->first, asked->count, asked->has_budget ? asked->budget : NO_BUDGET,
                      asked->call_size};
    *self->batch.activity = ACTIVITY_BATCH;
    clip_batch_erase(&self->batch, span);
    batches work = {&self->batch, solver, span, asked->repeats};
    pool_wake(solver);
    if (asked->repeats > 0) {
        time_repeats(reply, &work, &self->counters);
    } else {
        reply->reading = stopwatch_fill(solve_batches, &work, asked->fill_seconds);
    }
    clip_batch_mend(&self->batch, solver, span);
}

static double clock_cost_ns(void) {
    double least = INFINITY;
    for (int trial = 0; trial < 32; trial++) {
        double began = clock_now_ns();
        least = fmin(least, clock_now_ns() - began);
    }
    return least;
}

static void serve_singles(clip_batch *shared, pool *solver, const job *asked) {
    pool_wake(solver);
    double clock_cost = clock_cost_ns();
    for (size_t place = asked->first; place < asked->first + asked->count && !python_has_fault();
         place++) {
        double ns = clip_batch_solve_one(shared, solver, place, NO_BUDGET);
        shared->latencies[place] = (float)fmax(1, ns - clock_cost);
    }
}

static double time_call(pool *solver, const ikb_batch *batch) {
    double began = clock_now_ns();
    pool_solve(solver, batch);
    return clock_now_ns() - began;
}

static ikb_status serve_cold(job_reply *reply, server *self, pool *solver, const job *asked) {
    ikb_batch frame = clip_batch_frame(&self->batch, self->batch.frames / 2);
    clip_batch_add_lists(&frame, &self->batch, solver);
    ikb_batch batch = ikb_default_batch();
    ikb_batch_slice(&batch, &frame, self->scenario->task, asked->first, asked->count);
    double cold = INFINITY;
    double warm = INFINITY;
    for (int64_t repeat = 0; repeat < asked->repeats; repeat++) {
        TRY(caches_empty(&self->sweeper, &reply->error));
        *self->batch.activity = ACTIVITY_BATCH;
        clock_now_ns(); /* the clock's own code is not the solver's to fetch */
        cold = fmin(cold, time_call(solver, &batch));
        warm = fmin(warm, time_call(solver, &batch));
    }
    reply->cold_extra_ns = fmax(0, cold - warm);
    return IKB_OK;
}

static ikb_status serve_job(job_reply *reply, server *self, const sent_variant *sent,
                            const job *asked) {
    pool *solver;
    TRY(find_solver(&solver, self, sent, &reply->error));
    ikb_usage before = pool_usage(solver);
    if (asked->kind == JOB_BATCHES) {
        serve_batches(reply, self, solver, asked);
    } else if (asked->kind == JOB_SINGLES) {
        serve_singles(&self->batch, solver, asked);
    } else if (asked->kind == JOB_COLD) {
        TRY(serve_cold(reply, self, solver, asked));
    }
    pool_rest(solver);
    reply->method_flags = pool_method(solver)->flags;
    reply->setup_ns = pool_setup_ns(solver);
    reply->usage = pool_usage(solver);
    reply->usage.lane_slots -= before.lane_slots;
    reply->usage.busy_lane_slots -= before.busy_lane_slots;
    return IKB_OK;
}

static void note_warm_up(void *context, bool begins) {
    server *self = context;
    self->suspended =
        atomic_exchange(self->batch.activity, begins ? ACTIVITY_WARMING : self->suspended);
}

/* Does the job again for as long as it holds a first call, so that no time counts a warm-up. */
static ikb_status serve_python_job(job_reply *reply, python_reply *more, server *self,
                                   const sent_variant *sent, const job *asked) {
    python_tally at_first = python_tally_now();
    pool *solver;
    TRY(find_solver(&solver, self, sent, &reply->error));
    more->takes_batches = pool_method(solver)->solve_batch != NULL;
    if (asked->kind == JOB_BATCHES && asked->has_budget && !more->takes_batches) {
        *self->batch.activity = ACTIVITY_BATCH; /* one clip is enough to meet a new budget */
        clip_batch_solve(&self->batch, solver, (clip_span){asked->first, 1, asked->budget});
    }
    python_tally now = python_tally_now();
    do {
        python_tally before = now;
        TRY(serve_job(reply, self, sent, asked));
        now = python_tally_now();
        more->spent = python_tally_add(now, -1, before);
    } while (more->spent.first_calls > 0 && !python_has_fault());
    more->spent.warm_up_ns = now.warm_up_ns - at_first.warm_up_ns;
    reply->reading.cpu_ns += asked->repeats > 0 ? more->spent.cpu_ns / (double)asked->repeats : NAN;
    reply->counts = (counter_reading){NAN, NAN}; /* those of this process alone would mislead */
    if (python_take_fault(&reply->error)) {
        const char *account = reply->error.message;
        snprintf(reply->fault, sizeof reply->fault, "%.*s", (int)strcspn(account, "\n"), account);
    }
    const python_plugin *plugin;
    TRY(python_load(&plugin, sent->plugin, &reply->error));
    snprintf(more->runtime, sizeof more->runtime, "%s", plugin->runtime);
    return IKB_OK;
}

static void answer(job_reply reply, server *self, const sent_variant *sent, const job *asked) {
    bool is_python = python_is_plugin(sent->plugin);
    python_reply more = {0};
    if (reply.status == IKB_OK) {
        reply.status = is_python ? serve_python_job(&reply, &more, self, sent, asked)
                                 : serve_job(&reply, self, sent, asked);
    }
    socket_send(PROCESS_CHANNEL, &reply, sizeof reply);
    if (is_python && reply.status == IKB_OK) {
        socket_send(PROCESS_CHANNEL, &more, sizeof more);
    }
}

static ikb_status set_up(server *self, const greeting *hello, ikb_error *error) {
    char *text = calloc(hello->text_length + 1, 1);
    ikb_status status = text && socket_receive(PROCESS_CHANNEL, text, hello->text_length)
                            ? scenario_parse(&self->scenario, text, error)
                            : FAIL(error, IKB_FAILED, "the worker was sent no scenario");
    free(text);
    TRY(status);
    return shared_batch_attach(&self->batch, hello->batch_id, self->scenario, error);
}

/* The parent alone decides when to stop. A solver that crashes often must not dump core as often.
 */
static bool bind_to_parent(int parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "ikbench-worker");
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fcntl(PROCESS_CHANNEL, F_SETFD, FD_CLOEXEC);
    return getppid() == parent;
}

ikb_status worker_serve(ikb_error *error) {
    greeting hello;
    if (!socket_receive(PROCESS_CHANNEL, &hello, sizeof hello) || !bind_to_parent(hello.parent)) {
        return FAIL(error, IKB_BAD_INPUT, "only 'ikbench run' can start a worker");
    }
    warnings_send_to((warning_sink){0}); /* the parent has given them already */
    server self = {.counters = counters_open()};
    python_supervise(note_warm_up, &self);
    job_reply ready = {0};
    ready.status = set_up(&self, &hello, &ready.error);
    sent_variant sent;
    job asked;
    while (socket_receive(PROCESS_CHANNEL, &sent, sizeof sent) &&
           socket_receive(PROCESS_CHANNEL, &asked, sizeof asked)) {
        answer(ready, &self, &sent, &asked);
    }
    drop_solvers(&self);
    shared_batch_release(&self.batch);
    scenario_destroy(self.scenario);
    counters_close(&self.counters);
    cache_sweeper_free(&self.sweeper);
    return IKB_OK;
}
