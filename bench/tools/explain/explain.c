#include "bench/tools/explain/explain.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/warnings.h"
#include "bench/store/catalogue.h"
#include "bench/store/records.h"
#include "bench/tools/explain/rerun.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

typedef struct inquiry {
    const explain_request *request;
    store run;
    variant_list variants;
    const variant *chosen;
    scenario *from;
    ikb_solver *solver;
    rerun replayed;
} inquiry;

/* ---- What the run recorded ---- */

static bool matches(const char *wanted, const char *actual) {
    return !wanted || strcmp(wanted, actual) == 0;
}

static ikb_status no_such_variant(const inquiry *self, bool solver_known, ikb_error *error) {
    const char *solver = self->request->solver;
    if (solver_known) {
        error_set(error, "the run has no such variant of that solver; it has");
    } else {
        error_set(error,
                  solver ? "this scenario has no solver '%s'; it has"
                         : "%sgive --solver, as one of",
                  solver ? solver : "");
    }
    const variant *items = self->variants.items;
    for (int i = 0; i < self->variants.count; i++) {
        if (solver_known && matches(solver, items[i].solver) &&
            items[i].quality_from == items[i].id) {
            error_append(error, " %s/%s", variant_isa_name(&items[i]),
                         precision_name(items[i].precision));
        } else if (!solver_known && (i == 0 || strcmp(items[i].solver, items[i - 1].solver) != 0)) {
            error_append(error, " '%s'", items[i].solver);
        }
    }
    return IKB_BAD_INPUT;
}

static ikb_status choose_variant(inquiry *self, ikb_error *error) {
    const explain_request *request = self->request;
    bool solver_known = false;
    for (int i = 0; i < self->variants.count; i++) {
        const variant *each = &self->variants.items[i];
        if (!request->solver && strcmp(each->solver, self->variants.items[0].solver) != 0) {
            return no_such_variant(self, false, error);
        }
        bool named = matches(request->solver, each->solver);
        solver_known = solver_known || named;
        if (named && matches(request->isa, variant_isa_name(each)) &&
            matches(request->precision, precision_name(each->precision)) &&
            (!self->chosen || (self->chosen->skipped && !each->skipped))) {
            self->chosen = each;
        }
    }
    if (!self->chosen) {
        return no_such_variant(self, solver_known, error);
    }
    return self->chosen->skipped ? FAIL(error, IKB_BAD_INPUT, "%s did not take this scenario: %s",
                                        self->chosen->solver, self->chosen->skipped)
                                 : IKB_OK;
}

/* Gives the stored verdicts in turn, from `first` on, until `visit` returns false. */
static ikb_status visit_verdicts(inquiry *self, long long first,
                                 bool (*visit)(void *, long long, const stored_verdict *),
                                 void *context, ikb_error *error) {
    sqlite3_stmt *units = store_query(
        &self->run,
        "SELECT first, verdicts FROM units WHERE variant = ? AND first + count > ? ORDER BY first",
        SQL_VALUES(SQL_INT(self->chosen->quality_from), SQL_INT(first)));
    for (bool more = true; more && store_next(&self->run, units);) {
        long long problem = sqlite3_column_int64(units, 0);
        const char *blob = sqlite3_column_blob(units, 1);
        size_t count = (size_t)sqlite3_column_bytes(units, 1) / sizeof(stored_verdict);
        for (size_t i = 0; more && i < count; i++, problem++) {
            stored_verdict stored;
            memcpy(&stored, blob + i * sizeof stored, sizeof stored);
            if (stored.outcome >= OUTCOME_COUNT || stored.reachability > REACH_UNREACHABLE) {
                store_fail(&self->run, IKB_BAD_INPUT, "the verdict on problem %lld is damaged",
                           problem);
                break;
            }
            more = problem < first || visit(context, problem, &stored);
        }
    }
    sqlite3_finalize(units);
    return store_check(&self->run, error);
}

static bool print_unsolved(void *context, long long problem, const stored_verdict *stored) {
    (void)context;
    if (stored->outcome != OUTCOME_SOLVED) {
        printf("%lld,%s,%.7g,%.7g,%d\n", problem, outcome_name(stored->outcome),
               stored->position_error, stored->rotation_error, stored->iterations);
    }
    return true;
}

typedef struct first_verdict {
    long long problem;
    stored_verdict stored;
} first_verdict;

static bool keep_first(void *context, long long problem, const stored_verdict *stored) {
    *(first_verdict *)context = (first_verdict){problem, *stored};
    return false;
}

/* To free(); NULL if the solver did not crash. */
static char *crash_cause(inquiry *self, uint64_t problem) {
    return store_text(&self->run, "SELECT cause FROM faults WHERE variant = ? AND problem = ?",
                      SQL_VALUES(SQL_INT(self->chosen->quality_from), SQL_INT(problem)));
}

static bool crashed_on(void *context, uint64_t problem) {
    char *cause = crash_cause(context, problem);
    bool crashed = cause;
    free(cause);
    return crashed;
}

static void print_record(const inquiry *self, const stored_verdict *stored) {
    static const char *const meanings[OUTCOME_COUNT] = {
        [OUTCOME_SOLVED] = "every goal is within tolerance, and every joint within its limits",
        [OUTCOME_UNFINISHED] = "the judge's descent solves it from here; try more iterations",
        [OUTCOME_SADDLE] =
            "the slope vanishes, but a small push leads down; try a nudge or restarts",
        [OUTCOME_LIMIT_TRAPPED] = "the only way down is through a joint limit; try restarts",
        [OUTCOME_LOCAL_MINIMUM] = "every small move makes it worse; try restarts",
        [OUTCOME_UNDETERMINED] = "the judge's descent ran out of steps",
        [OUTCOME_UNREACHABLE] = "geometry proves that no pose is within tolerance",
        [OUTCOME_INVALID] = "not finite, outside a limit, or a joint moved that may not",
        [OUTCOME_CRASHED] = "the solver crashed or hung"};
    static const char *const reachabilities[] = {"not known to be reachable", "reachable",
                                                 "unreachable"};
    static const char *const claims[] = {"claimed failure", "claimed success", "made no claim"};
    const ikb_task_config *settings = ikb_task_settings(self->from->task);
    printf("problem     %lld of %s; its target is %s\n", self->request->problem, self->from->name,
           reachabilities[stored->reachability]);
    printf("solver      %s, %s %s; it %s after %d iterations\n", self->chosen->solver,
           variant_isa_name(self->chosen), precision_name(self->chosen->precision),
           claims[stored->claimed < 2 ? stored->claimed : 2], stored->iterations);
    printf("outcome     %s: %s\n", outcome_name(stored->outcome), meanings[stored->outcome]);
    printf("errors      position %.3g, rotation %.3g rad\n", stored->position_error,
           stored->rotation_error);
    if (settings->energy_tolerance > 0) {
        printf("tolerance   energy %.3g\n", settings->energy_tolerance);
    } else {
        printf("tolerance   position %.3g, rotation %.3g rad\n", settings->position_tolerance,
               settings->rotation_tolerance);
    }
    if (stored->outcome == OUTCOME_UNREACHABLE) {
        printf("excess      %.3g over the least possible position error\n", stored->excess_error);
    }
}

/* ---- What the replay shows ---- */

static void print_joints(const rerun *shown) {
    static const char *const standings[] = {[JOINT_AT_LIMIT] = "at a limit",
                                            [JOINT_OUTSIDE] = "outside its limits",
                                            [JOINT_MOVED] = "moved, though it may not"};
    const ikb_rig *rig = ikb_task_rig(shown->from->task);
    const char *heading = "limits";
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        joint_standing standing = judge_joint_standing(shown->judge, i);
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (standing == JOINT_CLEAR) {
            continue;
        }
        printf("%-11s %s is %s", heading, joint->name, standings[standing]);
        if (joint->kind == IKB_HINGE || joint->kind == IKB_SLIDER) {
            printf(": %.6g in [%.6g, %.6g]", rerun_answer(shown)->pose[ikb_rig_pose_offset(rig, i)],
                   joint->lower, joint->upper);
        }
        putchar('\n');
        heading = "";
    }
    fputs(heading[0] ? "limits      no joint is at one\n" : "", stdout);
    for (int i = 0; i < shown->verdict.trapped_count; i++) {
        printf("%s%s", i == 0 ? "trapped by  " : ", ",
               ikb_rig_joint(rig, shown->verdict.trapped[i])->name);
    }
    fputs(shown->verdict.trapped_count > 0 ? " (where the judge's descent stops)\n" : "", stdout);
}

static void print_steps(const rerun *shown) {
    puts("\niterations  search  position error  rotation error");
    for (const rerun_step *step = shown->steps; step <= rerun_answer(shown); step++) {
        printf("%10d  %6d  %14.3e  %14.3e%s\n", step->budget, step->result.searches,
               step->measured.position_error, step->measured.rotation_error,
               step->measured.valid ? "" : "  invalid");
    }
}

static ikb_status explain_by_replay(inquiry *self, const stored_verdict *stored, ikb_error *error) {
    const explain_request *request = self->request;
    if (self->chosen->plugin && request->plugins->method_count == 0 &&
        plugins_load(request->plugins, self->chosen->plugin, error) != IKB_OK) {
        error_append(error, "; if the plugin has moved, give it with --plugin");
        return IKB_BAD_INPUT;
    }
    ikb_solver_config config = plugins_config(request->plugins);
    config.spec = self->chosen->solver;
    config.isa = self->chosen->isa;
    config.precision = self->chosen->precision;
    TRY(ikb_solver_create(&self->solver, self->from->task, &config, error));
    rerun *shown = &self->replayed;
    TRY(rerun_problem(shown, self->from, (uint64_t)request->problem, self->solver, crashed_on, self,
                      error));
    float again = (float)shown->verdict.position_error;
    if (shown->verdict.outcome != stored->outcome ||
        (again != stored->position_error && !isnan(again))) {
        warn_user("the replay gives another answer (%s, position error %.3g); has the solver "
                  "changed since the run?",
                  outcome_name(shown->verdict.outcome), again);
    }
    if (!isnan(again)) {
        print_joints(shown);
    }
    print_steps(shown);
    return rerun_draw(shown, self->chosen->solver, request->out, error);
}

static ikb_status inquire(inquiry *self, ikb_error *error) {
    const explain_request *request = self->request;
    int64_t scenario_id;
    TRY(store_read(&self->run, request->run, error));
    TRY(catalogue_find_scenario(&scenario_id, &self->run, request->scenario, error));
    TRY(catalogue_load_variants(&self->variants, &self->run, scenario_id, error));
    TRY(choose_variant(self, error));
    if (request->problem < 0) {
        puts(VERDICT_COLUMNS ",iterations");
        return visit_verdicts(self, 0, print_unsolved, NULL, error);
    }
    TRY(catalogue_load_scenario(&self->from, &self->run, scenario_id, error));
    first_verdict found = {.problem = -1};
    TRY(visit_verdicts(self, request->problem, keep_first, &found, error));
    if (found.problem != request->problem) {
        return FAIL(
            error, IKB_BAD_INPUT,
            "the run has no answer to problem %lld; the scenario's problems are 0 to %" PRIu64,
            request->problem, self->from->count - 1);
    }
    print_record(self, &found.stored);
    if (found.stored.outcome == OUTCOME_CRASHED || self->chosen->external) {
        char *cause = crash_cause(self, (uint64_t)request->problem);
        printf("no replay   %s\n", cause ? cause : "the answer was found outside ikbench");
        free(cause);
        return IKB_OK;
    }
    return explain_by_replay(self, &found.stored, error);
}

ikb_status explain_problem(const explain_request *request, ikb_error *error) {
    inquiry self = {.request = request};
    ikb_status status = inquire(&self, error);
    rerun_free(&self.replayed);
    ikb_solver_destroy(self.solver);
    scenario_destroy(self.from);
    variant_list_free(&self.variants);
    store_close(&self.run);
    return status;
}
