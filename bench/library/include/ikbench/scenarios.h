/* The ikbench scenario library: load rigs and scenarios, generate their problems, and judge
 * answers. Link it with the solver library, whose types and conventions it shares.
 *
 * It prints nothing, never ends the program and starts no threads. Whatever it makes is immutable,
 * and may be shared between threads.
 *
 * A struct that starts with `size` may gain fields at its end. In one that you fill, set `size` to
 * its sizeof and zero the fields that you do not use, as the ikbs_default_ functions do. In one
 * that the library gives you, `size` says which fields it has; never copy such a struct. */
#ifndef IKBENCH_SCENARIOS_H
#define IKBENCH_SCENARIOS_H

#include <ikbench/ikbench.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Loading ---- */

typedef struct ikbs_load_options {
    size_t size;
    /* Called on the loading thread. The message lasts for the call. NULL drops warnings. */
    void (*warn)(void *context, const char *message);
    void *warn_context;

    /* Each is the text of the command line's flag of that name, such as "1mm" for --tol-pos, and
     * takes the place of a scenario's own value. NULL leaves that alone. */
    const char *rig, *base;
    const char *const *tips;
    int tip_count;
    const char *targets, *columns, *start, *tol_pos, *tol_rot;
    const char *count, *seed, *clip, *bvh_positions;
    const char *match, *offset, *starts;
    const char *srdf, *spheres, *scene, *problems;
    bool track, self_collision;
    const char *terrain, *terrain_size, *retarget;
    const char *grid, *orientations;
} ikbs_load_options;

static inline ikbs_load_options ikbs_default_load_options(void) {
    ikbs_load_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

/* Reads a URDF, MJCF, BVH, glTF, GLB, FBX or YAML file, or makes the built-in rig of that name.
 * Free it with ikb_rig_destroy(). `metres_per_unit`, unless NULL, gets 0 where the file does not
 * say. Of `options`, which may be NULL, only the warnings and `bvh_positions` apply. */
IKB_API ikb_status ikbs_rig_load(ikb_rig **rig, double *metres_per_unit, const char *source,
                                 const ikbs_load_options *options, ikb_error *error);

/* Belongs to its suite, with all that it points to. */
typedef struct ikbs_scenario {
    size_t size;
    const char *name, *description;
    const ikb_rig *rig;     /* all of it, as loaded; starts and answers are of the task's rig */
    double metres_per_unit; /* 0 where the rig's file does not say */
    const ikb_task *task;
    uint64_t count; /* of problems; a multiple of `frames` */
    /* Above 1, the problems are clips: problem = clip * frames + frame. A solver that tracks starts
     * each frame but the first from its answer to the one before. */
    int frames;
    double frame_time;          /* seconds */
    const char *const *solvers; /* the specs that the scenario lists */
    int solver_count;
    /* If not 0, every frame has a start of its own, the animated pose, and not an answer. */
    int64_t starts_from_animation;
} ikbs_scenario;

typedef struct ikbs_suite ikbs_suite;

/* Loads a YAML file, or a built-in suite or scenario; one scenario is a suite of one. With a NULL
 * `source`, the options' `rig` and `tips` make one. `options` may be NULL. */
IKB_API ikb_status ikbs_suite_load(ikbs_suite **suite, const char *source,
                                   const ikbs_load_options *options, ikb_error *error);
IKB_API void ikbs_suite_destroy(ikbs_suite *suite);
IKB_API int ikbs_suite_count(const ikbs_suite *suite);
/* NULL for an index out of range. */
IKB_API const ikbs_scenario *ikbs_suite_scenario(const ikbs_suite *suite, int index);

/* Visits each scenario of each built-in suite. The strings last for the call. */
IKB_API ikb_status ikbs_builtins_visit(void (*visit)(void *context, const char *suite,
                                                     const char *name, const char *description),
                                       void *context, ikb_error *error);

/* ---- Problems ---- */

typedef struct ikbs_problems {
    size_t size;
    /* The count, starts, targets, seed, ids, and any blends, durations and obstacles. To solve it,
     * take a copy with ikb_batch_slice(), and give that `answers` and `results`. */
    const ikb_batch *batch;
    const double *true_poses; /* the poses that the targets were taken from, or NULL */
    uint64_t hash; /* over any split of a scenario, these add up to a run's `problem_hash` */
} ikbs_problems;

/* Makes `count` problems from number `first`, both in whole clips. Each depends on the scenario and
 * its own number alone. The suite must outlive them. */
IKB_API ikb_status ikbs_problems_generate(ikbs_problems **problems, const ikbs_scenario *from,
                                          uint64_t first, size_t count, ikb_error *error);
IKB_API void ikbs_problems_destroy(ikbs_problems *problems);

/* ---- Judging ---- */

/* The numbers that a run stores. Later releases may add more. */
typedef enum ikbs_outcome {
    IKBS_SOLVED,
    IKBS_UNFINISHED,
    IKBS_SADDLE,
    IKBS_LIMIT_TRAPPED,
    IKBS_LOCAL_MINIMUM,
    IKBS_UNDETERMINED,
    IKBS_UNREACHABLE,
    IKBS_INVALID,
    IKBS_CRASHED, /* only a run gives this */
    IKBS_COLLIDING,
    IKBS_INCOMPLETE /* only a run gives this, to a list of solutions */
} ikbs_outcome;

/* As `ikbench judge` prints it, such as "limit-trapped". NULL for a number that is no outcome. */
IKB_API const char *ikbs_outcome_name(int32_t number);

/* Your arrays, with one value for each problem. Any may be NULL. */
typedef struct ikbs_verdicts {
    size_t size;
    int32_t *outcomes;
    /* The worst over the goals; NaN for an answer that is not finite. */
    double *position_errors, *rotation_errors;
    /* The least signed distance, less the margins: negative where the answer collides. NaN for an
     * answer that is not finite, or a task without collisions. */
    double *clearances;
} ikbs_verdicts;

static inline ikbs_verdicts ikbs_default_verdicts(void) {
    ikbs_verdicts verdicts;
    memset(&verdicts, 0, sizeof verdicts);
    verdicts.size = sizeof verdicts;
    return verdicts;
}

/* `answers` has a pose of the task's rig for each problem. */
IKB_API ikb_status ikbs_judge_problems(const ikbs_verdicts *verdicts, const ikbs_problems *problems,
                                       const double *answers, ikb_error *error);
/* Judges the `answers` of a batch of your own against its `targets`. Joints that the task holds
 * still must keep their values in `starts`, with `blends` or without. A task without such
 * joints needs no `starts`. Refuses a target that is not finite, or whose rotation is zero.
 * Where each problem brings obstacles of its own, the batch needs `obstacles`. */
IKB_API ikb_status ikbs_judge_batch(const ikbs_verdicts *verdicts, const ikb_task *task,
                                    const ikb_batch *batch, ikb_error *error);

#ifdef __cplusplus
}
#endif

#endif
