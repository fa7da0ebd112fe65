#include "solvers/algorithms/paths/lattice.h"

#include "solvers/core/joint.h"

#define TURN (2 * PI)
/* In units of travel: a step that is a reconfiguration where no speed limit says, */
#define JUMP (PI / 6)
/* and the distance within which two candidates count as one. */
#define ALIKE 0.01

enum { ENDLESS_TURNS = 4 };
enum { BREAKS, TRAVEL, JOINT_ROWS };

static bool leads_a_mimic(const ikb_rig *rig, int joint) {
    bool leads = false;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        leads |= ikb_rig_joint(rig, i)->leader == joint;
    }
    return leads;
}

void lattice_find_joints(lattice *self, const ikb_task *task, arena *memory) {
    const ikb_rig *rig = ikb_task_rig(task);
    self->pose_size = (size_t)ikb_rig_pose_size(rig);
    self->joints = ARENA_NEW(memory, path_joint, self->pose_size);
    for (int i = 0; self->joints && i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->leader >= 0 || !ikb_task_joint_moves(task, i)) {
            continue;
        }
        path_joint *added = &self->joints[self->joint_count++];
        *added = (path_joint){.value = ikb_rig_pose_offset(rig, i),
                              .lower = joint->lower,
                              .upper = joint->upper,
                              .max_speed = joint->max_speed,
                              .unit = joint->kind == IKB_SLIDER ? ikb_task_reach(task) : 1,
                              .turns = joint_turns_fully(joint) && !leads_a_mimic(rig, i)};
        added->per_unit = (real)(1 / added->unit);
        added->endless = added->turns && joint->upper - joint->lower > ENDLESS_TURNS * TURN;
        ikb_rig_sampling_range(&added->draw_lower, &added->draw_upper, rig, i);
    }
}

void lattice_reserve(lattice *self, int room, arena *memory) {
    self->room = room;
    self->rows =
        ARENA_NEW(memory, wide, (room + LANES - 1) / LANES * (JOINT_ROWS + self->joint_count));
}

layer *layers_create(const lattice *self, size_t count, arena *memory) {
    size_t room = (size_t)self->room;
    layer *layers = ARENA_NEW(memory, layer, count);
    double *poses = ARENA_NEW(memory, double, count *room * self->pose_size);
    way *ways = ARENA_NEW(memory, way, count * room);
    for (size_t i = 0; i < count && !memory->failed; i++) {
        layers[i] = (layer){.poses = poses + i * room * self->pose_size, .ways = ways + i * room};
    }
    return layers;
}

void layer_copy(const lattice *self, layer *to, const layer *from) {
    to->count = from->count;
    to->carried = from->carried;
    to->result = from->result;
    memcpy(to->spacing, from->spacing, sizeof to->spacing);
    memcpy(to->poses, from->poses, (size_t)from->count * self->pose_size * sizeof *to->poses);
    memcpy(to->ways, from->ways, (size_t)from->count * sizeof *to->ways);
}

static bool is_better(way one, way other) {
    return one.breaks != other.breaks ? one.breaks < other.breaks : one.travel < other.travel;
}

int layer_best(const layer *self) {
    int best = 0;
    for (int i = 1; i < self->count; i++) {
        best = is_better(self->ways[i], self->ways[best]) ? i : best;
    }
    return best;
}

/* A little short of the limit, so that no step passes here by a rounding and fails the judge. */
static double stride_of(const path_joint *joint, double duration) {
    double allowed = joint->max_speed * duration;
    allowed = isfinite(allowed) || isinf(duration) ? allowed : JUMP * joint->unit;
    double size =
        fmax(fabs(joint->draw_lower), fabs(joint->draw_upper)) + (joint->turns ? TURN : 0);
    return allowed * (1 - 1e-6) - 4 * REAL_EPSILON * size;
}

LANE_INLINE wide *wave_rows(const lattice *self, int wave) {
    return self->rows + (size_t)wave * (size_t)(JOINT_ROWS + self->joint_count);
}

void lattice_follow(lattice *self, const layer *before, double duration) {
    way best = before->ways[layer_best(before)];
    self->waves = (before->count + LANES - 1) / LANES;
    for (int j = 0; j < self->joint_count; j++) {
        path_joint *joint = &self->joints[j];
        joint->stride = stride_of(joint, duration);
        joint->alike = fmax(fmin(ALIKE * joint->unit, joint->stride / 4), 1e-6 * joint->unit);
    }
    for (int place = 0; place < self->waves * LANES; place++) {
        int i = place < before->count ? place : before->count - 1;
        const double *pose = before->poses + (size_t)i * self->pose_size;
        wide *rows = wave_rows(self, place / LANES);
        lane_set(&rows[BREAKS], place % LANES, (real)(before->ways[i].breaks - best.breaks));
        lane_set(&rows[TRAVEL], place % LANES, (real)(before->ways[i].travel - best.travel));
        for (int j = 0; j < self->joint_count; j++) {
            lane_set(&rows[JOINT_ROWS + j], place % LANES, (real)pose[self->joints[j].value]);
        }
    }
}

typedef struct wide_way {
    wide wave, breaks, travel;
} wide_way;

/* The first of equals. */
static way best_of_lanes(wide_way ways) {
    way best = {0};
    for (int lane = 0; lane < LANES; lane++) {
        way each = {(int)lane_get(&ways.wave, lane) * LANES + lane,
                    (int)lane_get(&ways.breaks, lane), lane_get(&ways.travel, lane)};
        if (lane == 0 || is_better(each, best) ||
            (!is_better(best, each) && each.from < best.from)) {
            best = each;
        }
    }
    return best;
}

LANE_INLINE wide step_from(const wide *rows, const path_joint *joint, const double *pose) {
    wide step = *rows - (real)pose[joint->value];
    return joint->endless ? nmadd(wround(step * REAL(1 / TURN)), splat(REAL(TURN)), step) : step;
}

/* The lanes of a wave from which the arm gets to the pose without a reconfiguration. */
LANE_INLINE mask within_stride(const lattice *self, const wide *rows, const double *pose) {
    mask lanes = mask_of(ALL_LANES);
    for (int j = 0; j < self->joint_count && any(lanes); j++) {
        wide step = step_from(rows + JOINT_ROWS + j, &self->joints[j], pose);
        lanes &= less_equal(wabs(step), splat((real)self->joints[j].stride));
    }
    return lanes;
}

LANE_INLINE void offer_ways(wide_way *best, const lattice *self, int wave, mask lanes, real breaks,
                            const double *pose) {
    const wide *rows = wave_rows(self, wave);
    wide squared = splat(0);
    for (int j = 0; j < self->joint_count; j++) {
        const path_joint *joint = &self->joints[j];
        wide step = step_from(rows + JOINT_ROWS + j, joint, pose) * joint->per_unit;
        squared = madd(step, step, squared);
    }
    wide_way own = {splat((real)wave), rows[BREAKS] + breaks, rows[TRAVEL] + wsqrt(squared)};
    lanes &= less(own.breaks, best->breaks) |
             (less_equal(own.breaks, best->breaks) & less(own.travel, best->travel));
    *best = (wide_way){pick(lanes, own.wave, best->wave), pick(lanes, own.breaks, best->breaks),
                       pick(lanes, own.travel, best->travel)};
}

/* Few candidates are within a stride. A jump can be best only if none of those is unbroken, and
 * then only from one that is. */
way lattice_way_to(const lattice *self, const double *pose) {
    enum { TOO_MANY_BREAKS = 2 };
    wide_way best = {splat(0), splat(TOO_MANY_BREAKS), splat(0)};
    for (int wave = 0; wave < self->waves; wave++) {
        mask near = within_stride(self, wave_rows(self, wave), pose);
        if (any(near)) {
            offer_ways(&best, self, wave, near, 0, pose);
        }
    }
    bool may_jump = !any(less(best.breaks, splat(1)));
    for (int wave = 0; may_jump && wave < self->waves; wave++) {
        mask unbroken = less(wave_rows(self, wave)[BREAKS], splat(1));
        if (any(unbroken)) {
            offer_ways(&best, self, wave, unbroken, 1, pose);
        }
    }
    return best_of_lanes(best);
}

LANE_INLINE double gap_between(const path_joint *joint, const double *one, const double *other) {
    double apart = fabs(one[joint->value] - other[joint->value]);
    return joint->endless && apart > PI ? fabs(apart - TURN) : apart;
}

bool lattice_has_like(const lattice *self, const layer *in, const double *pose, double spacing) {
    const path_joint *end = self->joints + self->joint_count;
    for (int i = 0; i < in->count; i++) {
        const double *other = in->poses + (size_t)i * self->pose_size;
        const path_joint *joint = self->joints;
        while (joint < end && gap_between(joint, pose, other) < spacing * joint->alike) {
            joint++;
        }
        if (joint == end) {
            return true;
        }
    }
    return false;
}
