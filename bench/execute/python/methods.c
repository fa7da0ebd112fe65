#include "bench/execute/python/methods.h"

#include <ikbench/collisions.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "bench/execute/python/host.h"

static struct {
    bool is_on;
    void (*on_warm_up)(void *context, bool begins);
    void *context;
    int warming; /* threads in a first call */
    atomic_bool has_fault;
    ikb_error fault;
} supervision;

void python_supervise(void (*on_warm_up)(void *context, bool begins), void *context) {
    supervision.is_on = true;
    supervision.on_warm_up = on_warm_up;
    supervision.context = context;
}

bool python_is_supervised(void) {
    return supervision.is_on;
}

bool python_has_fault(void) {
    return supervision.has_fault;
}

bool python_take_fault(ikb_error *fault) {
    bool has_one = atomic_exchange(&supervision.has_fault, false);
    if (has_one) {
        *fault = supervision.fault;
    }
    return has_one;
}

static void count_warming(bool begins) {
#pragma omp critical(python_warming)
    {
        supervision.warming += begins ? 1 : -1;
        if (supervision.on_warm_up && supervision.warming == (begins ? 1 : 0)) {
            supervision.on_warm_up(supervision.context, begins);
        }
    }
}

/* What a compiler may specialise on, and the first call that had it. */
typedef struct call_shape {
    uint64_t kind, count;
    int64_t limit;
    uint64_t first_id;
    double inside_ns; /* 0 once that call has been repeated */
} call_shape;

typedef struct python_solver {
    host *host;
    const char *name;
    size_t pose_bytes, target_bytes, obstacles; /* of a problem */
    uint64_t workspace_bytes, table_bytes;
    LIST(call_shape) shapes;
} python_solver;

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    const python_method *data = method->data;
    const ikb_task_config *settings = ikb_task_settings(task);
    host *in;
    TRY(host_find(&in, data->of->path, error));
    python_solver *self = NEW(NULL, python_solver, 1);
    *self = (python_solver){in, method->name,
                            (size_t)ikb_rig_pose_size(ikb_task_rig(task)) * sizeof(double),
                            (size_t)settings->goal_count * sizeof(ikb_target),
                            settings->collisions ? settings->collisions->problem_obstacles : 0};
    host_begin(in);
    for (const ikb_option *option = method->options; option->name; option++) {
        const double chosen[] = {ikb_option_value(options, option->name),
                                 ikb_option_given(options, option->name)};
        host_add(in, chosen, sizeof chosen);
    }
    host_add_task(in, task);
    ikb_status status =
        host_call(in, (request){REQUEST_CREATE, (uintptr_t)self, data->index}, NULL, error);
    if (status == IKB_OK) {
        const uint64_t *sizes = (const uint64_t *)in->message.items;
        self->workspace_bytes = sizes[0];
        self->table_bytes = sizes[1];
        *state = self;
    } else {
        free(self);
    }
    host_end(in);
    return status;
}

static void report_usage(const void *state, ikb_usage *usage) {
    const python_solver *self = state;
    usage->workspace_bytes = self->workspace_bytes;
    usage->table_bytes = self->table_bytes;
}

static void destroy(void *state) {
    python_solver *self = state;
    host_begin(self->host);
    host_call(self->host, (request){REQUEST_DESTROY, (uintptr_t)self}, NULL, NULL);
    host_end(self->host);
    free(self->shapes.items);
    free(self);
}

/* The rows of a call are given as a clip's are. */
static ikb_clip all_rows(const ikb_batch *batch) {
    return (ikb_clip){sizeof(ikb_clip), batch, 0, 1, batch->count};
}

static uint64_t id_of(const ikb_clip *rows, size_t index) {
    size_t row = rows->first + index * rows->stride;
    return rows->batch->ids ? rows->batch->ids[row] : rows->batch->first_id + row;
}

static void keep_fault(const python_solver *self, const ikb_clip *rows, const ikb_error *fault) {
    if (!supervision.is_on) {
        fprintf(stderr, "ikbench: %s, on %s %" PRIu64 ", %s\n", self->name,
                rows->frames > 1 ? "the batch from problem" : "problem", id_of(rows, 0),
                fault->message);
        _exit(EXIT_FAILURE); /* other threads may still be calling */
    }
    if (!atomic_exchange(&supervision.has_fault, true)) {
        supervision.fault = *fault;
    }
}

static call_shape *find_shape(const python_solver *self, request asked) {
    for (int i = 0; i < self->shapes.count; i++) {
        call_shape *each = &self->shapes.items[i];
        if (each->kind == asked.kind && each->count == asked.count && each->limit == asked.limit) {
            return each;
        }
    }
    return NULL;
}

static void add_column(host *to, ikb_clip rows, const void *column, size_t row_bytes) {
    for (size_t i = 0; column && i < rows.frames; i++) {
        host_add(to, (const char *)column + (rows.first + i * rows.stride) * row_bytes, row_bytes);
    }
}

static void add_problems(const python_solver *self, request_kind kind, const ikb_clip *rows) {
    const ikb_batch *batch = rows->batch;
    for (size_t i = 0; i < rows->frames; i++) {
        host_add(self->host, &(uint64_t){id_of(rows, i)}, sizeof(uint64_t));
    }
    ikb_clip starts = *rows;
    starts.stride = kind == REQUEST_CLIP ? 0 : rows->stride;
    add_column(self->host, starts, batch->starts, self->pose_bytes);
    add_column(self->host, *rows, batch->targets, self->target_bytes);
    add_column(self->host, *rows, batch->obstacles, self->obstacles * sizeof(ikb_shape));
    add_column(self->host, *rows, batch->durations, sizeof(double));
}

/* `known` is NULL for a first call. */
static void count_call(python_solver *self, call_shape *known, call_shape made, double ns) {
    python_tally *tally = &self->host->tally;
    if (!known) {
        APPEND(NULL, self->shapes, made);
        tally->first_calls++;
        tally->warm_up_ns += made.inside_ns;
        return;
    }
    if (known->first_id == made.first_id) {
        tally->warm_up_ns -= fmin(known->inside_ns, made.inside_ns);
        known->inside_ns = 0;
    }
    tally->calls++;
    tally->call_ns += ns;
    tally->overhead_ns += ns - made.inside_ns;
}

/* Between host_begin() and host_end(). False after a fault. */
static bool pass_on(python_solver *self, request_kind kind, const ikb_clip *rows, int64_t limit) {
    if (supervision.has_fault) {
        return false;
    }
    double began = clock_now_ns();
    request asked = {.kind = kind,
                     .solver = (uintptr_t)self,
                     .count = rows->frames,
                     .seed = rows->batch->seed,
                     .limit = limit,
                     .obstacles = rows->batch->obstacles ? self->obstacles : 0};
    add_problems(self, kind, rows);
    call_shape made = {kind, rows->frames, limit, id_of(rows, 0)};
    call_shape *known = find_shape(self, asked);
    if (!known) {
        count_warming(true);
    }
    ikb_error fault;
    ikb_status status = host_call(self->host, asked, &made.inside_ns, &fault);
    if (!known) {
        count_warming(false);
    }
    if (status == IKB_OK) {
        count_call(self, known, made, clock_now_ns() - began);
    } else {
        keep_fault(self, rows, &fault);
    }
    return status == IKB_OK;
}

/* After a fault every answer is its start, and whoever takes the fault discards it. */
static void solve_rows(python_solver *self, request_kind kind, const ikb_clip *rows) {
    const ikb_batch *batch = rows->batch;
    size_t pose_size = self->pose_bytes / sizeof(double);
    host_begin(self->host);
    bool answered = pass_on(self, kind, rows, batch->budget);
    const double *answers = (const double *)self->host->message.items;
    for (size_t i = 0, row = rows->first; i < rows->frames; i++, row += rows->stride) {
        const double *start =
            batch->starts + (kind == REQUEST_CLIP ? rows->first : row) * pose_size;
        memmove(batch->answers + row * pose_size, answered ? answers + i * pose_size : start,
                self->pose_bytes);
        batch->results[row] = answered
                                  ? ((const ikb_result *)(answers + rows->frames * pose_size))[i]
                                  : (ikb_result){0};
    }
    host_end(self->host);
}

static void solve_batch(void *state, const ikb_batch *batch) {
    ikb_clip rows = all_rows(batch);
    solve_rows(state, REQUEST_SOLVE, &rows);
}

static void solve_clip(void *state, const ikb_clip *clip) {
    solve_rows(state, REQUEST_CLIP, clip);
}

static ikb_batch batch_of(const ikb_problem *problem) {
    ikb_batch one = ikb_default_batch();
    one.count = 1;
    one.starts = problem->start;
    one.targets = problem->targets;
    one.seed = problem->seed;
    one.first_id = problem->id;
    one.budget = problem->iterations;
    one.obstacles = problem->obstacles;
    return one;
}

static void solve_one(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    ikb_batch one = batch_of(problem);
    one.answers = answer;
    one.results = result;
    solve_batch(state, &one);
}

static int solve_all(void *state, const ikb_problem *problem, double *answers, int capacity) {
    python_solver *self = state;
    ikb_batch one = batch_of(problem);
    ikb_clip rows = all_rows(&one);
    host_begin(self->host);
    size_t bytes = pass_on(self, REQUEST_LIST, &rows, capacity) ? self->host->message.count : 0;
    memcpy(answers, self->host->message.items, bytes);
    host_end(self->host);
    return (int)(bytes / self->pose_bytes);
}

void python_connect(ikb_method *method, const python_method *data) {
    method->data = data;
    method->create = create;
    method->destroy = destroy;
    method->usage = report_usage;
    method->solve_batch = data->takes_batches ? solve_batch : NULL;
    method->solve_one = data->takes_batches ? NULL : solve_one;
    method->solve_all = data->lists ? solve_all : NULL;
    method->solve_clip = data->takes_clips ? solve_clip : NULL;
}
