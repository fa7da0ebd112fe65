#include "bench/tools/check/checker.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "bench/execute/python/python.h"
#include "bench/tools/check/contract.h"
#include "scenarios/loader/run_options.h"
#include "solvers/core/error.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"

/* Shared with the child, so that it tells how far that got. */
typedef struct finding {
    grade grade;
    ikb_error reason;
    int trial; /* the one under way, or that the reason is about */
    bool finished;
    bool raised; /* an exception, in Python */
} finding;

typedef struct checker {
    const check_request *request;
    trial_list trials;
    finding found;
    int tallies[GRADE_FAILED + 1];
} checker;

typedef struct grading {
    const checker *checker;
    const rule *by;
    const char *degeneracy;
    const variant *solver;
} grading;

/* Keeps the gravest grade over the trials of one degeneracy, or over the ordinary ones. */
static void grade_trials(void *shared, const void *context) {
    finding *found = shared;
    const grading *asked = context;
    const checker *self = asked->checker;
    finding gravest = {.trial = -1};
    python_supervise(NULL, NULL);
    for (int i = 0; i < self->trials.count && gravest.grade != GRADE_FAILED; i++) {
        if (self->trials.items[i].degeneracy != asked->degeneracy) {
            continue;
        }
        finding each = {.trial = i};
        found->trial = i;
        alarm(self->request->timeout);
        each.grade = rule_apply(asked->by, &self->trials.items[i], asked->solver, &each.reason);
        each.raised = python_take_fault(&each.reason);
        if (each.raised) {
            each.grade = GRADE_FAILED;
            error_prefix(&each.reason, "it ");
        }
        gravest = gravest.trial < 0 || each.grade > gravest.grade ? each : gravest;
    }
    gravest.finished = true;
    *found = gravest;
}

static void explain_death(checker *self, int status) {
    ikb_error *reason = &self->found.reason;
    self->found.grade = GRADE_FAILED;
    if (!WIFSIGNALED(status)) {
        error_set(reason, "it ends the process, with status %d", WEXITSTATUS(status));
    } else if (WTERMSIG(status) == SIGALRM) {
        error_set(reason, "it hangs: no answer in %u s", self->request->timeout);
    } else {
        error_set(reason, "it crashes: %s", strsignal(WTERMSIG(status)));
    }
}

static void print_finding(const checker *self, const char *title) {
    static const char *const words[] = {"skip", "ok", "note", "FAIL"};
    const finding *found = &self->found;
    printf("  %-5s %s", words[found->grade], title);
    if (found->grade != GRADE_PASSED) {
        printf("\n          %s: %s", self->trials.items[found->trial].name, found->reason.message);
    }
    putchar('\n');
}

static ikb_status run_rule(checker *self, const rule *by, const char *degeneracy,
                           const variant *solver, ikb_error *error) {
    self->found = (finding){0};
    int status;
    int failure = process_isolate(&status, grade_trials, &self->found, sizeof self->found,
                                  &(grading){self, by, degeneracy, solver});
    if (failure) {
        return FAIL(error, IKB_FAILED, "cannot run a check: %s", strerror(failure));
    }
    if (!self->found.finished) {
        explain_death(self, status);
    }
    self->tallies[self->found.grade]++;
    print_finding(self, degeneracy ? degeneracy : by->name);
    return IKB_OK;
}

static ikb_status check_variant(checker *self, const ikb_method *method, const char *spec,
                                ikb_error *error) {
    ikb_options options;
    TRY(options_parse(&options, method, spec, error));
    variant solver = {spec, plugins_file_of(self->request->plugins, spec), method->isa,
                      method->precision, .threads = 1};
    printf("%s, %s %s\n", spec, ikb_isa_name(method->isa), precision_name(method->precision));
    for (const rule *each = contract_rules; each->name; each++) {
        TRY(run_rule(self, each, NULL, &solver, error));
        if (each == contract_rules && (!self->found.finished || self->found.raised)) {
            return IKB_OK; /* every other rule starts with the same batch */
        }
    }
    const char *last = NULL;
    for (int i = 0; i < self->trials.count; i++) {
        if (self->trials.items[i].degeneracy != last) {
            last = self->trials.items[i].degeneracy;
            TRY(run_rule(self, &degenerate_rule, last, &solver, error));
        }
    }
    return IKB_OK;
}

/* Every variant that can run here of the solver that `spec` names, or with NULL, of all. */
static ikb_status check_solver(checker *self, const char *spec, ikb_error *error) {
    const plugin_set *plugins = self->request->plugins;
    bool known = false;
    bool runs = false;
    for (int i = 0; i < plugins->methods.count; i++) {
        const ikb_method *method = plugins->methods.items[i];
        size_t length = strlen(method->name);
        bool named =
            !spec || (strcspn(spec, ":") == length && strncmp(spec, method->name, length) == 0);
        known = known || named;
        if (named && ikb_isa_available(method->isa)) {
            runs = true;
            TRY(check_variant(self, method, spec ? spec : method->name, error));
        }
    }
    if (known && !runs) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s is built only for instruction sets that cannot run here; see 'ikbench list "
                    "isas'",
                    spec ? spec : "the plugin");
    }
    return known ? IKB_OK
                 : FAIL(error, IKB_BAD_INPUT,
                        "'%s' names no solver of the plugin; see 'ikbench list solvers --plugin "
                        "FILE'",
                        spec);
}

static ikb_status check_all(checker *self, ikb_error *error) {
    TRY(trials_create(&self->trials, self->request->scenarios, error));
    text_list specs = self->request->solvers;
    for (int i = 0; i == 0 || i < specs.count; i++) {
        const char *spec = specs.count > 0 ? specs.items[i] : NULL;
        bool is_bare = !spec || plugins_file_of(self->request->plugins, spec);
        TRY(check_solver(self, is_bare ? spec : entry_spec(spec), error));
    }
    const int *tallies = self->tallies;
    printf("\n%d passed, %d noted, %d skipped, %d failed\n", tallies[GRADE_PASSED],
           tallies[GRADE_NOTED], tallies[GRADE_SKIPPED], tallies[GRADE_FAILED]);
    (void)fflush(stdout);
    if (tallies[GRADE_FAILED] > 0) {
        return FAIL(error, IKB_FAILED, "the plugin breaks the contract");
    }
    return tallies[GRADE_PASSED] > 0
               ? IKB_OK
               : FAIL(error, IKB_FAILED,
                      "nothing was checked; name a scenario that the solver takes");
}

ikb_status plugins_check(const check_request *request, ikb_error *error) {
    checker self = {.request = request};
    ikb_status status = check_all(&self, error);
    trials_free(&self.trials);
    return status;
}
