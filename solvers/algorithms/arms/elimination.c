/* Every formulation is tried once on some random poses of the arm, and the soundest are kept. A
 * problem goes through them until one accounts for all of its roots, which the first nearly always
 * does. What is left, at a singular target, goes on to bent copies of the arm. */
#include "solvers/algorithms/arms/elimination.h"

#include "solvers/algorithms/arms/formulation.h"
#include "solvers/core/error.h"
#include "solvers/core/pose_distance.h"
#include "solvers/core/random.h"

enum {
    TRIAL_POSES = 16, /* a multiple of every count of lanes */
    READINGS = 2 * HINGES,
    MOST_EXACT_WAYS = 4,
    MOST_WAYS = MOST_EXACT_WAYS + 6
};

static const double bends[MOST_WAYS - MOST_EXACT_WAYS] = {1e-2, 1e-3, 3e-2, 1e-4, 3e-3, 1e-1};

struct elimination {
    formulation_work work;
    six_hinges arm;
    hinge_links links; /* of the last problem, and of all unless a joint is held */
    double *trial_start;
    bool has_planned;
    formulation ways[MOST_WAYS];
    int way_count;
};

elimination *elimination_create(const ikb_task *task, arena *memory) {
    six_hinges arm;
    elimination *self =
        six_hinges_init(&arm, task, memory) ? ARENA_NEW(memory, elimination, 1) : NULL;
    if (self) {
        self->arm = arm;
        self->trial_start = ARENA_NEW(memory, double, arm.pose_size);
    }
    return self;
}

static void set_lane(wframe *frames, int lane, frame f) {
    const double values[] = {f.position.x, f.position.y, f.position.z, f.rotation.x,
                             f.rotation.y, f.rotation.z, f.rotation.w};
    wide *rows[] = {&frames->position.x, &frames->position.y, &frames->position.z,
                    &frames->rotation.x, &frames->rotation.y, &frames->rotation.z,
                    &frames->rotation.w};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        lane_set(rows[i], lane, values[i]);
    }
}

static void load_links(elimination *self, int lane, const double *start) {
    six_hinges_links(&self->links, &self->arm, start);
    for (int i = 0; i < HINGES; i++) {
        set_lane(&self->work.problem.links[i], lane, self->links.links[i]);
    }
}

/* Held joints are at zero in every other trial, since round values make special geometries. */
static void load_trial(elimination *self, double *angles, int lane, int number) {
    const ikb_rig *rig = ikb_task_rig(self->arm.task);
    if (number % 2) {
        ikb_pose_random(self->trial_start, rig, 0, (uint64_t)number);
    } else {
        ikb_pose_zero(self->trial_start, rig);
        ikb_pose_clamp(self->trial_start, rig);
    }
    load_links(self, lane, self->trial_start);
    random_stream stream = random_start(1, (uint64_t)number);
    frame tip = FRAME_IDENTITY;
    for (int i = 0; i < HINGES; i++) {
        angles[i] = random_between(&stream, -PI, PI);
        tip.rotation = quat_mul(tip.rotation, quat_about((vec3){0, 0, 1}, angles[i]));
        tip = frame_mul(tip, self->links.links[i]);
    }
    set_lane(&self->work.problem.target, lane, tip);
}

static bool holds_pose(const gathered_solutions *found, const double *angles) {
    for (int k = 0; k < found->count; k++) {
        double apart = 0;
        for (int i = 0; i < HINGES; i++) {
            apart += fabs(angle_wrapped(found->items[k].angles[i] - angles[i]));
        }
        if (apart < 1e-6) {
            return true;
        }
    }
    return false;
}

typedef struct tried_way {
    formulation way;
    int passes;   /* trials whose pose it found */
    double score; /* more for being sure of them, and for needing no closer look at the roots */
} tried_way;

static void try_way(tried_way *tried, elimination *self, double (*poses)[HINGES]) {
    formulation_work *work = &self->work;
    six_hinges exacting = self->arm;
    exacting.position_tolerance = exacting.rotation_tolerance = EXACT_ERROR;
    for (int lane = 0; lane < LANES; lane++) {
        work->found[lane].count = 0;
    }
    unsigned sure = mask_bits(formulation_solve(work, tried->way, &exacting, mask_of(ALL_LANES)));
    for (int lane = 0; lane < LANES; lane++) {
        if (holds_pose(&work->found[lane], poses[lane])) {
            double digits = -log10(lane_get(&work->roots.noise, lane));
            tried->passes++;
            tried->score += 1 + (sure >> lane & 1) - 0.1 * work->roots.zooms[lane] + 1e-3 * digits;
        }
    }
}

/* Writes the readings that pass enough trials, best first, and counts them. */
static int rank_ways(formulation *ranked, elimination *self, double bend, int least_passes) {
    tried_way tried[2 * READINGS];
    for (int i = 0; i < 2 * READINGS; i++) {
        tried[i] = (tried_way){{i / 4, i / 2 % 2, i % 2, bend}};
    }
    for (int first = 0; first < TRIAL_POSES; first += LANES) {
        double poses[LANES][HINGES];
        for (int lane = 0; lane < LANES; lane++) {
            load_trial(self, poses[lane], lane, first + lane);
        }
        for (int i = 0; i < 2 * READINGS; i++) {
            try_way(&tried[i], self, poses);
        }
    }
    for (int i = 0; i < 2 * READINGS; i++) {
        tried[i].score = tried[i].passes >= least_passes ? tried[i].score : 0;
    }
    for (int count = 0;; count++) {
        int best = 0;
        for (int i = 1; i < 2 * READINGS; i++) {
            best = tried[i].score > tried[best].score ? i : best;
        }
        if (tried[best].score == 0) {
            return count;
        }
        ranked[count] = tried[best].way;
        tried[best].score = tried[best ^ 1].score = 0; /* the two share their roots */
    }
}

static void plan(elimination *self) {
    circle_table_fill(&self->work.table);
    formulation ranked[READINGS];
    int count = rank_ways(ranked, self, 0, TRIAL_POSES / 2);
    for (int i = 0; i < count && i < MOST_EXACT_WAYS; i++) {
        self->ways[self->way_count++] = ranked[i];
    }
    count = rank_ways(ranked, self, bends[0], TRIAL_POSES / 4);
    for (int i = 0; count > 0 && i < (int)COUNT_OF(bends); i++) {
        self->ways[self->way_count] = ranked[i % count];
        self->ways[self->way_count++].bend = bends[i];
    }
    self->has_planned = true;
}

static void load_problem(elimination *self, hinge_pose *starts, int lane, const double *start,
                         const ikb_target *target) {
    if (self->arm.pose_size > HINGES) {
        load_links(self, lane, start);
    }
    frame wanted = {vec3_read(target->position), quat_unit(quat_read(target->rotation))};
    wanted = frame_mul(self->links.from_base, wanted);
    wanted.position = vec3_scale(wanted.position, 1 / ikb_task_reach(self->arm.task));
    set_lane(&self->work.problem.target, lane, wanted);
    for (int i = 0; i < HINGES; i++) {
        lane_set(&starts->angles[i], lane, start[self->arm.places[i]]);
    }
    self->work.found[lane].count = 0;
}

static void solve_wave(elimination *self, hinge_pose *starts, mask open) {
    wvec target = self->work.problem.target.position;
    open &= less(wvec_dot(target, target), splat(2)); /* the rest are out of reach, or not finite */
    for (int i = 0; i < self->way_count && any(open); i++) {
        if (self->ways[i].bend == bends[0]) {
            /* Of the endless solutions that a singular target may have, this is one to list. */
            formulation_polish(&self->work, starts, &self->arm, open);
        }
        open &= unless(formulation_solve(&self->work, self->ways[i], &self->arm, open));
    }
}

bool elimination_list(elimination *self, const ikb_batch *batch) {
    if (!self->has_planned) {
        plan(self);
    }
    size_t pose_size = self->arm.pose_size;
    for (size_t first = 0; self->way_count > 0 && first < batch->count; first += LANES) {
        int count = batch->count - first < LANES ? (int)(batch->count - first) : LANES;
        hinge_pose starts = {0};
        for (int lane = 0; lane < count; lane++) {
            size_t row = first + (size_t)lane;
            load_problem(self, &starts, lane, batch->starts + row * pose_size,
                         &batch->targets[row]);
        }
        solve_wave(self, &starts, mask_of(ALL_LANES >> (LANES - count)));
        for (int lane = 0; lane < count; lane++) {
            size_t row = first + (size_t)lane;
            batch->solution_counts[row] = six_hinges_write(
                batch->solutions + row * batch->most_solutions * pose_size, batch->most_solutions,
                &self->arm, &self->work.found[lane], batch->starts + row * pose_size);
        }
    }
    return self->way_count > 0;
}
