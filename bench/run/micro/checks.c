#include "bench/run/micro/checks.h"

#include "bench/run/stopwatch.h"
#include "scenarios/loader/problems.h"
#include "solvers/core/checker.h"
#include "solvers/core/error.h"

enum { MOST_POSES = 4096 };

typedef struct check_run {
    ikb_checker *checker;
    pose_rows rows;
    bool collides[MOST_POSES];
} check_run;

static void check_all(void *context) {
    check_run *run = context;
    checker_revoke_claims(run->checker, run->rows, NULL, run->collides);
}

static ikb_status time_variant(check_timing *row, check_run *run, const ikb_task *task,
                               ikb_error *error) {
    TRY(ikb_checker_create(&run->checker, task, row->isa, row->precision, error));
    check_all(run);
    row->poses = row->free = run->rows.count;
    for (size_t i = 0; i < row->poses; i++) {
        row->free -= run->collides[i];
    }
    row->ns = fmin(row->ns, stopwatch_repeat(check_all, run, 1).real_ns / (double)row->poses);
    ikb_checker_destroy(run->checker);
    return IKB_OK;
}

ikb_status checks_measure(check_timings *out, const scenario *from, int rounds, ikb_error *error) {
    *out = (check_timings){0};
    if (!ikb_task_settings(from->task)->collisions) {
        return FAIL(error, IKB_BAD_INPUT,
                    "this task has no collisions to check; leave it out to time the kernels");
    }
    for (ikb_isa isa = IKB_ISA_SCALAR; isa < IKB_ISA_PORTABLE; isa++) {
        if (ikb_isa_available(isa)) {
            out->rows[out->count++] = (check_timing){isa, IKB_F32, HUGE_VAL};
            out->rows[out->count++] = (check_timing){isa, IKB_F64, HUGE_VAL};
        }
    }
    size_t frames = (size_t)from->frames;
    size_t count = from->count < MOST_POSES ? (size_t)from->count : MOST_POSES;
    problem_set set = {0};
    ikb_status status =
        problems_generate(&set, from, 0, (count + frames - 1) / frames * frames, error);
    check_run run = {
        .rows = {set.true_poses ? set.true_poses : set.starts, set.obstacles, NULL, count}};
    for (int turn = 0; status == IKB_OK && turn < rounds * out->count; turn++) {
        status = time_variant(&out->rows[turn % out->count], &run, from->task, error);
    }
    problem_set_free(&set);
    return status;
}
