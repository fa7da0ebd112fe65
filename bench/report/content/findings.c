#include "bench/report/content/findings.h"

#include "bench/report/data/timings.h"
#include "bench/report/format.h"

enum { NAMES_SHOWN = 4 };

const char *scenario_outline(const scenario_result *scenario) {
    arena *memory = scenario->run->memory;
    const char *tolerance = chosen_number_text(memory, scenario->stored.tol_pos);
    if (scenario->stored.tol_energy > 0) {
        tolerance = formatted(memory, "%s in energy",
                              chosen_number_text(memory, scenario->stored.tol_energy));
    } else if (scenario_has_rotations(scenario)) {
        tolerance = formatted(memory, "%s and %s rad", tolerance,
                              chosen_number_text(memory, scenario->stored.tol_rot));
    }
    const char *clips =
        scenario->stored.frames > 1
            ? formatted(memory, " in %s",
                        counted(memory, ceil(scenario->stored.problems / scenario->stored.frames),
                                "clip"))
            : "";
    return formatted(memory, "%s%s, %s of freedom, %s, tolerance %s",
                     counted(memory, scenario->stored.problems, *clips ? "frame" : "problem"),
                     clips, counted(memory, scenario->stored.freedoms, "degree"),
                     counted(memory, scenario->stored.goals, "goal"), tolerance);
}

static const char *achievement(const ranking *ranks, const variant_result *result) {
    arena *memory = result->run->memory;
    if (ranks->by_excess) {
        return formatted(memory, "ends within %s of the least possible error on 99%% of targets",
                         quantity_text(memory, QUANTITY_NUMBER, result->quality.excess.p99));
    }
    return formatted(memory, "solves %s",
                     quantity_text(memory, QUANTITY_RATE, result->quality.solved.value));
}

static const char *speed_clause(const variant_result *result) {
    arena *memory = result->run->memory;
    return isnan(result->speed.ns.value)
               ? ""
               : formatted(memory, " at %s per solve (%s)",
                           quantity_text(memory, QUANTITY_TIME, result->speed.ns.value),
                           variant_build(result));
}

static const char *runner_up(const ranking *ranks, const placing *second) {
    arena *memory = second->result->run->memory;
    const char *next =
        formatted(memory, " Next, %s %s", second->result->name, achievement(ranks, second->result));
    if (second->comparable && time_differs(second) && second->time_ratio.value > 1) {
        return formatted(memory, "%s but takes %s as long.", next,
                         quantity_text(memory, QUANTITY_RATIO, second->time_ratio.value));
    }
    text_list alike = {0};
    if (!ranks->by_excess && second->solved_p >= SIGNIFICANCE) {
        APPEND(memory, alike, "solve rate");
    }
    if (time_was_tested(second) && !time_differs(second) &&
        (second->comparable || alike.count > 0)) {
        APPEND(memory, alike, "time");
    }
    return formatted(memory, "%s%s%s%s.", next, speed_clause(second->result),
                     alike.count > 0 ? ": no detectable difference in " : "",
                     joined(memory, alike, " or "));
}

static const char *league_finding(const ranking *ranks, int league) {
    arena *memory = ranks->scenario->run->memory;
    placing_list list = ranks->leagues[league];
    const char *setting = league == WITH_RESTARTS                   ? " with restarts"
                          : ranks->leagues[WITH_RESTARTS].count > 0 ? " with a single search"
                                                                    : "";
    if (!league_has_winner(ranks, league)) {
        return formatted(memory, "No solver solves any problem%s.", setting);
    }
    const variant_result *first = list.items[0].result;
    const char *speed = speed_clause(first);
    if (list.count == 1) {
        return formatted(memory, "The only solver%s, %s, %s%s.", setting, first->name,
                         achievement(ranks, first), speed);
    }
    const placing *second = &list.items[1];
    bool clear = time_differs(second) && second->time_ratio.value > 1;
    clear = clear || (ranks->by_excess ? !second->comparable
                                       : second->solved_p < SIGNIFICANCE &&
                                             second->only_first > second->only_it);
    return formatted(memory, "The %s%s is %s, which %s%s.%s", clear ? "winner" : "nominal winner",
                     setting, first->name, achievement(ranks, first), speed,
                     runner_up(ranks, second));
}

/* Animators care about pops first, so say where the winner is not the smoothest choice. */
static const char *pop_finding(const results *all, const ranking *ranks, int figure) {
    const variant_result *first = ranks->shown.items[0];
    const variant_result *smoothest = first;
    for (int league = 0; league < LEAGUES; league++) {
        for (int i = 0; i < ranks->leagues[league].count; i++) {
            const placing *each = &ranks->leagues[league].items[i];
            if (each->comparable && each->result->motion[figure] < smoothest->motion[figure]) {
                smoothest = each->result;
            }
        }
    }
    if (smoothest == first) {
        return NULL;
    }
    return formatted(
        all->memory, "The pop rate of %s is lower: %s against %s for %s.", smoothest->name,
        quantity_text(all->memory, QUANTITY_NUMBER, smoothest->motion[figure]),
        quantity_text(all->memory, QUANTITY_NUMBER, first->motion[figure]), first->name);
}

text_list scenario_findings(const results *all, const ranking *ranks) {
    text_list sentences = {0};
    for (int league = 0; league < LEAGUES; league++) {
        if (ranks->leagues[league].count > 0) {
            APPEND(all->memory, sentences, league_finding(ranks, league));
        }
    }
    if (sentences.count == 0) {
        APPEND(all->memory, sentences, "No solver has answers.");
    }
    for (int i = 0; i < all->motion.count && ranks->shown.count > 0; i++) {
        bool pops = strcmp(all->motion.items[i].name, "pop_rate") == 0;
        const char *sentence = pops ? pop_finding(all, ranks, i) : NULL;
        if (sentence) {
            APPEND(all->memory, sentences, sentence);
        }
    }
    return sentences;
}

static const char *sizes_text(arena *memory, number_list sizes) {
    text_list words = {0};
    sort_numbers(sizes.items, sizes.count);
    for (int i = 0; i < sizes.count; i++) {
        APPEND(memory, words, quantity_text(memory, QUANTITY_COUNT, sizes.items[i]));
    }
    return listed(memory, words, sizes.count);
}

static const char *series_winners(const results *all, const ranking *rankings, const char *series,
                                  int league) {
    text_list names = {0};
    number_list *sizes = NEW(all->memory, number_list, all->scenarios.count);
    const char *unit = "";
    for (int i = 0; i < all->scenarios.count; i++) {
        const scenario_result *scenario = all->scenarios.items[i];
        if (scenario_in_series(scenario, series) && league_has_winner(&rankings[i], league)) {
            const char *name = rankings[i].leagues[league].items[0].result->name;
            int index = text_intern(all->memory, &names, name);
            APPEND(all->memory, sizes[index], scenario->stored.series_value);
            unit = scenario->stored.series_axis;
        }
    }
    for (int i = 0; i < names.count; i++) {
        names.items[i] = formatted(all->memory, "%s at %s %s", names.items[i],
                                   sizes_text(all->memory, sizes[i]), unit);
    }
    return joined(all->memory, names, "; ");
}

const char *series_finding(const results *all, const ranking *rankings, const char *series) {
    const char *single = series_winners(all, rankings, series, SINGLE_SEARCH);
    const char *restarted = series_winners(all, rankings, series, WITH_RESTARTS);
    const char *parts[] = {
        *single ? formatted(all->memory, "The leader%s is %s.",
                            *restarted ? " with a single search" : "", single)
                : "",
        *restarted ? formatted(all->memory, "The leader with restarts is %s.", restarted) : "",
        *single || *restarted ? "" : "No solver solves any problem."};
    return joined(all->memory, (text_list){parts, 3}, " ");
}

typedef double variant_measure(const variant_result *result);

static double crashes(const variant_result *result) {
    return result->quality.outcomes[OUTCOME_CRASHED];
}

static double invalid_answers(const variant_result *result) {
    return result->quality.outcomes[OUTCOME_INVALID];
}

/* A rare disagreement at the very edge of the tolerance is left to the tables. */
static double frequent_false_successes(const variant_result *result) {
    double rate = result->quality.false_success_rate;
    return rate > NEGLIGIBLE_RATE_GAP ? rate : 0;
}

static double timed_answers_differ(const variant_result *result) {
    return result->timed_answers_match == 0;
}

static double undetermined(const variant_result *result) {
    return result->quality.outcomes[OUTCOME_UNDETERMINED];
}

static double partial_answers(const variant_result *result) {
    return result->quality.problems < result->scenario->stored.problems ? result->quality.problems
                                                                        : 0;
}

static double timed_elsewhere(const variant_result *result) {
    return result->speed.rounds.count > 0 && !timed_with_the_rest(result);
}

/* Appends "LEAD: a (3) and b (5).", each solver with the most of any of its variants, unless all
 * measure 0. QUANTITY_TEXT gives the names alone. */
static void name_those(text_list *sentences, const ranking *ranks, const char *lead,
                       variant_measure *measure, quantity kind) {
    arena *memory = ranks->scenario->run->memory;
    text_list names = {0};
    double *most = NEW(memory, double, ranks->scenario->variants.count);
    for (int i = 0; i < ranks->scenario->variants.count; i++) {
        const variant_result *result = ranks->scenario->variants.items[i];
        if (measure(result) > 0) {
            int index = text_intern(memory, &names, result->name);
            most[index] = fmax(most[index], measure(result));
        }
    }
    for (int i = 0; kind != QUANTITY_TEXT && i < names.count; i++) {
        names.items[i] =
            formatted(memory, "%s (%s)", names.items[i], quantity_text(memory, kind, most[i]));
    }
    if (names.count > 0) {
        APPEND(memory, *sentences,
               formatted(memory, "%s: %s.", lead, listed(memory, names, NAMES_SHOWN)));
    }
}

text_list scenario_faults(const ranking *ranks) {
    text_list sentences = {0};
    name_those(&sentences, ranks, "Crashed or hung", crashes, QUANTITY_COUNT);
    name_those(&sentences, ranks, "Invalid answers", invalid_answers, QUANTITY_COUNT);
    name_those(&sentences, ranks, "Claims of success that the judge refused",
               frequent_false_successes, QUANTITY_RATE);
    name_those(&sentences, ranks, "Gave other answers when timed, so speed is not ranked",
               timed_answers_differ, QUANTITY_TEXT);
    return sentences;
}

static void remark_on_absent(text_list *sentences, const scenario_result *scenario) {
    arena *memory = scenario->run->memory;
    text_list reasons = {0};
    text_list *names = NEW(memory, text_list, scenario->absent.count);
    for (int i = 0; i < scenario->absent.count; i++) {
        const variant_result *result = scenario->absent.items[i];
        bool others_ran = false;
        for (int k = 0; k < scenario->variants.count; k++) {
            others_ran = others_ran || strcmp(scenario->variants.items[k]->name, result->name) == 0;
        }
        int reason =
            text_intern(memory, &reasons, result->variant.skipped ? result->variant.skipped : "");
        text_intern(memory, &names[reason],
                    others_ran ? formatted(memory, "%s (%s)", result->name, variant_build(result))
                               : result->name);
    }
    for (int i = 0; i < reasons.count; i++) {
        const char *who = listed(memory, names[i], NAMES_SHOWN);
        APPEND(memory, *sentences,
               *reasons.items[i] ? formatted(memory, "Skipped %s: %s.", who, reasons.items[i])
                                 : formatted(memory, "Not yet run: %s.", who));
    }
}

text_list scenario_remarks(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    text_list sentences = {0};
    if (ranks->shown.count > 0) {
        const quality_result *quality = &ranks->shown.items[0]->quality;
        if (ranks->by_excess) {
            APPEND(memory, sentences,
                   "Every target is proved unreachable, so solvers are ranked by their error "
                   "beyond the least possible.");
        } else if (quality->attainable < quality->problems) {
            APPEND(memory, sentences,
                   formatted(memory, "Proved unreachable: %s, so at most %s can be solved.",
                             counted(memory, quality->problems - quality->attainable, "target"),
                             quantity_text(memory, QUANTITY_RATE,
                                           quality->attainable / quality->problems)));
        }
        if (quality->unknown > 0) {
            APPEND(memory, sentences,
                   formatted(memory,
                             "Of unknown reachability: %s. A failure or local minimum at one of "
                             "these may only mean that no solution exists.",
                             counted(memory, quality->unknown, "target")));
        }
    }
    name_those(&sentences, ranks, "Outcomes that the judge left undetermined", undetermined,
               QUANTITY_COUNT);
    name_those(&sentences, ranks, "Judged on only some of the problems", partial_answers,
               QUANTITY_COUNT);
    name_those(&sentences, ranks, "Timed on another CPU, so speed is not ranked", timed_elsewhere,
               QUANTITY_TEXT);
    remark_on_absent(&sentences, ranks->scenario);
    return sentences;
}

void append_run_cautions(text_list *sentences, const run_result *run, bool several) {
    arena *memory = run->memory;
    const char *subject = several ? formatted(memory, "The run %s", run->name) : "This run";
    const char *shard = run_fact(run, "shard", "");
    if (!run_is_complete(run)) {
        APPEND(memory, *sentences,
               formatted(memory,
                         "%s is unfinished, and its figures cover only the work done so far. "
                         "Repeat its command with --resume to complete it.",
                         subject));
    }
    if (*shard && strcmp(shard, "0/1") != 0) {
        APPEND(
            memory, *sentences,
            formatted(memory, "%s is shard %s. 'ikbench merge' joins the shards.", subject, shard));
    }
    if (run->warnings.count > 0) {
        APPEND(memory, *sentences,
               formatted(memory, "%s may have unsound timings, because %s.", subject,
                         joined(memory, run->warnings, "; ")));
    }
}

text_list run_cautions(const results *all) {
    text_list sentences = {0};
    for (int i = 0; i < all->runs.count; i++) {
        append_run_cautions(&sentences, all->runs.items[i], all->runs.count > 1);
    }
    return sentences;
}
