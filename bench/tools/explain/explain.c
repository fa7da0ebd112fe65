#include "bench/tools/explain/explain.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/warnings.h"
#include "bench/store/catalogue.h"
#include "bench/store/results.h"
#include "bench/store/verdict_cursor.h"
#include "bench/tools/explain/rerun.h"
#include "scenarios/loader/grid_layout.h"
#include "scenarios/loader/run_options.h"
#include "scenarios/settings/setting.h"
#include "solvers/core/error.h"
#include "solvers/core/features.h"
#include "solvers/core/goal.h"
#include "solvers/core/registry.h"

typedef struct inquiry {
    const explain_request *request;
    store run;
    variant_list variants;
    const variant *chosen;
    scenario *from;
    rerun replayed;
} inquiry;

/* ---- What the run recorded ---- */

static bool matches(const char *wanted, const char *actual) {
    return !wanted || strcmp(wanted, actual) == 0;
}

/* By its spec, its label, or both as LABEL=SPEC. */
static bool is_named(const char *wanted, const variant *each) {
    return matches(wanted, each->solver) || (each->label && matches(wanted, each->label)) ||
           matches(entry_spec(wanted), each->solver);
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
        if (solver_known && is_named(solver, &items[i]) && items[i].quality_from == items[i].id) {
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
        bool named = is_named(request->solver, each);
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

static ikb_status print_unsolved(inquiry *self, ikb_error *error) {
    verdict_cursor at = verdict_cursor_start(&self->run, self->chosen->quality_from, 0);
    while (verdict_cursor_next(&at)) {
        if (at.verdict.outcome != OUTCOME_SOLVED) {
            printf("%" PRId64 ",%s,%.7g,%.7g,%d\n", at.problem, outcome_name(at.verdict.outcome),
                   at.verdict.position_error, at.verdict.rotation_error, at.verdict.iterations);
        }
    }
    return store_check(&self->run, error);
}

/* To free(); NULL if the solver did not crash. */
static char *crash_cause(inquiry *self, uint64_t problem) {
    return results_fault_cause(&self->run, self->chosen->quality_from, problem);
}

/* Those of the problem's clip, to free(). */
static outcome *clip_outcomes(inquiry *self) {
    int frames = self->from->frames;
    int64_t first = self->request->problem - self->request->problem % frames;
    outcome *outcomes = NEW(NULL, outcome, frames);
    verdict_cursor at = verdict_cursor_start(&self->run, self->chosen->quality_from, first);
    while (verdict_cursor_next(&at) && at.problem < first + frames) {
        outcomes[at.problem - first] = at.verdict.outcome;
    }
    verdict_cursor_end(&at);
    return outcomes;
}

static const char *const meanings[OUTCOME_COUNT] = {
    [OUTCOME_SOLVED] = "every goal is within tolerance, and every joint within its limits",
    [OUTCOME_UNFINISHED] = "the judge's descent solves it from here; try more iterations",
    [OUTCOME_SADDLE] = "the slope vanishes, but a small push leads down; try a nudge or restarts",
    [OUTCOME_LIMIT_TRAPPED] = "the only way down is through a joint limit; try restarts",
    [OUTCOME_LOCAL_MINIMUM] = "every small move makes it worse; try restarts",
    [OUTCOME_UNDETERMINED] = "the judge's descent ran out of steps, or ends in a collision",
    [OUTCOME_UNREACHABLE] = "geometry proves that no pose is within tolerance",
    [OUTCOME_INVALID] = "not finite, outside a limit, or a joint moved that may not",
    [OUTCOME_CRASHED] = "the solver crashed or hung",
    [OUTCOME_COLLIDING] = "every goal is within tolerance, but the pose collides",
    [OUTCOME_INCOMPLETE] = "the list lacks a solution"};

/* The judge left it at that on a reach map, and the replay goes on to the cause. */
static bool was_only_measured(const inquiry *self, const stored_verdict *stored) {
    const grid_layout *grid = self->from->grid;
    return grid && !grid->diagnoses && stored->outcome == OUTCOME_UNDETERMINED;
}

static void print_record(const inquiry *self, const stored_verdict *stored) {
    static const char *const reachabilities[] = {"not known to be reachable", "reachable",
                                                 "unreachable"};
    static const char *const claims[] = {"claimed failure", "claimed success", "made no claim"};
    const ikb_task_config *settings = ikb_task_settings(self->from->task);
    printf("problem     %lld of %s; its target is %s\n", self->request->problem, self->from->name,
           reachabilities[stored->reachability]);
    printf("solver      %s, %s %s; it %s after %d iterations\n", self->chosen->solver,
           variant_isa_name(self->chosen), precision_name(self->chosen->precision),
           claims[stored->claimed < 2 ? stored->claimed : 2], stored->iterations);
    printf("outcome     %s: %s\n", outcome_name(stored->outcome),
           was_only_measured(self, stored) ? "it misses, and a reach map does not ask why"
                                           : meanings[stored->outcome]);
    printf("errors      position %.3g, rotation %.3g rad%s\n", stored->position_error,
           stored->rotation_error,
           self->from->lists.most > 0 ? ", at the list's worst; the rest is of its first entry"
                                      : "");
    if (settings->energy_tolerance > 0) {
        printf("tolerance   energy %.3g\n", settings->energy_tolerance);
    } else {
        bool differ = features_of_task(self->from->task) & IKB_TAKES_GOAL_TOLERANCES;
        printf("tolerance   position %.3g, rotation %.3g rad%s\n", settings->position_tolerance,
               settings->rotation_tolerance, differ ? ", at the loosest" : "");
    }
    if (self->from->collision_model) {
        printf("collisions  %s\n", self->from->collision_model);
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

/* Where the worst errors and the loosest tolerance do not tell the whole story. */
static void print_goals(const rerun *shown) {
    const ikb_task *task = shown->from->task;
    bool is_needed = features_of_task(task) & EVERY_GOAL_FEATURE;
    for (int g = 0; is_needed && g < ikb_task_settings(task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        measurement own = judge_goal_standing(shown->judge, g);
        printf("%-11s %s, %s%s", g == 0 ? "goals" : "", goal_name(task, goal),
               WORDS(MATCH_NAMES)[goal->match], goal_has_ranges(goal) ? " with ranges" : "");
        if (goal->relative_to >= 0) {
            printf(", relative to %s", ikb_rig_joint(ikb_task_rig(task), goal->relative_to)->link);
        }
        printf(": position %.3g, rotation %.3g rad", own.position_error, own.rotation_error);
        if (ikb_task_settings(task)->energy_tolerance == 0) {
            printf("; %s its tolerance of %.3g and %.3g rad", own.solved ? "within" : "outside",
                   goal_position_tolerance(task, goal), goal_rotation_tolerance(task, goal));
        }
        putchar('\n');
    }
}

static void print_steps(const rerun *shown) {
    bool has_collisions = judge_probe(shown->judge);
    printf("\niterations  search  position error  rotation error%s\n",
           has_collisions ? "   clearance" : "");
    for (const rerun_step *step = shown->steps; step <= rerun_answer(shown); step++) {
        printf("%10d  %6d  %14.3e  %14.3e", step->budget, step->result.searches,
               step->measured.position_error, step->measured.rotation_error);
        if (has_collisions) {
            printf("  %10.3e", step->measured.clearance);
        }
        puts(step->measured.valid ? "" : "  invalid");
    }
}

static ikb_status explain_by_replay(inquiry *self, const stored_verdict *stored, ikb_error *error) {
    const explain_request *request = self->request;
    if (self->chosen->plugin && request->plugins->methods.count == 0 &&
        plugins_load(request->plugins, self->chosen->plugin, error) != IKB_OK) {
        error_append(error, "; if the plugin has moved, give it with --plugin");
        return IKB_BAD_INPUT;
    }
    variant solver = *self->chosen;
    solver.plugin = plugins_file_of(request->plugins, solver.solver);
    solver.threads = 1;
    rerun *shown = &self->replayed;
    outcome *outcomes = clip_outcomes(self);
    ikb_status status =
        rerun_problem(shown, self->from, (uint64_t)request->problem, &solver, outcomes, error);
    free(outcomes);
    TRY(status);
    float again = (float)shown->verdict.position_error;
    outcome found = shown->verdict.outcome;
    if (was_only_measured(self, stored) && found != OUTCOME_SOLVED) {
        printf("diagnosis   %s: %s\n", outcome_name(found), meanings[found]);
        found = stored->outcome;
    }
    if (found != stored->outcome || (again != stored->position_error && !isnan(again))) {
        warn_user("the replay gives another answer (%s, position error %.3g); has the solver "
                  "changed since the run?",
                  outcome_name(shown->verdict.outcome), again);
    }
    if (!isnan(again)) {
        rerun_print_contact(shown);
        print_goals(shown);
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
        return print_unsolved(self, error);
    }
    TRY(catalogue_load_scenario(&self->from, &self->run, scenario_id, error));
    verdict_cursor found =
        verdict_cursor_start(&self->run, self->chosen->quality_from, request->problem);
    bool answered = verdict_cursor_next(&found) && found.problem == request->problem;
    verdict_cursor_end(&found);
    TRY(store_check(&self->run, error));
    if (!answered) {
        return FAIL(
            error, IKB_BAD_INPUT,
            "the run has no answer to problem %lld; the scenario's problems are 0 to %" PRIu64,
            request->problem, self->from->count - 1);
    }
    print_record(self, &found.verdict);
    if (found.verdict.outcome == OUTCOME_CRASHED || self->chosen->external) {
        char *cause = crash_cause(self, (uint64_t)request->problem);
        printf("no replay   %s\n", cause ? cause : "the answer was found outside ikbench");
        free(cause);
        return IKB_OK;
    }
    return explain_by_replay(self, &found.verdict, error);
}

ikb_status explain_problem(const explain_request *request, ikb_error *error) {
    inquiry self = {.request = request};
    ikb_status status = inquire(&self, error);
    rerun_free(&self.replayed);
    scenario_destroy(self.from);
    variant_list_free(&self.variants);
    store_close(&self.run);
    return status;
}
