/* A leg is a branch of the skeleton that comes down to the floor, bends on the way, and has a twin.
 * Its limb is its upper two long bones. What hangs below them is the foot, so that of an animal
 * that walks on its toes begins at the hock. */
#include "scenarios/characters/creature.h"

#include "base/memory.h"
#include "solvers/core/error.h"

#define NEAR_FLOOR 0.2    /* of the creature's height */
#define LARGE_BRANCH 0.25 /* of its longest chain; toes are smaller */
#define LEAST_BEND (8 * DEGREE)
#define LEAST_DROP 0.15 /* from a leg's root to its tip, of its length */
#define MUCH_LONGER 1.35
#define TWIN_LIKENESS 0.9
#define FIGURE_STANCE 0.93 /* from the hip to the sole of a 1.8 m figure */

enum { SAMPLES = 48 };

typedef struct creature {
    const ikb_rig *rig;
    int count;            /* of joints */
    ikb_transform *links; /* in the world, at each sample of the clip */
    double *depths;       /* per joint: the longest chain below it */
    double size;          /* the longest of all, from the first fork */
} creature;

typedef struct leg_draft {
    body_limb limb; /* in the rig's units */
    int tip;        /* the joint of its foot that comes lowest */
} leg_draft;

typedef struct leg_search {
    vec3 up;
    leg_draft legs[LEG_LIMIT + 1];
    int count;
} leg_search;

static frame link_at(const creature *self, int sample, int joint) {
    return frame_read(&self->links[sample * self->count + joint]);
}

static vec3 span(const creature *self, int sample, int from, int to) {
    return vec3_sub(link_at(self, sample, to).position, link_at(self, sample, from).position);
}

static double length_between(const creature *self, int from, int to) {
    return vec3_length(span(self, 0, from, to));
}

static double least_height(const creature *self, int joint, vec3 up) {
    double least = HUGE_VAL;
    for (int sample = 0; sample < SAMPLES; sample++) {
        least = fmin(least, vec3_dot(link_at(self, sample, joint).position, up));
    }
    return least;
}

static void measure_branches(creature *self) {
    for (int joint = self->count - 1; joint >= 0; joint--) {
        int parent = joint_parent(self->rig, joint);
        if (parent >= 0) {
            double depth = self->depths[joint] + length_between(self, parent, joint);
            bool forks = self->depths[parent] > 0;
            self->depths[parent] = fmax(self->depths[parent], depth);
            self->size = forks ? fmax(self->size, self->depths[parent]) : self->size;
        }
    }
}

/* The highest joint above `tip` that carries no other large branch. */
static int branch_top(const creature *self, int tip) {
    int top = tip;
    for (int parent; (parent = joint_parent(self->rig, top)) >= 0; top = parent) {
        for (int other = parent + 1; other < self->count; other++) {
            if (other != top && joint_parent(self->rig, other) == parent &&
                self->depths[other] > LARGE_BRANCH * self->size) {
                return top;
            }
        }
    }
    return top;
}

/* Over the clip, in the middle link's frame: the axis of the bend, times its sine. */
static vec3 mean_bend(const creature *self, int root, int middle, int end) {
    vec3 sum = {0, 0, 0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        vec3 normal = vec3_cross(vec3_unit(span(self, sample, root, middle)),
                                 vec3_unit(span(self, sample, middle, end)));
        quat to_middle = quat_inverse(link_at(self, sample, middle).rotation);
        sum = vec3_add(sum, quat_rotate(to_middle, normal));
    }
    return vec3_scale(sum, 1.0 / SAMPLES);
}

/* The next joint up at which the chain bends, so a twist bone is passed over; or `top`, or -1. */
static int bend_above(const creature *self, int below, int top) {
    for (int joint = joint_parent(self->rig, below); joint >= top;
         joint = joint_parent(self->rig, joint)) {
        int above = joint_parent(self->rig, joint);
        if (ikb_rig_joint(self->rig, joint)->kind != IKB_FIXED &&
            (joint == top || vec3_length(mean_bend(self, above, joint, below)) > sin(LEAST_BEND))) {
            return joint;
        }
    }
    return -1;
}

/* With -1 for its end if there are not two bones between `top` and `end`. */
static body_limb limb_above(const creature *self, int end, int top) {
    int middle = bend_above(self, end, top);
    int root = middle < 0 ? -1 : bend_above(self, middle, top);
    if (root < 0) {
        return (body_limb){-1, -1, -1};
    }
    return (body_limb){root, middle, end, vec3_unit(mean_bend(self, root, middle, end)),
                       length_between(self, root, middle) + length_between(self, middle, end)};
}

/* The highest two bones, unless two lower ones are much longer. */
static body_limb choose_limb(const creature *self, int tip) {
    int top = branch_top(self, tip);
    body_limb best = {-1, -1, -1};
    double largest = 0;
    for (body_limb each = limb_above(self, tip, top); limb_exists(&each);
         each = limb_above(self, each.middle, top)) {
        double size = sqrt(length_between(self, each.root, each.middle) *
                           length_between(self, each.middle, each.end));
        best = size * MUCH_LONGER > largest ? each : best;
        largest = fmax(largest, size);
    }
    return best;
}

static int lowest_below(const creature *self, int top, vec3 up) {
    int lowest = top;
    for (int joint = top + 1; joint < self->count; joint++) {
        if (joint_hangs_from(self->rig, joint, top) &&
            least_height(self, joint, up) < least_height(self, lowest, up)) {
            lowest = joint;
        }
    }
    return lowest;
}

static double full_length(const creature *self, const leg_draft *leg) {
    return leg->limb.length + length_between(self, leg->limb.end, leg->tip);
}

/* As a share of the leg's length. */
static double mean_drop(const creature *self, const leg_draft *leg, vec3 up) {
    double sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        sum += vec3_dot(span(self, sample, leg->tip, leg->limb.root), up);
    }
    return sum / SAMPLES / full_length(self, leg);
}

static bool shares_a_joint(const creature *self, const leg_search *found, const body_limb *limb) {
    bool shares = false;
    for (const leg_draft *leg = found->legs; leg < found->legs + found->count; leg++) {
        shares |= joint_hangs_from(self->rig, limb->root, leg->limb.root) ||
                  joint_hangs_from(self->rig, leg->limb.root, limb->root);
    }
    return shares;
}

/* A tail or a trunk may touch the floor too, but has no twin. */
static leg_search keep_twins(const leg_search *found) {
    leg_search kept = {found->up};
    for (int i = 0; i < found->count; i++) {
        bool has_twin = false;
        for (int k = 0; k < found->count; k++) {
            double ratio = found->legs[i].limb.length / found->legs[k].limb.length;
            has_twin |= k != i && fmin(ratio, 1 / ratio) > TWIN_LIKENESS;
        }
        kept.legs[kept.count] = found->legs[i];
        kept.count += has_twin;
    }
    return kept;
}

static leg_search stand_by_shape(const creature *self, vec3 up) {
    double bottom = HUGE_VAL;
    double top = -HUGE_VAL;
    for (int joint = 0; joint < self->count; joint++) {
        double height = least_height(self, joint, up);
        bottom = self->depths[joint] == 0 ? fmin(bottom, height) : bottom;
        top = fmax(top, height);
    }
    leg_search found = {up};
    for (int tip = 0; tip < self->count && found.count <= LEG_LIMIT; tip++) {
        if (self->depths[tip] > 0 || least_height(self, tip, up) > mix(bottom, top, NEAR_FLOOR)) {
            continue;
        }
        leg_draft leg = {choose_limb(self, tip)};
        if (limb_exists(&leg.limb) && !shares_a_joint(self, &found, &leg.limb)) {
            leg.tip = lowest_below(self, leg.limb.end, up);
            found.legs[found.count] = leg;
            found.count += mean_drop(self, &leg, up) > LEAST_DROP;
        }
    }
    return keep_twins(&found);
}

static ikb_status stand_on_named(leg_search *found, const creature *self, const int *feet,
                                 int foot_count, ikb_error *error) {
    for (int i = 0; i < foot_count; i++) {
        body_limb limb = limb_above(self, feet[i], branch_top(self, feet[i]));
        if (!limb_exists(&limb) || shares_a_joint(self, found, &limb)) {
            return FAIL(error, IKB_BAD_INPUT,
                        "the foot '%s' does not end two bones of its own that bend in the clip",
                        ikb_rig_joint(self->rig, feet[i])->link);
        }
        found->legs[found->count++] = (leg_draft){limb, lowest_below(self, feet[i], found->up)};
    }
    return IKB_OK;
}

/* Up is the axis along which most of leg hangs down. */
static ikb_status find_stance(leg_search *best, const creature *self, const int *feet,
                              int foot_count, ikb_error *error) {
    const vec3 axes[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {-1, 0, 0}};
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        leg_search found = foot_count > 0 ? (leg_search){axes[i]} : stand_by_shape(self, axes[i]);
        TRY(stand_on_named(&found, self, feet, foot_count, error));
        double drop = 0;
        for (int k = 0; k < found.count; k++) {
            drop += mean_drop(self, &found.legs[k], axes[i]) * found.legs[k].limb.length;
        }
        *best = drop > most ? found : *best;
        most = fmax(most, drop);
    }
    if (best->count > LEG_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "a creature may have at most %d legs", LEG_LIMIT);
    }
    return best->count > 0 ? IKB_OK
                           : FAIL(error, IKB_BAD_INPUT,
                                  "no pair of legs comes down to a floor in the clip; name the "
                                  "feet, under character: {feet: {bones: [NAME, ...]}}");
}

/* The floor through the origin is believed if the lowest joint is a little above it. */
static stage find_stage(const creature *self, const leg_search *found) {
    double lowest = HUGE_VAL;
    double length = 0;
    for (const leg_draft *leg = found->legs; leg < found->legs + found->count; leg++) {
        lowest = fmin(lowest, least_height(self, leg->tip, found->up));
        length += full_length(self, leg) / found->count;
    }
    double floor = lowest > 0 && lowest < NEAR_FLOOR * length ? 0 : lowest;
    return (stage){{vec3_scale(found->up, floor), quat_between(STAGE_UP, found->up)},
                   length / FIGURE_STANCE};
}

/* The paw is on the floor under the tip, at the moment when that is low and under its leg. */
static body_foot find_paw(const creature *self, const leg_draft *leg, const stage *space) {
    body_foot paw = {0};
    double least = HUGE_VAL;
    for (int sample = 0; sample < SAMPLES; sample++) {
        vec3 tip = stage_from_world(space, link_at(self, sample, leg->tip)).position;
        vec3 root = stage_from_world(space, link_at(self, sample, leg->limb.root)).position;
        double cost = tip.y + 0.1 * vec3_length(vec3_level(vec3_sub(tip, root)));
        if (cost < least) {
            frame end = stage_from_world(space, link_at(self, sample, leg->limb.end));
            paw = (body_foot){frame_mul(frame_inverse(end), frame_shift(vec3_level(tip))),
                              .ankle_height = end.position.y};
            least = cost;
        }
    }
    return paw;
}

static int topmost_floating(const ikb_rig *rig, int joint) {
    int found = -1;
    for (; joint >= 0; joint = joint_parent(rig, joint)) {
        found = ikb_rig_joint(rig, joint)->kind == IKB_FLOATING ? joint : found;
    }
    return found;
}

ikb_status creature_find_legs(leg_set *legs, recording *played, const int *feet, int foot_count,
                              ikb_error *error) {
    arena memory = {0};
    creature self = {played->player.rig, ikb_rig_joint_count(played->player.rig)};
    self.links = TRY_NEW(&memory, ikb_transform, (size_t)self.count * SAMPLES);
    self.depths = TRY_NEW(&memory, double, self.count);
    double *pose = TRY_NEW(&memory, double, ikb_rig_pose_size(self.rig));
    leg_search found = {0};
    ikb_status status = arena_status(&memory, error);
    if (status == IKB_OK) {
        for (int sample = 0; sample < SAMPLES; sample++) {
            player_sample(pose, &played->player,
                          mix(played->begin, played->end, (sample + 0.5) / SAMPLES));
            ikb_forward_kinematics(self.links + sample * self.count, self.rig, pose);
        }
        measure_branches(&self);
        status = find_stance(&found, &self, feet, foot_count, error);
    }
    if (status == IKB_OK) {
        played->stage = find_stage(&self, &found);
        *legs = (leg_set){.count = found.count,
                          .root = topmost_floating(self.rig, found.legs->limb.root),
                          .pace = 1};
        for (int i = 0; i < found.count; i++) {
            legs->items[i] =
                (body_leg){found.legs[i].limb, find_paw(&self, &found.legs[i], &played->stage)};
            legs->items[i].limb.length /= played->stage.units_per_metre;
        }
    }
    arena_free(memory);
    return status;
}
