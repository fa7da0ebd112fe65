/* ikbench judge: verdicts on answers that were found elsewhere. */
#include <inttypes.h>

#include "bench/cli/command.h"
#include "bench/cli/verdict_table.h"
#include "bench/execute/problem_iterator.h"
#include "bench/judge/answer_table.h"
#include "bench/judge/judge.h"
#include "bench/judge/rounding.h"
#include "bench/run/external.h"
#include "solvers/core/error.h"

typedef struct judging {
    scenario *from;
    answer_table table;
    judge *judge;
    size_t next; /* of the table's answers */
} judging;

static ikb_status judge_unit(void *context, const problem_set *set, ikb_error *error) {
    (void)error;
    judging *self = context;
    const answer_table *table = &self->table;
    for (size_t row = 0; row < set->count; row++) {
        problem_view problem = problem_at(set, self->from, row);
        for (; self->next < table->count && table->problems[self->next] == problem.id;
             self->next++) {
            const double *answer = table->poses + self->next * table->pose_size;
            verdict judged = judge_problem(self->judge, &problem, answer);
            verdict_print(self->from->task, problem.id, verdict_in_brief(&judged));
            putchar('\n');
        }
    }
    return IKB_OK;
}

/* A problem's rows are its list. One that is not finite, or claims failure, is no entry. */
static ikb_status gather_lists(external_answers *out, judging *self, const char *path,
                               ikb_error *error) {
    answer_table *table = &self->table;
    size_t problems = (size_t)self->from->count;
    size_t most = (size_t)self->from->lists.most;
    size_t bytes = table->pose_size * sizeof(double);
    double *firsts = NEW(&table->memory, double, problems * table->pose_size);
    ikb_result *results = NEW(&table->memory, ikb_result, problems);
    solution_lists lists = {NEW(&table->memory, double, problems *most * table->pose_size),
                            NEW(&table->memory, int32_t, problems)};
    for (size_t i = 0; i < table->count; i++) {
        size_t problem = (size_t)table->problems[i];
        size_t count = (size_t)lists.counts[problem];
        const double *pose = table->poses + i * table->pose_size;
        if (count == 0) {
            memcpy(firsts + problem * table->pose_size, pose, bytes);
            results[problem] = (ikb_result){table->results[i].iterations, 1, -1};
        }
        if (isnan(pose[0]) || table->results[i].solved == 0) {
            continue;
        }
        if (count == most) {
            return FAIL(
                error, IKB_BAD_INPUT,
                "%s: problem %zu has more than the %zu answers that a list of '%s' may hold", path,
                problem, most, self->from->name);
        }
        memcpy(lists.poses + (problem * most + count) * table->pose_size, pose, bytes);
        lists.counts[problem]++;
    }
    out->answers = firsts;
    out->results = results;
    out->lists = lists;
    return IKB_OK;
}

static ikb_status join_run(judging *self, const arguments *given, ikb_error *error) {
    const answer_table *table = &self->table;
    bool has_lists = self->from->lists.most > 0;
    for (size_t i = 1; !has_lists && i < table->count; i++) {
        if (table->problems[i] == table->problems[i - 1]) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s: problem %" PRIu64
                        " has several answers, and a run takes one unless its scenario has 'lists'",
                        flag_text(given, "answers"), table->problems[i]);
        }
    }
    external_answers answers = {.solver = flag_text(given, "name"),
                                .answers = table->poses,
                                .results = table->results,
                                .ns_per_solve = table->ns_per_solve,
                                .command = arguments_words(given),
                                .replaces = flag_given(given, "replace")};
    TRY(has_lists ? gather_lists(&answers, self, flag_text(given, "answers"), error) : IKB_OK);
    return external_add(flag_text(given, "out"), self->from, &answers, error);
}

static ikb_status judge_all(judging *self, const arguments *given, ikb_error *error) {
    if (!flag_given(given, "answers")) {
        return FAIL(error, IKB_BAD_INPUT, "give the table of joint values with --answers FILE");
    }
    if (flag_given(given, "out") != flag_given(given, "name")) {
        return FAIL(error, IKB_BAD_INPUT, "--out DIR and --name NAME go together");
    }
    if (flag_given(given, "replace") && !flag_given(given, "out")) {
        return FAIL(error, IKB_BAD_INPUT, "--replace needs --out DIR and --name NAME");
    }
    TRY(scenario_from_flags(&self->from, given, error));
    warn_of_rounding(self->from, IKB_F64);
    TRY(answer_table_read(&self->table, flag_text(given, "answers"),
                          flag_text(given, "answer-columns"), self->from, error));
    if (flag_given(given, "out")) {
        TRY(join_run(self, given, error));
    }
    TRY(judge_create(&self->judge, self->from->task, error));
    verdict_print_header(self->from->task);
    putchar('\n');
    return problems_visit(self->from, all_problems(self->from), judge_unit, self, error);
}

static ikb_status run(const arguments *given, ikb_error *error) {
    judging self = {0};
    ikb_status status = judge_all(&self, given, error);
    judge_destroy(self.judge);
    answer_table_free(&self.table);
    scenario_destroy(self.from);
    return status;
}

static const flag own_flags[] = {
    {"answers", "FILE", "a table with a column for each joint, and a row for each problem"},
    {"answer-columns", "LIST", "the names of that table's columns, if it has no header"},
    {"out", "DIR", "also add the answers to this run, or start one, and rewrite its report"},
    {"name", "NAME", "what that report calls their solver"},
    {"replace", NULL, "drop any answers that were judged under that name before"},
    {0}};

const command judge_command = {
    .name = "judge",
    .usage = "[SCENARIO] [--rig FILE --tip LINK... --targets FILE] --answers FILE",
    .summary = "Judge answers from any solver",
    .details =
        "Prints CSV: " VERDICT_COLUMNS ". An answer with nan or an empty\n"
        "cell is invalid. The table may also have the columns problem (for rows in any order),\n"
        "iterations, claimed (0 or 1) and ns (the time that the problem took). With collisions\n"
        "on, the column clearance is printed too: the least signed distance.\n\n"
        "  ikbench judge --rig ur5.urdf --tip tool0 --targets poses.csv --answers joints.csv\n"
        "  ikbench judge panda --answers joints.csv --out results/paper --name mine",
    .flags = {task_flags, sample_flags, own_flags},
    .most_operands = 1,
    .run = run};
