/* How a scenario's problems are made: its `targets`, `start` and `blend`. */
#ifndef IKBENCH_LOADER_PROBLEM_CONFIG_H
#define IKBENCH_LOADER_PROBLEM_CONFIG_H

#include "scenarios/formats/tables.h"
#include "scenarios/loader/scenario.h"
#include "scenarios/loader/singular.h"
#include "scenarios/settings/tree.h"

typedef enum target_source {
    FROM_POSES,
    FROM_BALL,
    FROM_SHELL,
    FROM_BEYOND,
    FROM_SINGULAR,
    FROM_PATH,
    FROM_CLIP,
    FROM_FILE,
    FROM_REQUESTS,
    FROM_GRID
} target_source;

typedef enum start_rule {
    START_FIXED,
    START_RANDOM,
    START_ON_PATH,
    START_OF_REQUEST,
    START_FROM_TABLE,
    START_FROM_ANIMATION,
    START_OF_CHARACTER /* which follows a table */
} start_rule;

typedef struct fixed_pole {
    bool is_given;
    double point[3];
} fixed_pole;

typedef struct problem_config {
    target_source source;
    double radius[2]; /* ball, shell and beyond: in shares of the chain's greatest extent */
    double speed;     /* path */
    bool is_halton;   /* poses */
    const struct quat *orientations; /* grid: of each cell */
    target_table table;
    bool has_windows; /* its clips are cut from one path, and so are not independent */
    singularity_list singularities;
    fixed_pole *poles; /* one per goal */

    start_rule start_rule;
    double *start;     /* a pose within limits, whatever the rule */
    pose_table starts; /* START_FROM_TABLE: a row for every `start_span` problems */
    uint64_t start_span;
    bool has_blend;
    double blend;
} problem_config;

/* Sets the config's source. Comes first, since the source decides what goals match by default. */
ikb_status problem_config_read_source(problem_config *config, const setting *targets,
                                      ikb_error *error);
/* Reads the rest, with the count, seed and frames, once the scenario has its task. */
ikb_status problem_config_read(scenario *self, const setting *root, length_units units,
                               ikb_error *error);

ikb_status start_refuse_animation(const setting *start, ikb_error *error);

static inline bool source_is_volume(target_source source) {
    return source == FROM_BALL || source == FROM_SHELL || source == FROM_BEYOND;
}

#endif
