/* A lone search is returned just as the method gave it. With restarts, each answer is first brought
 * within the limits, a claim that does not survive this counts as a failure, and if every search
 * fails the closest answer is kept. */
#include "solvers/single_search.h"

#include <stdlib.h>

#include "solvers/kinematics/joint.h"
#include "solvers/support/error.h"
#include "solvers/support/random.h"

struct single_search {
    const ikb_method *method;
    void *state;
    const ikb_task *task;
    const ikb_rig *rig;
    size_t pose_size;
    int goal_count;
    int32_t iterations, restarts;
    bool by_limb;

    double *start, *found, *drawn; /* a pose each */
    ikb_transform *frames;
    bool *redraws; /* per joint */
};

const ikb_option *single_search_options(const ikb_method *method) {
    static const ikb_option options[] = {
        {"iterations", IKB_OPTION_INTEGER, 100, 0, 1e7, "most iterations in one search"},
        {"restarts", IKB_OPTION_INTEGER, 0, 0, 1e6, "further searches after a failure"},
        {"limbs", IKB_OPTION_FLAG, 1, 0, 1, "restart only the limbs that failed"},
        {0}};
    return !method->solve_batch && (method->flags & IKB_METHOD_ITERATIVE) ? options : NULL;
}

static int32_t count_option(const ikb_options *options, const char *name) {
    double value = ikb_option_value(options, name);
    return isnan(value) ? 0 : (int32_t)fmin(fmax(value, 0), INT32_MAX);
}

ikb_status single_search_create(single_search **search, const ikb_method *method, void *state,
                                const ikb_task *task, const ikb_options *options,
                                ikb_error *error) {
    single_search *self = *search = malloc(sizeof *self);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    const ikb_rig *rig = ikb_task_rig(task);
    size_t pose_size = (size_t)ikb_rig_pose_size(rig);
    size_t joint_count = (size_t)ikb_rig_joint_count(rig);
    *self = (single_search){
        .method = method,
        .state = state,
        .task = task,
        .rig = rig,
        .pose_size = pose_size,
        .goal_count = ikb_task_settings(task)->goal_count,
        .iterations = count_option(options, "iterations"),
        .restarts = single_search_options(method) ? count_option(options, "restarts") : 0,
        .by_limb = count_option(options, "limbs") != 0,
        .start = calloc(pose_size, sizeof *self->start),
        .found = calloc(pose_size, sizeof *self->found),
        .drawn = calloc(pose_size, sizeof *self->drawn),
        .frames = calloc(joint_count, sizeof *self->frames),
        .redraws = calloc(joint_count, sizeof *self->redraws)};
    bool allocated = self->start && self->found && self->drawn && self->frames && self->redraws;
    return allocated ? IKB_OK : FAIL_MEMORY(error);
}

void single_search_destroy(single_search *search) {
    if (search) {
        free(search->start);
        free(search->found);
        free(search->drawn);
        free(search->frames);
        free(search->redraws);
        free(search);
    }
}

typedef struct goal_error {
    double distance, angle;
} goal_error;

static goal_error measure_goal(const ikb_goal *goal, const ikb_target *target, frame tip) {
    vec3 sight = vec3_sub(vec3_read(target->position), tip.position);
    goal_error off = {0, 0};
    if (goal->match == IKB_MATCH_POSITION || goal->match == IKB_MATCH_POSE) {
        off.distance = vec3_length(sight);
    }
    if (goal->match == IKB_MATCH_AIM) {
        vec3 facing = quat_rotate(tip.rotation, vec3_read(goal->forward));
        off.angle = atan2(vec3_length(vec3_cross(facing, sight)), vec3_dot(facing, sight));
    } else if (goal->match != IKB_MATCH_POSITION) {
        quat turn = quat_mul(quat_inverse(tip.rotation), quat_read(target->rotation));
        off.angle = vec3_length(quat_log(turn));
    }
    return off;
}

static void mark_limb(single_search *self, int tip) {
    for (int i = tip; i >= 0; i = ikb_rig_joint(self->rig, i)->parent) {
        int leader = ikb_rig_joint(self->rig, i)->leader;
        self->redraws[leader >= 0 ? leader : i] = true;
    }
}

typedef struct assessment {
    double merit; /* not finite for an answer that is not */
    bool solved;
} assessment;

/* Measures `found`, and marks the joints above every goal that it misses. */
static assessment assess(single_search *self, const ikb_target *targets) {
    const ikb_task_config *settings = ikb_task_settings(self->task);
    ikb_forward_kinematics(self->frames, self->rig, self->found);
    memset(self->redraws, 0, (size_t)ikb_rig_joint_count(self->rig) * sizeof *self->redraws);
    assessment result = {.solved = true};
    double total_energy = 0;
    for (int g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        goal_error off = measure_goal(goal, &targets[g], frame_read(&self->frames[goal->tip]));
        double reaches = off.distance / ikb_task_reach(self->task);
        double energy = (off.distance * off.distance + off.angle * off.angle) / 2;
        bool met = settings->energy_tolerance > 0
                       ? energy < settings->energy_tolerance / self->goal_count
                       : off.distance <= settings->position_tolerance &&
                             off.angle <= settings->rotation_tolerance;
        if (!met) {
            mark_limb(self, goal->tip);
        }
        result.solved = result.solved && met;
        result.merit += goal->position_weight * reaches * reaches +
                        goal->rotation_weight * off.angle * off.angle;
        total_energy += energy;
    }
    result.solved = result.solved || total_energy < settings->energy_tolerance;
    return result;
}

/* Brings `found` within the limits. False if it had to move. */
static bool confine(single_search *self) {
    memcpy(self->drawn, self->found, self->pose_size * sizeof(double));
    ikb_pose_clamp(self->found, self->rig);
    bool kept = true;
    for (size_t i = 0; kept && i < self->pose_size; i++) {
        kept = self->found[i] == self->drawn[i];
    }
    return kept;
}

/* Turns `start` into that of the next search. Joints that may not move keep their values, and so
 * does a floating root's position, which has no range to draw from. */
static void restart(single_search *self, const ikb_problem *problem, int number, bool keep_met) {
    ikb_pose_random(self->drawn, self->rig, random_mix(problem->seed + (uint64_t)number),
                    problem->id);
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(self->rig, i);
        int count = ikb_task_joint_moves(self->task, i) ? joint_value_count(joint) : 0;
        bool kept = keep_met && !self->redraws[i];
        const double *source = kept ? self->found : self->drawn;
        for (int value = !kept && joint->kind == IKB_FLOATING ? 3 : 0; value < count; value++) {
            int index = ikb_rig_pose_offset(self->rig, i) + value;
            self->start[index] = source[index];
        }
    }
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
        if (found.solved || found.merit < best || isnan(best)) {
            memcpy(answer, self->found, self->pose_size * sizeof(double));
            best = found.merit;
        }
        total->solved = found.solved;
        if (found.solved || number > self->restarts || remaining <= 0) {
            return;
        }
        restart(self, problem, number, self->by_limb && isfinite(found.merit));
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
                               .id = batch->ids ? batch->ids[i] : batch->first_id + i};
        double *answer = batch->answers + i * search->pose_size;
        int64_t remaining = batch->budget < 0 ? INT64_MAX : batch->budget;
        batch->results[i] = (ikb_result){0};
        if (search->restarts > 0) {
            search_with_restarts(search, &problem, remaining, answer, &batch->results[i]);
        } else {
            search_once(search, &problem, &batch->results[i], &remaining);
            memcpy(answer, search->found, pose_bytes);
        }
    }
}
