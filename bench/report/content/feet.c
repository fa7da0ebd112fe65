#include "bench/report/content/feet.h"

#include "bench/report/format.h"

#define SOFTEN ":soften="

bool ranking_places_feet(const ranking *ranks) {
    return ranks->shown.count > 0 &&
           !isnan(motion_figure_of(ranks->shown.items[0], "slide_before"));
}

bool is_foot_figure(const char *column) {
    return strcmp(column, "slide_before") == 0 || strcmp(column, "slide_after") == 0 ||
           strcmp(column, "foot_slide") == 0 || strcmp(column, "foot_float") == 0;
}

/* In millimetres or millimetres a second, of which a tenth is finer than anyone sees. */
static const char *foot_text(const variant_result *result, const char *column) {
    return formatted(result->run->memory, "%.1f", motion_figure_of(result, column));
}

static const char *rate_text(const variant_result *result, double rate) {
    return quantity_text(result->run->memory, QUANTITY_RATE, rate);
}

static const char *slide_finding(const ranking *ranks) {
    const variant_result *result = ranks->shown.items[0];
    for (int i = 1; i < ranks->shown.count; i++) {
        const variant_result *other = ranks->shown.items[i];
        if (motion_figure_of(other, "slide_after") < motion_figure_of(result, "slide_after")) {
            result = other;
        }
    }
    arena *memory = result->run->memory;
    const char *least = foot_text(result, "slide_after");
    int alike = 0;
    for (int i = 0; i < ranks->shown.count; i++) {
        alike += strcmp(foot_text(ranks->shown.items[i], "slide_after"), least) == 0;
    }
    const char *rank = ranks->shown.count == 1       ? ""
                       : alike == ranks->shown.count ? ", as with every solver"
                       : alike > 1 ? formatted(memory, ", the least, which %d solvers share", alike)
                                   : ", the least of any solver";
    const char *floating =
        isnan(motion_figure_of(result, "foot_float"))
            ? ""
            : formatted(memory, " They float by %s mm with it.", foot_text(result, "foot_float"));
    return formatted(memory,
                     "Planted feet slide at %s mm/s in the clip, and at %s mm/s after %s%s.%s",
                     foot_text(result, "slide_before"), least, result->name, rank, floating);
}

/* The same solver without its option `soften`, or NULL. */
static const variant_result *unsoftened(const ranking *ranks, const variant_result *soft) {
    const char *spec = soft->variant.solver;
    const char *option = strstr(spec, SOFTEN);
    for (int i = 0; option && i < ranks->shown.count; i++) {
        const char *other = ranks->shown.items[i]->variant.solver;
        if (strlen(other) == (size_t)(option - spec) && strncmp(other, spec, strlen(other)) == 0) {
            return ranks->shown.items[i];
        }
    }
    return NULL;
}

/* A softened limb misses on purpose, so its solve rate alone would mislead. */
static const char *soften_finding(const variant_result *soft, const variant_result *hard) {
    arena *memory = soft->run->memory;
    double before = motion_figure_of(hard, "pop_rate");
    double after = motion_figure_of(soft, "pop_rate");
    const char *effect =
        after >= before ? "does not lessen"
        : after > 0     ? formatted(memory, "removes %s of", rate_text(soft, 1 - after / before))
                        : "cures";
    const char *floating =
        isnan(motion_figure_of(soft, "foot_float"))
            ? ""
            : formatted(memory, ", and planted feet float by %s mm against %s mm",
                        foot_text(soft, "foot_float"), foot_text(hard, "foot_float"));
    const char *cost =
        soft->quality.solved.value < hard->quality.solved.value
            ? formatted(
                  memory,
                  " It stops short of targets near full extension, so it solves %s against %s%s.",
                  rate_text(soft, soft->quality.solved.value),
                  rate_text(hard, hard->quality.solved.value), floating)
            : "";
    return formatted(memory, "Soft reach %s the pops of %s: %s of frames with %s, against %s.%s",
                     effect, hard->name, rate_text(soft, after), soft->name,
                     rate_text(hard, before), cost);
}

void append_foot_findings(text_list *findings, const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    if (ranking_places_feet(ranks)) {
        APPEND(memory, *findings, slide_finding(ranks));
    }
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *hard = unsoftened(ranks, ranks->shown.items[i]);
        if (hard && motion_figure_of(hard, "pop_rate") > 0) {
            APPEND(memory, *findings, soften_finding(ranks->shown.items[i], hard));
        }
    }
}
