/* usage: client SCENARIO ANSWERS REPORT
 * Judges a file of raw doubles, as answers to the scenario's problems and then as a batch of its
 * own. Everything that the library hands over goes to REPORT, so any other output is the library's.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <ikbench/scenarios.h>

enum { ROW_LIMIT = 1000, VALUE_LIMIT = 200000 };

static void note_warning(void *context, const char *message) {
    fprintf(context, "warning,%s\n", message);
}

static void note_verdicts(FILE *out, const char *kind, const ikbs_verdicts *verdicts,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s,%s,%.17g,%.17g\n", kind, ikbs_outcome_name(verdicts->outcomes[i]),
                verdicts->position_errors[i], verdicts->rotation_errors[i]);
    }
}

static bool judge_both_ways(FILE *out, const ikb_task *task, const ikbs_problems *problems,
                            double *answers, ikb_error *error) {
    static int32_t outcomes[ROW_LIMIT];
    static double errors[2][ROW_LIMIT];
    ikbs_verdicts verdicts = {sizeof verdicts, outcomes, errors[0], errors[1]};
    ikb_batch batch = ikb_default_batch();
    ikb_batch_slice(&batch, problems->batch, task, 0, problems->batch->count);
    batch.answers = answers;
    fprintf(out, "hash,%016" PRIx64 "\n", problems->hash);
    if (batch.count > ROW_LIMIT || ikbs_judge_problems(&verdicts, problems, answers, error)) {
        return false;
    }
    note_verdicts(out, "problems", &verdicts, batch.count);
    if (ikbs_judge_batch(&verdicts, task, &batch, error)) {
        return false;
    }
    note_verdicts(out, "batch", &verdicts, batch.count);
    return true;
}

static bool read_answers(double *answers, const char *path) {
    FILE *in = fopen(path, "rbe");
    if (!in) {
        return false;
    }
    size_t count = fread(answers, sizeof *answers, VALUE_LIMIT, in);
    return fclose(in) == 0 && count < VALUE_LIMIT;
}

int main(int argc, char **argv) {
    static double answers[VALUE_LIMIT];
    FILE *out = argc == 4 && read_answers(answers, argv[2]) ? fopen(argv[3], "we") : NULL;
    if (!out) {
        return 1;
    }
    ikbs_load_options options = ikbs_default_load_options();
    options.warn = note_warning;
    options.warn_context = out;
    ikbs_suite *suite;
    ikbs_problems *problems = NULL;
    ikb_error error = {""};
    const ikbs_scenario *first =
        ikbs_suite_load(&suite, argv[1], &options, &error) ? NULL : ikbs_suite_scenario(suite, 0);
    if (!first || ikbs_problems_generate(&problems, first, 0, (size_t)first->count, &error) ||
        !judge_both_ways(out, first->task, problems, answers, &error)) {
        fprintf(out, "error,%s\n", error.message);
    }
    ikbs_problems_destroy(problems);
    ikbs_suite_destroy(suite);
    return fclose(out) != 0;
}
