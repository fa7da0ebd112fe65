/* Small rigs, and batches of problems on them, for the tests of the solver library. */
#ifndef IKBENCH_TESTS_SOLVERS_FIXTURES_H
#define IKBENCH_TESTS_SOLVERS_FIXTURES_H

#include <ikbench/plugin.h>

#include "solvers/core/geometry.h"
#include "tests/testing.h"

enum { SKETCH_JOINTS = 40, SKETCH_GOALS = 6, SKETCH_VALUES = 7 * SKETCH_JOINTS };

/* A task's rig may have more, for its reversed joints and its tools. */
enum { TASK_JOINTS = 2 * SKETCH_JOINTS + SKETCH_GOALS };

/* A rig and a task under construction. Start from sketch_begin(). */
typedef struct sketch {
    ikb_joint joints[SKETCH_JOINTS];
    char names[SKETCH_JOINTS][16];
    ikb_goal goals[SKETCH_GOALS];
    ikb_task_config config;
    int count;
} sketch;

void sketch_begin(sketch *self, double position_tolerance, double rotation_tolerance);
/* Both add to the joint added last. */
ikb_joint *sketch_joint(sketch *self, ikb_joint_kind kind, vec3 offset, vec3 axis);
ikb_goal *sketch_goal(sketch *self, ikb_match match);
/* Free balls along z, and a fixed tip. */
void sketch_balls(sketch *self, const double *lengths, int count);
/* A six-hinge arm with offsets, whose elbow has limits. */
void sketch_arm(sketch *self, double scale);
/* A tree of every kind of joint, with oblique axes and limits, and a pose goal on each branch. */
void sketch_random(sketch *self, uint64_t seed, int branches, bool with_mimic);
ikb_task *sketch_task(sketch *self);

/* Problems from the mid-range pose to the tips of random poses, with room for the answers. */
typedef struct trial {
    ikb_task *task;
    size_t pose_size, goal_count;
    double *starts;
    ikb_target *targets;
    ikb_batch batch;
    const char *declined_by; /* the solvers that must decline the task, between spaces; or NULL */
} trial;

trial trial_create(sketch *from, size_t count);
void trial_destroy(trial *self);
/* NULL for a solver in `declined_by`. The test fails if one of those takes the task, or if any
 * other declines it. */
ikb_solver *trial_solver(const trial *self, const ikb_solver_config *config);
/* Solves the batch with trial_solver(), and gives false if there is none. */
bool trial_solve(trial *self, const ikb_solver_config *config);
const double *trial_answer(const trial *self, size_t problem);
/* By double-precision forward kinematics, with no regard to the solver's claim. */
double trial_position_error(const trial *self, size_t problem);
bool trial_within_limits(const trial *self, size_t problem);
bool trial_solved(const trial *self, size_t problem);
size_t trial_solved_count(const trial *self);

/* Steps through every built-in variant that runs here, of the solvers whose flags include
 * `flags`, or of the one named. Start from {0}. */
typedef struct variant_walk {
    int index;
    const ikb_method *method;
    ikb_solver_config config;
    char spec[160];
} variant_walk;

bool next_variant(variant_walk *walk, const char *name, unsigned flags, const char *options);

#define EACH_ITERATIVE(walk, options)                                                              \
    for (variant_walk walk = {0}; next_variant(&(walk), NULL, IKB_METHOD_ITERATIVE, options);)
#define EACH_VARIANT(walk, name, options)                                                          \
    for (variant_walk walk = {0}; next_variant(&(walk), name, 0, options);)

/* Names the variant when it fails. */
#define assert_for(walk, condition)                                                                \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_test("%s, %s %s: %s", (walk).spec, ikb_isa_name((walk).config.isa),               \
                      (walk).config.precision == IKB_F32 ? "f32" : "f64", #condition);             \
        }                                                                                          \
    } while (0)

#endif
