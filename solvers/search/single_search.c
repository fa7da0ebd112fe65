/* A lone search is returned just as the method gave it. With restarts, each answer is first brought
 * within the limits, a claim that does not survive this counts as a failure, and if every search
 * fails the closest answer is kept. */
#include "solvers/search/single_search.h"

#include <stdlib.h>

#include "solvers/core/collisions.h"
#include "solvers/core/error.h"
#include "solvers/core/miss.h"
#include "solvers/core/options.h"
#include "solvers/search/seeds.h"

/* As for the built-in solvers: a goal that holds less than this share of the error is only being
 * disturbed by the others. */
#define MINOR_SHARE 0.01

struct single_search {
    arena memory;
    const ikb_method *method;
    void *state;
    const ikb_task *task;
    const ikb_rig *rig;
    size_t pose_size;
    int goal_count;
    int32_t iterations, restarts;
    bool by_limb;
    seeds *seeds; /* NULL unless the method is iterative */

    double *start, *found, *unclamped; /* a pose each */
    ikb_transform *frames;
    double *goal_merits; /* zero for a goal that is met */
    bool *failed;
};

static int32_t count_option(const ikb_options *options, const char *name) {
    return (int32_t)fmin(fmax(ikb_option_value(options, name), 0), INT32_MAX);
}

ikb_status single_search_create(single_search **search, const ikb_method *method, void *state,
                                const ikb_task *task, const ikb_options *options,
                                ikb_error *error) {
    single_search *self = *search = calloc(1, sizeof *self);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    self->method = method;
    self->state = state;
    self->task = task;
    self->rig = ikb_task_rig(task);
    self->pose_size = (size_t)ikb_rig_pose_size(self->rig);
    self->goal_count = ikb_task_settings(task)->goal_count;
    self->start = ARENA_NEW(&self->memory, double, self->pose_size);
    self->found = ARENA_NEW(&self->memory, double, self->pose_size);
    if (method_gains_restarts(method)) {
        self->iterations = count_option(options, "iterations");
        self->restarts = count_option(options, "restarts");
        self->by_limb = count_option(options, "limbs") != 0;
        self->seeds = seeds_create(task, options, &self->memory);
        self->unclamped = ARENA_NEW(&self->memory, double, self->pose_size);
        self->frames = ARENA_NEW(&self->memory, ikb_transform, ikb_rig_joint_count(self->rig));
        self->goal_merits = ARENA_NEW(&self->memory, double, self->goal_count);
        self->failed = ARENA_NEW(&self->memory, bool, self->goal_count);
    }
    return self->memory.failed ? FAIL_MEMORY(error) : IKB_OK;
}

void single_search_destroy(single_search *search) {
    if (search) {
        arena_free(search->memory);
        free(search);
    }
}

size_t single_search_table_bytes(const single_search *search) {
    return search->seeds ? seeds_table_bytes(search->seeds) : 0;
}

typedef struct assessment {
    double merit; /* not finite for an answer that is not */
    bool solved;
} assessment;

/* Measures `found`, goal by goal. */
static assessment assess(single_search *self, const ikb_target *targets) {
    const ikb_task_config *settings = ikb_task_settings(self->task);
    ikb_forward_kinematics(self->frames, self->rig, self->found);
    assessment result = {.solved = true};
    double total_energy = 0;
    for (int g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        goal_miss off = miss_of(goal, &targets[g], goal_tip_frame(goal, self->frames));
        double reaches = off.distance / ikb_task_reach(self->task);
        double energy = (off.distance * off.distance + off.angle * off.angle) / 2;
        bool met = settings->energy_tolerance > 0
                       ? energy < settings->energy_tolerance / self->goal_count
                       : miss_is_tolerated(off, self->task, goal);
        double merit = goal->position_weight * reaches * reaches +
                       goal->rotation_weight * off.angle * off.angle;
        self->goal_merits[g] = met ? 0 : merit;
        result.solved = result.solved && met;
        result.merit += merit;
        total_energy += energy;
    }
    result.solved = result.solved || total_energy < settings->energy_tolerance;
    return result;
}

/* Brings `found` within the limits. False if it had to move. */
static bool confine(single_search *self) {
    memcpy(self->unclamped, self->found, self->pose_size * sizeof(double));
    ikb_pose_clamp(self->found, self->rig);
    bool kept = true;
    for (size_t i = 0; kept && i < self->pose_size; i++) {
        kept = self->found[i] == self->unclamped[i];
    }
    return kept;
}

static void draw_start(single_search *self, const ikb_problem *problem, int number,
                       const bool *failed) {
    seed_request request = {problem->seed, problem->id, number, problem->targets, failed};
    seeds_draw(self->seeds, self->start, &request);
}

/* The next search keeps what it can of `found`, whose merit this is. */
static void restart(single_search *self, const ikb_problem *problem, int number, double merit) {
    double share = number % WHOLE_TREE_PERIOD == 0 ? 0 : MINOR_SHARE;
    for (int g = 0; g < self->goal_count; g++) {
        self->failed[g] = self->goal_merits[g] > share * merit;
    }
    bool by_limb = self->by_limb && isfinite(merit);
    if (by_limb) {
        memcpy(self->start, self->found, self->pose_size * sizeof(double));
    }
    draw_start(self, problem, number, by_limb ? self->failed : NULL);
}

/* Runs one search into `found`, within what is left of the budget, and gives the method's claim. */
static bool search_once(single_search *self, ikb_problem *problem, ikb_result *total,
                        int64_t *remaining) {
    problem->iterations = *remaining < self->iterations ? (int32_t)*remaining : self->iterations;
    ikb_result result = {.searches = 1};
    memcpy(self->found, self->start, self->pose_size * sizeof(double));
    self->method->solve_one(self->state, problem, self->found, &result);
    int64_t sum = (int64_t)total->iterations + result.iterations;
    total->iterations = sum < INT32_MAX ? (int32_t)sum : INT32_MAX;
    total->searches += result.searches;
    total->solved = result.solved;
    *remaining -=
        self->method->flags & IKB_METHOD_BLACK_BOX ? problem->iterations : result.iterations;
    return result.solved;
}

static void search_with_restarts(single_search *self, ikb_problem *problem, int64_t remaining,
                                 double *answer, ikb_result *total) {
    double best = NAN;
    for (int number = 1;; number++) {
        bool claimed = search_once(self, problem, total, &remaining);
        bool stands = confine(self) && claimed;
        assessment found = stands ? (assessment){0, true} : assess(self, problem->targets);
        /* Of collisions, only the method knows. */
        found.solved &= stands || !ikb_task_settings(self->task)->collisions;
        if (found.solved || found.merit < best || isnan(best)) {
            memcpy(answer, self->found, self->pose_size * sizeof(double));
            best = found.merit;
        }
        total->solved = found.solved;
        if (found.solved || number > self->restarts || remaining <= 0) {
            return;
        }
        restart(self, problem, number, found.merit);
    }
}

void single_search_solve(single_search *search, const ikb_batch *batch) {
    size_t pose_bytes = search->pose_size * sizeof(double);
    for (size_t i = 0; i < batch->count; i++) {
        memcpy(search->start, batch->starts + i * search->pose_size, pose_bytes);
        ikb_problem problem = {.size = sizeof problem,
                               .start = search->start,
                               .targets = batch->targets + i * (size_t)search->goal_count,
                               .seed = batch->seed,
                               .id = batch->ids ? batch->ids[i] : batch->first_id + i,
                               .obstacles = batch_obstacles(batch, search->task, i)};
        double *answer = batch->answers + i * search->pose_size;
        int64_t remaining = batch->budget < 0 ? INT64_MAX : batch->budget;
        batch->results[i] = (ikb_result){0};
        if (search->seeds && seeds_replace_start(search->seeds)) {
            draw_start(search, &problem, 0, NULL);
        }
        if (search->restarts > 0) {
            search_with_restarts(search, &problem, remaining, answer, &batch->results[i]);
        } else {
            search_once(search, &problem, &batch->results[i], &remaining);
            memcpy(answer, search->found, pose_bytes);
        }
    }
}
