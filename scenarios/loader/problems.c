/* Makes starts and targets from a scenario's problem_config. */
#include <inttypes.h>
#include <stdlib.h>

#include "scenarios/loader/character_tracks.h"
#include "scenarios/loader/clips.h"
#include "scenarios/loader/collisions.h"
#include "scenarios/loader/generated_scenes.h"
#include "scenarios/loader/goal_targets.h"
#include "scenarios/loader/grid.h"
#include "scenarios/loader/halton.h"
#include "scenarios/loader/joint_path.h"
#include "scenarios/loader/labels.h"
#include "scenarios/loader/listed_starts.h"
#include "scenarios/loader/poles.h"
#include "scenarios/loader/pose_sampler.h"
#include "scenarios/loader/problem_config.h"
#include "scenarios/loader/problem_scenes.h"
#include "scenarios/loader/tracking.h"
#include "scenarios/loader/witnesses.h"
#include "solvers/core/goal.h"
#include "solvers/core/random.h"

/* How many poses, or paths, are drawn in search of one that is free of collisions. */
enum { POSE_ATTEMPT_LIMIT = 100000, PATH_ATTEMPT_LIMIT = 200 };

/* From one attempt's place in the Halton sequence to the next's: a prime that is no joint's. */
#define HALTON_LEAP UINT64_C(2000003)

/* What random numbers are for. Each purpose has a seed of its own, so that no start, target or
 * solver's restart repeats another's draws. */
typedef enum purpose { FOR_STARTS, FOR_POSES, FOR_DRIFT, FOR_CHOICES, PURPOSE_COUNT } purpose;

typedef struct generator {
    const scenario *from;
    const ikb_task *task;
    const ikb_rig *rig;
    size_t pose_size, goal_count;
    bool holds_still, floats;
    uint64_t seeds[PURPOSE_COUNT];
    pose_sampler sampler;
    double *waypoints;
    labeller labeller;
    arena memory;
    pose_checker checker; /* has a task only where true poses must be free of collisions */
    uint64_t attempt;     /* at the problem or clip; always 0 without a checker */
} generator;

/* One problem's rows of the set. */
typedef struct problem {
    uint64_t id;
    double *start, *true_pose;
    ikb_target *targets;
} problem;

static vec3 random_direction(random_stream *stream) {
    double height = random_between(stream, -1, 1);
    double heading = random_between(stream, -PI, PI);
    double radius = sqrt(1 - height * height);
    return (vec3){radius * cos(heading), radius * sin(heading), height};
}

/* Uniform over all rotations: a uniform direction for Z, and a uniform turn about it. */
static quat random_orientation(random_stream *stream) {
    const vec3 z = {0, 0, 1};
    quat swing = quat_between(z, random_direction(stream));
    return quat_mul(swing, quat_about(z, random_between(stream, -PI, PI)));
}

/* Uniform within the limits, with floating joints up to half the reach from rest along each axis.
 */
static void draw_pose(double *pose, const generator *self, uint64_t index) {
    uint64_t seed = self->seeds[FOR_POSES];
    pose_sampler_draw(pose, &self->sampler, seed + self->attempt, index);
    if (self->from->config->is_halton) {
        halton_pose(pose, self->rig, seed, index + self->attempt * HALTON_LEAP);
    }
    if (!self->floats) {
        return;
    }
    random_stream stream = random_start(self->seeds[FOR_DRIFT] + self->attempt, index);
    double drift = ikb_task_reach(self->task) / 2;
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        for (int axis = 0; axis < 3 && ikb_rig_joint(self->rig, i)->kind == IKB_FLOATING; axis++) {
            pose[ikb_rig_pose_offset(self->rig, i) + axis] = random_between(&stream, -drift, drift);
        }
    }
}

static void make_start(const problem *each, const generator *self) {
    const problem_config *config = self->from->config;
    uint64_t opening = each->id - each->id % (uint64_t)self->from->frames;
    if (config->start_rule == START_RANDOM) {
        pose_sampler_draw(each->start, &self->sampler, self->seeds[FOR_STARTS], opening);
    } else if (config->start_rule == START_OF_REQUEST) {
        memcpy(each->start, self->from->collisions->starts + each->id * self->pose_size,
               self->pose_size * sizeof *each->start);
        ikb_pose_clamp(each->start, self->rig);
    } else if (config->start_rule == START_FROM_TABLE) {
        memcpy(each->start, listed_start(self->from, opening),
               self->pose_size * sizeof *each->start);
    } else {
        memcpy(each->start, config->start, self->pose_size * sizeof *each->start);
    }
}

/* A frame's start is the true pose of the frame before, for those who solve frames one by one. */
static void make_path_frame(const problem *each, const generator *self) {
    size_t bytes = self->pose_size * sizeof *each->start;
    int frame_index = (int)(each->id % (uint64_t)self->from->frames);
    if (frame_index > 0) {
        memcpy(each->start, each->true_pose - self->pose_size, bytes);
    } else {
        for (int i = 0; i < JOINT_PATH_POSE_COUNT; i++) {
            draw_pose(self->waypoints + i * self->pose_size, self,
                      each->id * JOINT_PATH_POSE_COUNT + i);
        }
        if (self->from->config->start_rule == START_ON_PATH) {
            memcpy(each->start, self->waypoints, bytes);
            pose_hold_still(each->start, self->from->config->start, self->task);
        }
        joint_path_prepare(self->waypoints, self->rig);
    }
    double seconds = (frame_index + 1) * self->from->frame_time * self->from->config->speed;
    joint_path_sample(each->true_pose, self->waypoints, self->rig, seconds);
}

static void make_true_pose(const problem *each, const generator *self) {
    const problem_config *config = self->from->config;
    if (config->source == FROM_PATH) {
        make_path_frame(each, self);
    } else if (config->source == FROM_REQUESTS) {
        memcpy(each->true_pose, self->from->collisions->goals + each->id * self->pose_size,
               self->pose_size * sizeof *each->true_pose);
    } else {
        draw_pose(each->true_pose, self, each->id);
    }
    if (config->source == FROM_SINGULAR) {
        random_stream stream = random_start(self->seeds[FOR_CHOICES], each->id);
        uint64_t group = random_bits(&stream) % (uint64_t)config->singularities.group_count;
        singularity_impose(each->true_pose, &config->singularities, (int)group);
    }
    if (self->holds_still) {
        pose_hold_still(each->true_pose, each->start, self->task);
    }
}

static void take_targets_from_pose(const problem *each, generator *self) {
    pose_sampler_place(&self->sampler, each->true_pose);
    for (size_t g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, (int)g);
        ikb_target *target = &each->targets[g];
        const frame *links = self->sampler.frames;
        frame tip = goal->relative_to < 0
                        ? links[goal->tip]
                        : frame_mul(frame_inverse(links[goal->relative_to]), links[goal->tip]);
        freedom_draw draw = {self->from->seed, each->id / (uint64_t)self->from->frames};
        tip = target_around(tip, self->task, (int)g, draw);
        vec3_write(target->position, tip.position);
        quat_write(target->rotation, tip.rotation);
        if (goal->match == IKB_MATCH_AIM) {
            double reach = ikb_task_reach(self->task);
            vec3_write(target->position,
                       frame_apply(tip, vec3_scale(vec3_read(goal->forward), 2 * reach)));
            vec3_write(target->pole, frame_apply(tip, vec3_scale(vec3_read(goal->up), 2 * reach)));
        } else if (goal->has_pole) {
            vec3_write(target->pole, self->from->config->source == FROM_PATH
                                         ? pole_of_frame(self->task, goal, links, each->true_pose)
                                         : pole_of_pose(self->task, goal, links));
        }
    }
}

/* Uniform by volume, between two spheres about each chain's first pivot; or, in reaches, about the
 * link that a goal is relative to. */
static void draw_targets_in_volume(const problem *each, const generator *self) {
    const double *shares = self->from->config->radius;
    double inner_cubed = shares[0] * shares[0] * shares[0];
    double outer_cubed = shares[1] * shares[1] * shares[1];
    random_stream stream = random_start(self->seeds[FOR_CHOICES], each->id);
    for (size_t g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, (int)g);
        const reach_bound *bound = &self->labeller.goals[g].tip;
        ikb_target *target = &each->targets[g];
        double extent = bound->shell.outer + bound->slide;
        extent = isnormal(extent) && goal->relative_to < 0 ? extent : ikb_task_reach(self->task);
        vec3 centre = goal->relative_to < 0 ? bound->centre : (vec3){0, 0, 0};
        double radius = extent * cbrt(random_between(&stream, inner_cubed, outer_cubed));
        vec3_write(target->position,
                   vec3_add(centre, vec3_scale(random_direction(&stream), radius)));
        bool has_rotation = goal_matches_rotation(goal);
        quat_write(target->rotation, has_rotation ? random_orientation(&stream) : QUAT_IDENTITY);
        if (goal->has_pole) {
            vec3_write(target->pole,
                       vec3_add(bound->centre, vec3_scale(random_direction(&stream), extent)));
        }
    }
}

/* The first goal is on the grid. Other goals, and poles, are where the scenario's start has them.
 */
static target_label place_on_grid(const problem *each, generator *self) {
    const ikb_goal *first = ikb_task_goal(self->task, 0);
    if (self->goal_count > 1 || first->has_pole || first->match == IKB_MATCH_AIM) {
        take_targets_from_pose(&(problem){0, each->start, self->from->config->start, each->targets},
                               self);
    }
    grid_place_target(each->targets, self->from, each->id);
    target_label label = labeller_label(&self->labeller, each->targets);
    label.was_searched = label.measure_only = !self->from->grid->diagnoses;
    return label;
}

static target_label make_problem(const problem *each, generator *self) {
    const problem_config *config = self->from->config;
    make_start(each, self);
    if (each->true_pose) {
        make_true_pose(each, self);
        take_targets_from_pose(each, self);
        bool is_valid =
            config->source != FROM_REQUESTS || request_is_in_limits(self->from, each->id);
        return (target_label){is_valid ? REACH_REACHABLE : REACH_UNKNOWN, 0};
    }
    if (self->holds_still && config->start_rule != START_FIXED) {
        labeller_set_start(&self->labeller, each->start);
    }
    if (config->source == FROM_GRID) {
        return place_on_grid(each, self);
    }
    if (config->source == FROM_FILE) {
        memcpy(each->targets, config->table.targets + each->id * self->goal_count,
               self->goal_count * sizeof *each->targets);
    } else {
        draw_targets_in_volume(each, self);
    }
    return labeller_label(&self->labeller, each->targets);
}

static ikb_status start_generator(generator *self, problem_set *set, ikb_error *error) {
    const problem_config *config = self->from->config;
    random_stream seeds = random_start(~self->from->seed, UINT64_C(0x70726f626c656d73));
    for (int i = 0; i < PURPOSE_COUNT; i++) {
        self->seeds[i] = random_bits(&seeds);
    }
    self->holds_still = task_holds_joints_still(self->task);
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        self->floats = self->floats || ikb_rig_joint(self->rig, i)->kind == IKB_FLOATING;
    }
    TRY(pose_sampler_create(&self->sampler, self->rig, error));
    if (source_is_volume(config->source) || config->source == FROM_FILE || self->from->grid) {
        TRY(labeller_create(&self->labeller, self->task, error));
        labeller_set_start(&self->labeller, config->start);
        return IKB_OK;
    }
    if (ikb_task_settings(self->task)->collisions && config->source != FROM_REQUESTS) {
        TRY(pose_checker_create(&self->checker, self->task, &self->memory, error));
    }
    self->waypoints = calloc(JOINT_PATH_POSE_COUNT * self->pose_size, sizeof *self->waypoints);
    set->true_poses = calloc(set->count, self->pose_size * sizeof *set->true_poses);
    return self->waypoints && set->true_poses ? IKB_OK : FAIL_MEMORY(error);
}

static void make_row(generator *self, problem_set *set, size_t row) {
    problem each = {.id = set->first + row,
                    .start = set->starts + row * self->pose_size,
                    .true_pose = set->true_poses ? set->true_poses + row * self->pose_size : NULL,
                    .targets = set->targets + row * self->goal_count};
    set->labels[row] = make_problem(&each, self);
}

/* Draws a problem, or a clip, until its true poses are free of collisions. A path that is never
 * free keeps its last draw, and its labels then say which frames are. */
static ikb_status make_free_clip(generator *self, problem_set *set, size_t first,
                                 ikb_error *error) {
    size_t end = first + (size_t)self->from->frames;
    bool is_path = self->from->config->source == FROM_PATH;
    const scene_generator *scenes = self->from->collisions->generator;
    size_t row = first;
    for (self->attempt = 0; self->attempt < (is_path ? PATH_ATTEMPT_LIMIT : POSE_ATTEMPT_LIMIT);
         self->attempt++) {
        for (row = first; row < end; row++) {
            make_row(self, set, row);
            if (scenes ? !scene_generate(set, self->from, row, &self->checker)
                       : !true_pose_is_free(&self->checker, set, self->from, row)) {
                break;
            }
        }
        if (row == end) {
            return IKB_OK;
        }
    }
    if (is_path) {
        while (++row < end) {
            make_row(self, set, row);
        }
        return IKB_OK;
    }
    if (scenes) {
        return scene_refuse(self->from, set->first + first, POSE_ATTEMPT_LIMIT, error);
    }
    const char *names[2];
    closest_pair pair = clearance_closest(self->checker.probe);
    closest_pair_names(names, self->task, scene_of_problem(self->from, set->first + first), &pair);
    return FAIL(error, IKB_BAD_INPUT,
                "'%s': none of %d poses drawn for problem %" PRIu64
                " is free of collisions; in the "
                "last, '%s' overlaps '%s'",
                self->from->name, POSE_ATTEMPT_LIMIT, set->first + first, names[0], names[1]);
}

static ikb_status run_generator(generator *self, problem_set *set, ikb_error *error) {
    ikb_status status = start_generator(self, set, error);
    for (size_t i = 0; i < set->count && status == IKB_OK; i++) {
        if (!self->checker.task) {
            make_row(self, set, i);
        } else if (i % (size_t)self->from->frames == 0) {
            status = make_free_clip(self, set, i, error);
        }
    }
    arena_free(self->memory);
    labeller_free(&self->labeller);
    pose_sampler_free(&self->sampler);
    free(self->waypoints);
    return status;
}

/* Poles and a blend that are the same in every problem. */
static ikb_status add_constants(problem_set *set, const generator *self, ikb_error *error) {
    const problem_config *config = self->from->config;
    for (size_t g = 0; g < self->goal_count; g++) {
        for (size_t i = 0; i < set->count && config->poles[g].is_given; i++) {
            vec3_write(set->targets[i * self->goal_count + g].pole,
                       vec3_read(config->poles[g].point));
        }
    }
    if (!config->has_blend || set->blends || set->count == 0) {
        return IKB_OK;
    }
    set->blends = calloc(set->count, sizeof *set->blends);
    for (size_t i = 0; i < set->count && set->blends; i++) {
        set->blends[i] = config->blend;
    }
    return set->blends ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status fill_set(problem_set *set, const scenario *from, ikb_error *error) {
    generator self = {.from = from, .task = from->task, .rig = ikb_task_rig(from->task)};
    self.pose_size = (size_t)ikb_rig_pose_size(self.rig);
    self.goal_count = (size_t)ikb_task_settings(from->task)->goal_count;
    set->starts = calloc(set->count, self.pose_size * sizeof *set->starts);
    set->targets = calloc(set->count, self.goal_count * sizeof *set->targets);
    set->labels = calloc(set->count, sizeof *set->labels);
    if (!set->starts || !set->targets || !set->labels) {
        return FAIL_MEMORY(error);
    }
    TRY(problems_add_obstacles(set, from, error));
    TRY(from->config->source == FROM_CLIP ? clips_make_problems(set, from, error)
                                          : run_generator(&self, set, error));
    TRY(tracks_table(from) && character_binding(from) ? tracks_finish_problems(set, from, error)
                                                      : IKB_OK);
    TRY(witnesses_check(set, from, error));
    TRY(tracking_add_durations(set, from, error));
    return add_constants(set, &self, error);
}

ikb_status problems_generate(problem_set *set, const scenario *from, uint64_t first, size_t count,
                             ikb_error *error) {
    const problem_config *config = from->config;
    *set = (problem_set){.first = first, .count = count};
    if (first % (uint64_t)from->frames != 0 || count % (size_t)from->frames != 0) {
        return FAIL(error, IKB_BAD_INPUT, "'%s' is made in whole clips of %d frames", from->name,
                    from->frames);
    }
    bool has_requests = config->source == FROM_REQUESTS;
    size_t rows = has_requests ? (size_t)from->collisions->scenes.count : config->table.count;
    if ((config->source == FROM_FILE || has_requests) && (first > rows || count > rows - first)) {
        return FAIL(error, IKB_BAD_INPUT, "the table of '%s' has only %zu targets", from->name,
                    rows);
    }
    TRY(listed_starts_cover(from, first + count, error));
    ikb_status status = count > 0 ? fill_set(set, from, error) : IKB_OK;
    if (status != IKB_OK) {
        problem_set_free(set);
    }
    return status;
}

void problem_set_free(problem_set *set) {
    free(set->starts);
    free(set->targets);
    free(set->labels);
    free(set->true_poses);
    free(set->blends);
    free(set->fk_poses);
    free(set->obstacles);
    free(set->durations);
    *set = (problem_set){0};
}

size_t problem_obstacle_count(const scenario *from) {
    const ikb_collisions *collisions = ikb_task_settings(from->task)->collisions;
    return collisions ? (size_t)collisions->problem_obstacles : 0;
}

ikb_shape *problem_obstacles(const problem_set *set, const scenario *from, size_t row) {
    return set->obstacles ? set->obstacles + row * problem_obstacle_count(from) : NULL;
}

ikb_batch problems_as_batch(const problem_set *set, const scenario *from) {
    ikb_batch batch = ikb_default_batch();
    batch.count = set->count;
    batch.starts = set->starts;
    batch.targets = set->targets;
    batch.seed = from->seed;
    batch.first_id = set->first;
    batch.blends = set->blends;
    batch.fk_poses = set->fk_poses;
    batch.obstacles = set->obstacles;
    batch.durations = set->durations;
    return batch;
}
