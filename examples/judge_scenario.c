/* Solves a scenario's problems, and counts the judge's outcomes:
 *
 *     cc judge_scenario.c $(pkg-config --cflags --libs ikbench-scenarios)
 *     ./a.out panda lm:restarts=100 */
#include <stdio.h>
#include <stdlib.h>

#include <ikbench/scenarios.h>

static void print_warning(void *context, const char *message) {
    fprintf((FILE *)context, "warning: %s\n", message);
}

static void print_outcomes(const char *name, const int32_t *outcomes, size_t count) {
    for (int32_t outcome = 0; ikbs_outcome_name(outcome); outcome++) {
        size_t times = 0;
        for (size_t i = 0; i < count; i++) {
            times += outcomes[i] == outcome;
        }
        if (times > 0) {
            printf("%s: %zu %s\n", name, times, ikbs_outcome_name(outcome));
        }
    }
}

static ikb_status solve_and_judge(ikb_solver *solver, const ikbs_scenario *scenario,
                                  const ikbs_problems *problems, ikb_error *error) {
    size_t count = problems->batch->count;
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(scenario->task));
    ikb_batch batch = ikb_default_batch();
    ikb_batch_slice(&batch, problems->batch, scenario->task, 0, count);
    batch.answers = (double *)calloc(count, pose_size * sizeof(double));
    batch.results = (ikb_result *)calloc(count, sizeof(ikb_result));
    ikbs_verdicts verdicts = ikbs_default_verdicts();
    verdicts.outcomes = (int32_t *)calloc(count, sizeof(int32_t));
    if (!batch.answers || !batch.results || !verdicts.outcomes) {
        abort();
    }

    ikb_solve(solver, &batch);
    ikb_status status = ikbs_judge_problems(&verdicts, problems, batch.answers, error);
    if (status == IKB_OK) {
        print_outcomes(scenario->name, verdicts.outcomes, count);
    }
    free(batch.answers);
    free(batch.results);
    free(verdicts.outcomes);
    return status;
}

int main(int argc, char **argv) {
    ikbs_load_options options = ikbs_default_load_options();
    options.warn = print_warning;
    options.warn_context = stderr;
    options.count = "100";
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = argc > 2 ? argv[2] : "auto";

    ikbs_suite *suite;
    ikb_error error;
    bool failed = ikbs_suite_load(&suite, argc > 1 ? argv[1] : "ur5", &options, &error);
    for (int i = 0; !failed && i < ikbs_suite_count(suite); i++) {
        const ikbs_scenario *scenario = ikbs_suite_scenario(suite, i);
        ikb_solver *solver = NULL;
        ikbs_problems *problems = NULL;
        failed = ikb_solver_create(&solver, scenario->task, &config, &error) ||
                 ikbs_problems_generate(&problems, scenario, 0, (size_t)scenario->count, &error) ||
                 solve_and_judge(solver, scenario, problems, &error);
        ikbs_problems_destroy(problems);
        ikb_solver_destroy(solver);
    }
    ikbs_suite_destroy(suite);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    return failed;
}
