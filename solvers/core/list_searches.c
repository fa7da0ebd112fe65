#include "solvers/core/list_searches.h"

#include <ikbench/collisions.h>

#include "solvers/core/goal.h"
#include "solvers/core/joint.h"
#include "solvers/core/pose_distance.h"
#include "solvers/core/random.h"
#include "solvers/core/turns.h"

/* The searches of several problems share a call of the solver, so that its lanes stay full. */
enum { SHARED_ROWS = 4096, SHARED_VALUES = 1 << 16 };

/* A solution, and its squared distance from the start or from the nearest one kept. */
typedef struct candidate {
    const double *pose;
    double distance;
} candidate;

struct list_searches {
    const ikb_task *task;
    size_t searches, problems; /* in one call */
    size_t pose_size, goal_count, obstacle_count;
    pose_metric metric;
    turns turns;
    double same; /* a squared distance within which two solutions are one */

    /* A row for each search. */
    double *starts, *answers;
    ikb_target *targets;
    ikb_shape *obstacles;
    ikb_result *results;
    uint64_t *ids;

    candidate *waiting, *kept;
};

/* Near a singular pose, an error in the tip moves the joints by its square root. */
static double same_distance_squared(const ikb_task *task) {
    const ikb_task_config *settings = ikb_task_settings(task);
    double by_energy = sqrt(2 * settings->energy_tolerance);
    double loosest = 0;
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        double position = goal_position_tolerance(task, goal);
        double rotation = goal_rotation_tolerance(task, goal);
        if (goal_matches_position(goal)) {
            loosest = fmax(loosest, (by_energy > 0 ? by_energy : position) / ikb_task_reach(task));
        }
        if (goal->match != IKB_MATCH_POSITION) {
            loosest = fmax(loosest, by_energy > 0 ? by_energy : rotation);
        }
    }
    return 16 * fmin(loosest, 0.01);
}

list_searches *list_searches_create(const ikb_task *task, int searches, arena *memory) {
    list_searches *self = ARENA_NEW(memory, list_searches, 1);
    if (!self) {
        return NULL;
    }
    const ikb_task_config *settings = ikb_task_settings(task);
    self->task = task;
    self->searches = (size_t)searches;
    self->pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    self->goal_count = (size_t)settings->goal_count;
    self->obstacle_count =
        settings->collisions ? (size_t)settings->collisions->problem_obstacles : 0;
    size_t rows = SHARED_VALUES / (self->pose_size + self->obstacle_count + 1);
    rows = rows < SHARED_ROWS ? rows : SHARED_ROWS;
    self->problems = rows > self->searches ? rows / self->searches : 1;
    rows = self->problems * self->searches;
    self->metric = pose_metric_find(task, memory);
    self->turns = turns_find(task, memory);
    self->same = same_distance_squared(task);
    self->starts = ARENA_NEW(memory, double, rows * self->pose_size);
    self->answers = ARENA_NEW(memory, double, rows * self->pose_size);
    self->targets = ARENA_NEW(memory, ikb_target, rows * self->goal_count);
    self->obstacles = ARENA_NEW(memory, ikb_shape, rows * self->obstacle_count);
    self->results = ARENA_NEW(memory, ikb_result, rows);
    self->ids = ARENA_NEW(memory, uint64_t, rows);
    self->waiting = ARENA_NEW(memory, candidate, searches);
    self->kept = ARENA_NEW(memory, candidate, searches);
    return self;
}

static void keep_held_values(const list_searches *self, double *pose, const double *start) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    for (int i = 0; (size_t)self->metric.count < self->pose_size && i < ikb_rig_joint_count(rig);
         i++) {
        int place = ikb_rig_pose_offset(rig, i);
        if (place >= 0 && !ikb_task_joint_moves(self->task, i)) {
            memcpy(pose + place, start + place,
                   (size_t)joint_value_count(ikb_rig_joint(rig, i)) * sizeof *pose);
        }
    }
}

static void post_searches(list_searches *self, const ikb_batch *part, size_t problem) {
    const double *start = part->starts + problem * self->pose_size;
    uint64_t id = part->ids ? part->ids[problem] : part->first_id + problem;
    random_stream stream = random_start(part->seed, id);
    for (size_t search = 0; search < self->searches; search++) {
        size_t row = problem * self->searches + search;
        double *pose = self->starts + row * self->pose_size;
        self->ids[row] = random_bits(&stream);
        if (search == 0) {
            memcpy(pose, start, self->pose_size * sizeof *pose);
        } else {
            ikb_pose_random(pose, ikb_task_rig(self->task), part->seed, self->ids[row]);
            keep_held_values(self, pose, start);
        }
        memcpy(self->targets + row * self->goal_count, part->targets + problem * self->goal_count,
               self->goal_count * sizeof(ikb_target));
        if (part->obstacles) {
            memcpy(self->obstacles + row * self->obstacle_count,
                   part->obstacles + problem * self->obstacle_count,
                   self->obstacle_count * sizeof(ikb_shape));
        }
    }
}

/* Puts a problem's solutions in `waiting`, and gives their count. */
static size_t gather(list_searches *self, const ikb_batch *part, size_t problem) {
    size_t count = 0;
    int64_t iterations = 0;
    for (size_t row = problem * self->searches; row < (problem + 1) * self->searches; row++) {
        iterations += self->results[row].iterations;
        if (self->results[row].solved) {
            double *pose = self->answers + row * self->pose_size;
            turns_take_nearest(&self->turns, pose, part->starts + problem * self->pose_size);
            self->waiting[count++] = (candidate){pose, HUGE_VAL};
        }
    }
    part->results[problem] = (ikb_result){iterations < INT32_MAX ? (int32_t)iterations : INT32_MAX,
                                          (int32_t)self->searches};
    return count;
}

static candidate from_start(const list_searches *self, const double *pose, const double *start) {
    return (candidate){pose, pose_distance_squared(&self->metric, pose, start)};
}

/* Drops the repeats of a solution that has just been kept. Gives the one that is now furthest from
 * all those kept, or NULL if none is left. */
static const double *furthest_after(list_searches *self, size_t *count, const double *kept) {
    candidate furthest = {NULL, 0};
    size_t left = 0;
    for (size_t i = 0; i < *count; i++) {
        candidate each = self->waiting[i];
        double distance = pose_distance_squared(&self->metric, each.pose, kept);
        each.distance = distance >= each.distance ? each.distance : distance;
        if (each.distance > self->same) {
            self->waiting[left++] = each;
            furthest = each.distance > furthest.distance ? each : furthest;
        }
    }
    *count = left;
    return furthest.pose;
}

static void write_list(list_searches *self, const ikb_batch *part, size_t problem) {
    const double *start = part->starts + problem * self->pose_size;
    size_t waiting = gather(self, part, problem);
    candidate nearest = {NULL, HUGE_VAL};
    for (size_t i = 0; i < waiting; i++) {
        candidate each = from_start(self, self->waiting[i].pose, start);
        nearest = each.distance < nearest.distance ? each : nearest;
    }
    size_t count = 0;
    for (const double *next = nearest.pose; next && count < part->most_solutions;
         next = furthest_after(self, &waiting, next)) {
        candidate added = from_start(self, next, start);
        size_t place = count++;
        for (; place > 0 && added.distance < self->kept[place - 1].distance; place--) {
            self->kept[place] = self->kept[place - 1];
        }
        self->kept[place] = added;
    }
    double *list = part->solutions + problem * part->most_solutions * self->pose_size;
    for (size_t i = 0; i < count; i++) {
        memcpy(list + i * self->pose_size, self->kept[i].pose, self->pose_size * sizeof *list);
    }
    part->solution_counts[problem] = (int32_t)count;
}

void list_searches_run(list_searches *self, ikb_solver *solver, const ikb_batch *batch) {
    ikb_batch searches = ikb_default_batch();
    searches.starts = self->starts;
    searches.targets = self->targets;
    searches.obstacles = batch->obstacles ? self->obstacles : NULL;
    searches.answers = self->answers;
    searches.results = self->results;
    searches.ids = self->ids;
    searches.seed = batch->seed;
    searches.budget = batch->budget < 0 ? -1 : batch->budget / (int32_t)self->searches;
    for (size_t first = 0; first < batch->count; first += self->problems) {
        size_t left = batch->count - first;
        ikb_batch part = ikb_default_batch();
        ikb_batch_slice(&part, batch, self->task, first,
                        left < self->problems ? left : self->problems);
        for (size_t problem = 0; problem < part.count; problem++) {
            post_searches(self, &part, problem);
        }
        searches.count = part.count * self->searches;
        ikb_solve(solver, &searches);
        for (size_t problem = 0; problem < part.count; problem++) {
            write_list(self, &part, problem);
        }
    }
}
