#include "solvers/algorithms/arms/branches.h"

#include "solvers/core/error.h"
#include "solvers/lanes/frames.h"

/* Beyond any squared distance between branches. */
#define MISSED REAL(1e3)

LANE_INLINE wvec spread_vector(vec3 v) {
    return (wvec){splat((real)v.x), splat((real)v.y), splat((real)v.z)};
}

static wframe spread_frame(frame f) {
    return (wframe){spread_vector(f.position),
                    wquat_of(spread_vector(quat_vector(f.rotation)), splat((real)f.rotation.w))};
}

ikb_status branches_init(branches *self, const wave *measured, int hinge_count, ikb_error *error) {
    const model *m = &measured->model;
    const arm_shape *shape = &self->shape;
    TRY(arm_recognise(&self->shape, m->task, hinge_count, error));
    self->wave = measured;
    self->count = shape->family == ARM_LEG ? MOST_BRANCHES / 2 : MOST_BRANCHES;
    for (int i = 0; i < shape->link_count; i++) {
        const arm_link *link = &shape->links[i];

        self->links[i] = (lane_link){.hinge = link->hinge,

                                     .sign = (real)link->sign,
                                     .offset = (real)link->offset,
                                     .d = (real)link->d,
                                     .a = (real)link->a,
                                     .twist_sine = (real)link->twist_sine,
                                     .twist_cosine = (real)link->twist_cosine};
    }
    self->from_base = spread_frame(frame_inverse(shape->base));
    self->from_tool = spread_frame(frame_inverse(shape->tool));
    self->point = spread_vector(shape->point);

    double position = m->energy_tolerance > 0 ? sqrt(m->energy_tolerance) : m->position_tolerance;
    double rotation = m->energy_tolerance > 0 ? position : m->rotation_tolerance;
    double tightest = fmin(position / m->reach, rotation);
    self->negligible = (real)fmax(fmin(tightest / 8, 2e-6), 4 * REAL_EPSILON);
    self->has_square_wrist =
        fabs(shape->links[3].twist_cosine) + fabs(shape->links[4].twist_cosine) <
        self->negligible / 16;
    /* Near a singular pose, an error in a length moves the angles by its square root. */
    self->slack =
        (real)(2 * fmax(position / m->reach, rotation) + 4 * sqrt(shape->flaw + REAL_EPSILON / 8));
    return IKB_OK;
}

LANE_INLINE wide reference_of(const node *n, wide start) {
    return n->has_preferred ? scalar_limit(n, splat(n->preferred[0])) : start;
}

void branches_refer_to(branches *self, const wide *start) {
    const model *m = &self->wave->model;
    for (int i = 0; i < m->node_count; i++) {
        self->reference[i] = reference_of(&m->nodes[i], start[i]);
    }
}

/* Takes the spare hinge's turn out of a target. */
static wframe without_spare(const branches *self, wframe target) {
    const arm_shape *shape = &self->shape;
    wvec point = spread_vector(shape->spare_axis.point);
    wquat back =
        wquat_about(spread_vector(shape->spare_axis.direction), -self->reference[shape->spare]);
    wframe undo = {wvec_sub(point, wquat_rotate(back, point)), back};
    return shape->spare == 0 ? wframe_mul(undo, target) : wframe_mul(target, undo);
}

static wframe local_target(const branches *self) {
    const wave *w = self->wave;
    wframe target = {target_position(w, 0), wquat_identity()};
    if (self->shape.family != ARM_LEG) {
        target.rotation = target_rotation(w, 0);
        if (self->shape.spare >= 0) {
            target = without_spare(self, target);
        }
        if (self->shape.backwards) {
            target.rotation = wquat_inverse(target.rotation);
            target.position = wquat_rotate(target.rotation, wvec_scale(target.position, splat(-1)));
        }
        target = wframe_mul(target, self->from_tool);
    }
    target = wframe_mul(self->from_base, target);
    target.position = wvec_scale(target.position, splat(1 / w->model.reach));
    return target;
}

/* Of the values that whole turns can bring within a hinge's limits, the nearest to a reference is
 * the one within half a turn of this. */
LANE_INLINE wide nearest_turn_centre(const node *n, wide reference) {
    wide lower = splat(n->lower);
    wide upper = splat(n->upper);
    return n->limited ? (lower + upper) * REAL(0.5)
                      : wclamp(reference, lower + REAL_PI, upper - REAL_PI);
}

void branches_turn_to_start(const branches *self, wide *pose, const wide *start) {
    const model *m = &self->wave->model;
    for (int i = 0; i < m->node_count; i++) {
        const node *n = &m->nodes[i];
        wide centre = nearest_turn_centre(n, reference_of(n, start[i]));
        mask astray = less(splat(REAL_PI + REAL(1e-4)), wabs(pose[i] - centre));
        pose[i] = pick(astray, scalar_limit(n, centre + wrap_angle(pose[i] - centre)), pose[i]);
    }
}

/* Turns one link's angles into the values nearest to the reference. */
LANE_INLINE void fit_to_hinge(branches *self, int index, int count, wide *distances, wide *misses) {
    const lane_link *link = &self->links[index];
    const node *n = &self->wave->model.nodes[link->hinge];
    wide lower = splat(n->lower);
    wide upper = splat(n->upper);
    wide reference = self->reference[link->hinge];
    wide centre = nearest_turn_centre(n, reference);
    wide sign = splat(link->sign);
    wide shift = nmadd(sign, splat(link->offset), -centre);
    UNROLLED
    for (int i = 0; i < count; i++) {
        wide wanted = centre + wrap_angle(madd(self->angles[index][i], sign, shift));
        wide value = wclamp(wanted, lower, upper);
        self->angles[index][i] = value;
        misses[i] += wabs(wanted - value);
        distances[i] = madd(value - reference, value - reference, distances[i]);
    }
}

LANE_INLINE void rank_branches(branches *self, int count) {
    wide distances[MOST_BRANCHES];
    wide misses[MOST_BRANCHES];
    UNROLLED
    for (int i = 0; i < count; i++) {
        distances[i] = splat(0);
        misses[i] = self->miss[i];
    }
    for (int k = 0; k < self->shape.link_count; k++) {
        fit_to_hinge(self, k, count, distances, misses);
    }
    UNROLLED
    for (int i = 0; i < count; i++) {
        /* Branches that miss alike, as at a target out of reach, still go by their distance. */
        wide rank = distances[i] + pick(less(misses[i], splat(self->slack)), splat(0),
                                        madd(misses[i], splat(MISSED * MISSED), splat(MISSED)));
        self->rank[i] = wmin(rank, splat(REAL_INFINITY)); /* NaN goes last */
    }
}

void branches_find(branches *self) {
    self->singular = mask_of(0);
    family_solve(self, local_target(self));
    if (self->count == MOST_BRANCHES) {
        rank_branches(self, MOST_BRANCHES);
    } else {
        rank_branches(self, MOST_BRANCHES / 2);
    }
}

mask branches_take(branches *self, wide *pose) {
    wide least = splat(REAL_INFINITY);
    for (int i = 0; i < self->count; i++) {
        least = wmin(self->rank[i], least);
    }
    mask waiting = is_finite(least);
    mask taken[MOST_BRANCHES];
    for (int i = 0; i < self->count; i++) {
        taken[i] = waiting & less_equal(self->rank[i], least);
        waiting &= unless(taken[i]);
        self->rank[i] = pick(taken[i], splat(REAL_INFINITY), self->rank[i]);
    }
    rows_copy(pose, self->reference, self->wave->model.pose_size);
    for (int k = 0; k < self->shape.link_count; k++) {
        wide value = pose[self->links[k].hinge];
        for (int i = 0; i < self->count; i++) {
            value = pick(taken[i], self->angles[k][i], value);
        }
        pose[self->links[k].hinge] = value;
    }
    return less(least, splat(MISSED));
}
