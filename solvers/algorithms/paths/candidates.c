/* A frame's candidates are solutions that a batch of searches reaches from
 *
 *   - each candidate of the frame before, which carries every branch along;
 *   - the arm's listed solutions, where it has finitely many, and otherwise random poses;
 *   - for a redundant arm, a step aside from a candidate that has needed the fewest
 *     reconfigurations. Such candidates die at joint limits, and these steps steer clear.
 *
 * The searches are `lm`, or `qp` where spare joints can make up for one that is at its speed limit.
 * An arm with finitely many solutions then gets each of them at every whole turn of its hinges. */
#include "solvers/algorithms/paths/candidates.h"

#include <stdio.h>

#include <ikbench/collisions.h>

#include "solvers/core/error.h"
#include "solvers/core/geometry.h"

#define TURN (2 * PI)
/* Shares of a frame's time: for a step aside, and for all of a move, which leaves a little spare.
 */
#define ASIDE 0.5
#define WHOLE_MOVE 0.99

enum {
    MOST_BRANCHES = 16,
    MOST_ROOM = 2048,
    FULL_ROUNDS = 4 /* of tries, in a frame that no candidate reaches without a reconfiguration */
};

static int constraint_count(const ikb_task *task) {
    static const int of_match[] = {[IKB_MATCH_POSITION] = 3,
                                   [IKB_MATCH_POSE] = 6,
                                   [IKB_MATCH_ORIENTATION] = 3,
                                   [IKB_MATCH_AIM] = 2,
                                   [IKB_MATCH_AXIS] = 5};
    int count = 0;
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        count += of_match[goal->match];
        for (size_t axis = 0; axis < COUNT_OF(goal->within); axis++) {
            count -= goal->within[axis][0] < goal->within[axis][1];
        }
    }
    return count;
}

/* An arm with finitely many solutions has room for each of them at every whole turn. */
static int choose_room(const candidate_finder *self, const ikb_options *options) {
    double asked = ikb_option_value(options, "candidates");
    double all = MOST_BRANCHES;
    for (int j = 0; j < self->lattice.joint_count; j++) {
        const path_joint *joint = &self->lattice.joints[j];
        all *= joint->turns && !joint->endless ? (joint->upper - joint->lower) / TURN : 1;
    }
    bool is_ours = !self->is_redundant && !ikb_option_given(options, "candidates");
    return (int)(is_ours ? fmin(fmax(all, asked), MOST_ROOM) : asked);
}

static ikb_status create_solver(ikb_solver **solver, const char *spec, const ikb_task *task,
                                ikb_error *error) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.isa = LANES_ISA;
    config.precision = BY_PRECISION(IKB_F32, IKB_F64);
    return ikb_solver_create(solver, task, &config, error);
}

static ikb_status create_search(ikb_solver **solver, const char *name, int iterations,
                                const ikb_task *task, ikb_error *error) {
    char spec[64];
    (void)snprintf(spec, sizeof spec, "%s:prefer=0,nudge=0,iterations=%d", name, iterations);
    return create_solver(solver, spec, task, error);
}

static bool has_speed_limits(const lattice *graph) {
    bool found = false;
    for (int j = 0; j < graph->joint_count; j++) {
        found |= isfinite(graph->joints[j].max_speed);
    }
    return found;
}

ikb_status finder_create(candidate_finder *self, const ikb_task *task, const ikb_options *options,
                         arena *memory, ikb_error *error) {
    const ikb_task_config *settings = ikb_task_settings(task);
    lattice_find_joints(&self->lattice, task, memory);
    self->is_redundant = self->lattice.joint_count > constraint_count(task);
    self->fresh = (int)ikb_option_value(options, "fresh");
    self->goal_count = (size_t)settings->goal_count;
    self->obstacle_count =
        settings->collisions ? (size_t)settings->collisions->problem_obstacles : 0;
    lattice_reserve(&self->lattice, choose_room(self, options), memory);
    size_t room = (size_t)self->lattice.room;
    self->poses = ARENA_NEW(memory, double, room * self->lattice.pose_size);
    self->targets = ARENA_NEW(memory, ikb_target, room * self->goal_count);
    self->obstacles = ARENA_NEW(memory, ikb_shape, room * self->obstacle_count);
    self->durations = ARENA_NEW(memory, double, room);
    self->results = ARENA_NEW(memory, ikb_result, room);
    self->ways = ARENA_NEW(memory, way, room);
    self->copy = ARENA_NEW(memory, double, self->lattice.pose_size);
    if (memory->failed) {
        return FAIL_MEMORY(error);
    }
    int iterations = (int)ikb_option_value(options, "iterations");
    TRY(create_search(&self->tracker, "lm", iterations, task, error));
    if (self->is_redundant && has_speed_limits(&self->lattice) &&
        create_search(&self->steerer, "qp", iterations, task, error) == IKB_FAILED) {
        return IKB_FAILED;
    }
    return create_solver(&self->thorough, "auto", task, error);
}

void finder_destroy(candidate_finder *self) {
    ikb_solver_destroy(self->tracker);
    ikb_solver_destroy(self->steerer);
    ikb_solver_destroy(self->thorough);
}

static double *pose_at(const candidate_finder *self, double *poses, int index) {
    return poses + (size_t)index * self->lattice.pose_size;
}

static void copy_poses(const candidate_finder *self, double *to, const double *from, int count) {
    memcpy(to, from, (size_t)count * self->lattice.pose_size * sizeof *to);
}

/* ---- Admitting candidates ---- */

static void append(candidate_finder *self, const double *pose, way there) {
    layer *found = self->found;
    if (found->count < self->lattice.room) {
        copy_poses(self, pose_at(self, found->poses, found->count), pose, 1);
        found->ways[found->count++] = there;
        self->unbroken += there.breaks == 0;
    }
}

static void admit(candidate_finder *self, const double *pose, way there) {
    if (!lattice_has_like(&self->lattice, self->found, pose, self->found->spacing[there.breaks])) {
        append(self, pose, there);
    }
}

/* Those of the first `count` tries that are solved, the unbroken ones first. */
static void admit_solved(candidate_finder *self, int count) {
    for (int i = 0; i < count; i++) {
        if (self->results[i].solved) {
            self->ways[i] = lattice_way_to(&self->lattice, pose_at(self, self->poses, i));
        }
    }
    for (int breaks = 0; breaks <= 1; breaks++) {
        for (int i = 0; i < count; i++) {
            if (self->results[i].solved && self->ways[i].breaks == breaks) {
                admit(self, pose_at(self, self->poses, i), self->ways[i]);
            }
        }
    }
}

/* The pose in `copy` at every whole turn of the joints from `first` on, but for the pose itself. */
static void admit_turns(candidate_finder *self, int first, bool is_turned) {
    const lattice *graph = &self->lattice;
    if (first == graph->joint_count) {
        if (is_turned) {
            append(self, self->copy, lattice_way_to(graph, self->copy));
        }
        return;
    }
    const path_joint *joint = &graph->joints[first];
    double *value = &self->copy[joint->value];
    double given = *value;
    admit_turns(self, first + 1, is_turned);
    for (int way_round = -1; way_round <= 1 && joint->turns && !joint->endless; way_round += 2) {
        *value = given + way_round * TURN;
        while (*value >= joint->lower && *value <= joint->upper &&
               self->found->count < graph->room) {
            admit_turns(self, first + 1, true);
            *value += way_round * TURN;
        }
    }
    *value = given;
}

/* ---- Trying starts ---- */

/* An endless hinge is kept within one turn, which is where single precision is finest. So is any
 * other whose further turns are added afterwards. */
static void wind_back(const candidate_finder *self, double *pose) {
    for (int j = 0; j < self->lattice.joint_count; j++) {
        const path_joint *joint = &self->lattice.joints[j];
        if (joint->endless || (joint->turns && self->adds_turns)) {
            double middle = fmin(fmax(0, joint->lower + PI), joint->upper - PI);
            double wound = middle + remainder(pose[joint->value] - middle, TURN);
            pose[joint->value] = fmin(fmax(wound, joint->lower), joint->upper);
        }
    }
}

/* Solves from the first `count` poses, and admits the solutions. */
static void try_starts(candidate_finder *self, ikb_solver *solver, int count) {
    ikb_batch tries = ikb_default_batch();
    tries.count = (size_t)count;
    tries.starts = tries.answers = self->poses;
    tries.targets = self->targets;
    tries.obstacles = self->obstacle_count > 0 ? self->obstacles : NULL;
    tries.durations = solver == self->steerer ? self->durations : NULL;
    tries.results = self->results;
    tries.seed = random_bits(&self->stream);
    ikb_solve(solver, &tries);
    for (int i = 0; i < count; i++) {
        self->found->result.iterations += self->results[i].iterations;
        self->found->result.searches += self->results[i].searches;
        wind_back(self, pose_at(self, self->poses, i));
    }
    admit_solved(self, count);
}

/* The same, moving for no more than a share of the frame's time where that can be arranged. */
static void try_nearby(candidate_finder *self, int count, double share) {
    bool steers = self->steerer && isfinite(self->duration);
    for (int i = 0; steers && i < count; i++) {
        self->durations[i] = share * self->duration;
    }
    try_starts(self, steers ? self->steerer : self->tracker, count);
}

static void draw_anywhere(candidate_finder *self, double *pose) {
    copy_poses(self, pose, self->before->poses, 1);
    for (int j = 0; j < self->lattice.joint_count; j++) {
        const path_joint *joint = &self->lattice.joints[j];
        if (joint->draw_lower < joint->draw_upper) {
            pose[joint->value] =
                random_between(&self->stream, joint->draw_lower, joint->draw_upper);
        }
    }
}

static void draw_aside(candidate_finder *self, double *pose) {
    const layer *before = self->before;
    int fewest = before->ways[layer_best(before)].breaks;
    int chosen = (int)(random_bits(&self->stream) % (uint64_t)before->count);
    while (before->ways[chosen].breaks > fewest) {
        chosen = (chosen + 1) % before->count;
    }
    copy_poses(self, pose, pose_at(self, before->poses, chosen), 1);
    for (int j = 0; j < self->lattice.joint_count; j++) {
        const path_joint *joint = &self->lattice.joints[j];
        double stride = ASIDE * fmin(joint->stride, joint->unit);
        double moved = pose[joint->value] + random_between(&self->stream, -stride, stride);
        pose[joint->value] = fmin(fmax(moved, joint->lower), joint->upper);
    }
}

static void try_anywhere(candidate_finder *self, int count) {
    for (int i = 0; i < count; i++) {
        draw_anywhere(self, pose_at(self, self->poses, i));
    }
    try_starts(self, self->tracker, count);
}

static void try_aside(candidate_finder *self, int count) {
    for (int i = 0; i < count; i++) {
        draw_aside(self, pose_at(self, self->poses, i));
    }
    try_nearby(self, count, WHOLE_MOVE - ASIDE);
}

static void explore_freely(candidate_finder *self, bool is_opening) {
    for (int round = 0; round < FULL_ROUNDS; round++) {
        bool is_thorough = is_opening || self->unbroken == 0;
        int spare = self->lattice.room - self->found->count;
        int count = is_thorough || spare < self->fresh ? spare : self->fresh;
        int aside = is_opening ? 0 : count / 2;
        if (is_thorough || round == 0) {
            try_aside(self, aside);
            try_anywhere(self, count - aside);
        }
    }
}

static void explore_branches(candidate_finder *self, bool is_opening) {
    int room = self->lattice.room;
    int count;
    if (ikb_solve_all(self->thorough, self->before->poses, self->targets, self->poses,
                      room < MOST_BRANCHES ? room : MOST_BRANCHES, &count, NULL) == IKB_OK) {
        try_starts(self, self->tracker, count);
    } else {
        try_anywhere(self, is_opening || room < self->fresh ? room : self->fresh);
    }
}

static void carry_on(candidate_finder *self) {
    copy_poses(self, self->poses, self->before->poses, self->before->carried);
    try_starts(self, self->tracker, self->before->carried);
}

/* Where the path is too fast for every candidate, the nearest solutions are still the best. */
static void carry_on_in_time(candidate_finder *self) {
    if (self->steerer && isfinite(self->duration)) {
        copy_poses(self, self->poses, self->before->poses, self->before->carried);
        try_nearby(self, self->before->carried, WHOLE_MOVE);
    }
    if (self->unbroken == 0) {
        carry_on(self);
    }
}

static void settle_for_misses(candidate_finder *self) {
    carry_on(self);
    for (int i = 0; i < self->before->carried; i++) {
        self->results[i].solved = true;
    }
    admit_solved(self, self->before->carried);
    if (self->found->count == 0) { /* nothing was finite */
        copy_poses(self, self->found->poses, self->before->poses, 1);
        self->found->ways[self->found->count++] = (way){0};
    }
}

static void pose_frame(candidate_finder *self, frame_request asked) {
    const ikb_batch *batch = asked.batch;
    size_t goals = self->goal_count;
    size_t obstacles = batch->obstacles ? self->obstacle_count : 0;
    for (size_t i = 0; i < (size_t)self->lattice.room; i++) {
        memcpy(self->targets + i * goals, batch->targets + asked.row * goals,
               goals * sizeof *self->targets);
        for (size_t k = 0; k < self->obstacle_count; k++) {
            self->obstacles[i * self->obstacle_count + k] =
                obstacles > 0 ? batch->obstacles[asked.row * obstacles + k] : (ikb_shape){0};
        }
    }
    self->stream =
        random_start(batch->seed, batch->ids ? batch->ids[asked.row] : batch->first_id + asked.row);
}

/* A redundant arm has more solutions than any layer holds. Its candidates are spaced more widely
 * while they exceed their share of the room, which keeps them spread and leaves room for new ones.
 */
static void choose_spacing(candidate_finder *self, bool is_opening) {
    static const double shares[] = {0.5, 0.3};
    const layer *before = self->before;
    int fewest = before->ways[layer_best(before)].breaks;
    int counts[2] = {0};
    for (int i = 0; i < before->count; i++) {
        counts[before->ways[i].breaks - fewest]++;
    }
    for (int breaks = 0; breaks <= 1; breaks++) {
        bool is_crowded = counts[breaks] > shares[breaks] * self->lattice.room;
        double spacing = before->spacing[breaks | fewest] * (is_crowded ? 1.2 : 0.9);
        self->found->spacing[breaks] = self->is_redundant && !is_opening ? fmax(spacing, 1) : 1;
    }
}

void finder_fill(candidate_finder *self, layer *found, const layer *before, frame_request asked) {
    *found = (layer){.poses = found->poses, .ways = found->ways};
    self->found = found;
    self->before = before;
    self->duration = asked.duration;
    self->unbroken = 0;
    self->adds_turns = !self->is_redundant && !asked.only_carries;
    pose_frame(self, asked);
    lattice_follow(&self->lattice, before, asked.duration);
    choose_spacing(self, isinf(asked.duration));
    carry_on_in_time(self);
    if (!asked.only_carries || found->count == 0) {
        (self->is_redundant ? explore_freely : explore_branches)(self, isinf(asked.duration));
    }
    if (found->count == 0) {
        copy_poses(self, self->poses, pose_at(self, before->poses, layer_best(before)), 1);
        try_starts(self, self->thorough, 1);
    }
    found->result.solved = found->count > 0;
    if (found->count == 0) {
        settle_for_misses(self);
    }
    found->carried = found->count;
    for (int i = 0; self->adds_turns && i < found->carried; i++) {
        copy_poses(self, self->copy, pose_at(self, found->poses, i), 1);
        admit_turns(self, 0, false);
    }
}
