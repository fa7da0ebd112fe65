/* ikbench solve: one solver's answers to a task's problems, each with its verdict. */
#include <omp.h>
#include <stdlib.h>

#include "bench/cli/command.h"
#include "bench/execute/pool.h"
#include "bench/execute/walk.h"
#include "scenarios/formats/tables.h"
#include "solvers/core/arena.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

enum { SOLUTION_LIMIT = 256 };

typedef struct solving {
    scenario *from;
    plugin_set plugins;
    int threads;
    pool *pool;
    judge *judges[THREAD_LIMIT];
    ikb_solver *lister; /* for --all, */
    double *solutions;  /* with room for its answers */
    size_t pose_size;
} solving;

static void print_row(const solving *self, uint64_t problem, const verdict *judged,
                      int32_t iterations, const double *answer) {
    verdict_write(stdout, problem, judged);
    printf(",%d", iterations);
    poses_write_row(stdout, ikb_task_rig(self->from->task), answer);
    putchar('\n');
}

/* For --all. Negative if the solver cannot list solutions on this rig. */
static int list_solutions(solving *self, const problem_view *problem) {
    ikb_problem asked = {sizeof asked, problem->start, problem->targets, self->from->seed,
                         problem->id};
    return solver_solve_all(self->lister, &asked, self->solutions, SOLUTION_LIMIT);
}

/* False if the solver finds no exact solution. */
static bool print_solutions(solving *self, const problem_view *problem) {
    int count = list_solutions(self, problem);
    for (int i = 0; i < count; i++) {
        const double *answer = self->solutions + (size_t)i * self->pose_size;
        verdict judged = judge_problem(self->judges[0], problem, answer);
        print_row(self, problem->id, &judged, 0, answer);
    }
    return count > 0;
}

static ikb_status begin_table(solving *self, const problem_set *set, ikb_error *error) {
    problem_view first = problem_at(set, self->from, 0);
    if (self->lister && list_solutions(self, &first) < 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--all needs a closed form that lists every solution, such as analytic-6r; %s "
                    "has none for this rig",
                    solver_method(self->lister)->name);
    }
    fputs(VERDICT_COLUMNS ",iterations", stdout);
    poses_write_header(stdout, ikb_task_rig(self->from->task));
    putchar('\n');
    return IKB_OK;
}

static void solve_and_judge(solving *self, problem_set *set, const ikb_batch *batch,
                            verdict *verdicts) {
    if (self->from->frames == 1) {
        pool_solve(self->pool, batch);
    }
    for (size_t row = 0; self->from->frames > 1 && row < set->count; row++) {
        ikb_batch frame = batch_rows(batch, self->from->task, row, 1);
        pool_solve(self->pool, &frame);
        problems_track(set, self->from, row, frame.answers);
    }
#pragma omp parallel for num_threads(self->threads) schedule(dynamic, 16)
    for (size_t row = 0; row < set->count; row++) {
        problem_view problem = problem_at(set, self->from, row);
        verdicts[row] = judge_problem(self->judges[omp_get_thread_num()], &problem,
                                      batch->answers + row * self->pose_size);
    }
}

static ikb_status solve_chunk(void *context, problem_set *set, ikb_error *error) {
    solving *self = context;
    if (set->first == 0) {
        TRY(begin_table(self, set, error));
    }
    arena memory = {0};
    ikb_batch batch = problems_batch(set, self->from, 0, set->count);
    batch.answers = ARENA_NEW(&memory, double, set->count * self->pose_size);
    batch.results = ARENA_NEW(&memory, ikb_result, set->count);
    verdict *verdicts = ARENA_NEW(&memory, verdict, set->count);
    if (memory.failed) {
        arena_free(memory);
        return FAIL_MEMORY(error);
    }
    solve_and_judge(self, set, &batch, verdicts);
    for (size_t row = 0; row < set->count; row++) {
        problem_view problem = problem_at(set, self->from, row);
        if (!self->lister || !print_solutions(self, &problem)) {
            print_row(self, problem.id, &verdicts[row], batch.results[row].iterations,
                      batch.answers + row * self->pose_size);
        }
    }
    arena_free(memory);
    return IKB_OK;
}

/* The table has no column to tell variants apart, so each flag takes one value here. */
static ikb_status choose_variant(ikb_solver_config *config, const arguments *given,
                                 ikb_error *error) {
    const char *isa = flag_text(given, "isa");
    const char *precision = flag_text(given, "precision");
    if (flag_values(given, "solver").count > 1 || (isa && strchr(isa, ',')) ||
        (precision && strchr(precision, ','))) {
        return FAIL(error, IKB_BAD_INPUT,
                    "solve takes one solver, instruction set and precision; "
                    "'ikbench run' compares several");
    }
    config->spec = flag_given(given, "solver") ? flag_text(given, "solver") : config->spec;
    while (isa && strcmp(isa, ikb_isa_name(config->isa)) != 0) {
        if (!ikb_isa_name(++config->isa)) {
            return FAIL(error, IKB_BAD_INPUT,
                        "no instruction set is named '%s'; see 'ikbench list isas'", isa);
        }
    }
    config->precision = precision && strcmp(precision, "f32") == 0 ? IKB_F32 : IKB_F64;
    if (precision && strcmp(precision, precision_name(config->precision)) != 0) {
        return FAIL(error, IKB_BAD_INPUT, "--precision is f32 or f64, not '%s'", precision);
    }
    return IKB_OK;
}

static ikb_status prepare(solving *self, const arguments *given, ikb_error *error) {
    long long threads = 1;
    TRY(flag_integer(&threads, given, "threads", 1, THREAD_LIMIT, error));
    TRY(plugins_from_flags(&self->plugins, given, error));
    ikb_solver_config config = plugins_config(&self->plugins);
    TRY(choose_variant(&config, given, error));
    scenario_overrides overrides = overrides_from_flags(given);
    TRY(scenario_load_one(&self->from, arguments_operands(given), &overrides, error));
    const ikb_task *task = self->from->task;
    self->pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    TRY(pool_create(&self->pool, task, &config, (int)threads, false, error));
    while (self->threads < threads) {
        TRY(judge_create(&self->judges[self->threads++], task, error));
    }
    if (!flag_given(given, "all")) {
        return IKB_OK;
    }
    self->solutions = calloc(SOLUTION_LIMIT * self->pose_size, sizeof *self->solutions);
    return self->solutions ? ikb_solver_create(&self->lister, task, &config, error)
                           : FAIL_MEMORY(error);
}

static ikb_status run(const arguments *given, ikb_error *error) {
    solving self = {0};
    ikb_status status = prepare(&self, given, error);
    status = status == IKB_OK ? scenario_walk(self.from, solve_chunk, &self, error) : status;
    for (int i = 0; i < self.threads; i++) {
        judge_destroy(self.judges[i]);
    }
    free(self.solutions);
    ikb_solver_destroy(self.lister);
    pool_destroy(self.pool);
    scenario_destroy(self.from);
    plugins_free(&self.plugins);
    return status;
}

static const flag own_flags[] = {
    {"all", NULL, "a row for every solution within limits, nearest to the start first"}, {0}};

const command solve_command = {
    .name = "solve",
    .usage = "[SCENARIO] [--rig FILE --tip LINK... [--targets FILE]] [--solver NAME]",
    .summary = "Solve a task's problems, and print the joint values",
    .details =
        "Prints CSV: " VERDICT_COLUMNS ",iterations, then a column for each\n"
        "independent joint. The outcome is the judge's. The defaults are the solver auto, f64\n"
        "and one thread. Without --targets, the targets come from random poses.\n\n"
        "  ikbench solve --rig ur5.urdf --base base_link --tip tool0 --targets poses.csv\n"
        "  ikbench solve ur5 --count 3 --all",
    .flags = {task_flags, how_flags, sample_flags, own_flags},
    .most_operands = 1,
    .run = run};
