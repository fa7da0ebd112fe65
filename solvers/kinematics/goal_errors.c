/* Goals that leave some directions free, and goals whose targets ride on a link.
 *
 * A partial goal keeps its six rows. Its error e holds only what is out of bounds, and its shape S
 * says how a motion changes that, so a step minimises |S (J dq - e)|^2. A free direction has a row
 * of zeros in S, and so it neither pulls nor resists. */
#include "solvers/kinematics/goal_errors.h"

/* How firmly a step holds a range that is only just met, against one that is not. */
#define FIRMEST_HOLD REAL(0.1)

LANE_INLINE wframe target_in_base(const wave *self, int index) {
    const goal *g = &self->model.goals[index];
    wframe target = {target_position(self, index),
                     g->reads_rotation ? target_rotation(self, index) : wquat_identity()};
    if (!g->is_relative) {
        return target;
    }
    wframe carrier = self->frames[g->reference_node];
    carrier.rotation = wquat_unit(carrier.rotation);
    wframe link = {wframe_apply(carrier, wvec_splat(g->reference_offset)),
                   wquat_mul(carrier.rotation, wquat_splat(g->reference_turn))};
    return (wframe){wframe_apply(link, target.position), wquat_mul(link.rotation, target.rotation)};
}

LANE_INLINE void set_axes(wvec *axes, wquat rotation) {
    axes[0] = wquat_rotate(rotation, (wvec){splat(1), splat(0), splat(0)});
    axes[2] = wquat_z_axis(rotation);
    axes[1] = wvec_cross(axes[2], axes[0]);
}

/* What takes `offset` back into its ranges along `axes`. Notes how far inside each it is. */
LANE_INLINE wvec way_into_ranges(wide *rooms, wvec offset, const wvec *axes,
                                 const real (*ranges)[2]) {
    wvec way = wvec_zero();
    UNROLLED
    for (int k = 0; k < 3; k++) {
        wide value = wvec_dot(offset, axes[k]);
        wide inside = wclamp(value, splat(ranges[k][0]), splat(ranges[k][1]));
        way = wvec_madd(axes[k], inside - value, way);
        rooms[k] = wmin(value - ranges[k][0], ranges[k][1] - value);
    }
    return way;
}

/* The tool is off by the rotation vector r = 2h n, whose quaternion is (q, cos h). An angular
 * velocity w changes r at the rate A w, where A leaves the part along n alone, and across n
 *
 *     A w = (h / sin h) (w cos h - q x w).
 *
 * So the shape's rows are A' times the target's axes, and the error is the inverse of A times the
 * way into the ranges. Gives the squared length of that way. */
static wide compare_turn_ranges(const wave *self, int index, const wvec *axes) {
    const goal *g = &self->model.goals[index];
    goal_error *error = &self->errors[index];
    wvec *shape = self->shapes + 6 * index + ROTATION_RANGES;
    wvec q = wquat_vector(wquat_inverse(error->turn));
    wide cosine = error->turn.w;
    wide sine = wsqrt(wvec_dot(q, q) + REAL_TINY);
    wide ratio = watan2(sine, cosine) / sine;
    wvec n = wvec_scale(q, 1 / sine);
    wvec way = way_into_ranges(self->rooms + 6 * index + ROTATION_RANGES, wvec_scale(q, 2 * ratio),
                               axes, g->within + ROTATION_RANGES);
    UNROLLED
    for (int k = 0; k < 3; k++) {
        wvec across = wvec_across(axes[k], n);
        shape[k] = wvec_madd(wvec_add_cross(wvec_scale(across, cosine), q, axes[k]), ratio,
                             wvec_sub(axes[k], across));
    }
    wvec across = wvec_across(way, n);
    error->rotation = wvec_madd(wvec_add_cross(wvec_scale(across, cosine), q, way), 1 / ratio,
                                wvec_sub(way, across));
    return wvec_dot(way, way);
}

/* The shortest turn onto the wanted axis. The shape has the two directions across the tool's.
 * `carrier` is of unit length: the drift of a chain's quaternion would show as a tilt. */
LANE_INLINE wquat axis_turn(const wave *self, int index, wquat carrier, wquat wanted) {
    const goal *g = &self->model.goals[index];
    wvec *shape = self->shapes + 6 * index + ROTATION_RANGES;
    wvec facing = wquat_rotate(carrier, wvec_splat(g->forward));
    shape[0] = wquat_rotate(carrier, wvec_splat(g->side));
    shape[1] = wvec_cross(facing, shape[0]);
    shape[2] = wvec_zero();
    return wquat_between(facing, wquat_rotate(wanted, wvec_splat(g->target_forward)));
}

void compare_special(squared_errors *squared, const wave *self, int index) {
    const goal *g = &self->model.goals[index];
    goal_error *error = &self->errors[index];
    wframe carrier = self->frames[g->node];
    wframe target = target_in_base(self, index);
    wvec tip = goal_tip(g, carrier);
    if (g->match == IKB_MATCH_AIM) {
        *squared = compare_aim(self, index, carrier, tip, target.position);
        return;
    }
    wvec axes[3] = {wvec_zero(), wvec_zero(), wvec_zero()};
    if (g->has_position_ranges || g->has_rotation_ranges) {
        set_axes(axes, target.rotation);
    }
    *squared = (squared_errors){splat(0), splat(0)};
    error->effector = tip;
    if (g->has_position_ranges) {
        memcpy(self->shapes + 6 * index, axes, sizeof axes);
        error->position = way_into_ranges(self->rooms + 6 * index, wvec_sub(tip, target.position),
                                          axes, g->within);
    } else if (g->has_position) {
        error->position = wvec_sub(target.position, tip);
    }
    if (g->has_position) {
        error->position_weight = splat(g->position_weight);
        squared->position = wvec_dot(error->position, error->position);
    }
    if (g->has_rotation) {
        error->turn = g->match == IKB_MATCH_AXIS
                          ? axis_turn(self, index, wquat_unit(carrier.rotation), target.rotation)
                          : goal_turn(g, carrier, target.rotation);
        error->rotation_weight = splat(g->rotation_weight * self->rotation_scale);
    }
    if (g->has_rotation_ranges) {
        squared->rotation = compare_turn_ranges(self, index, axes);
    } else if (g->has_rotation) {
        error->rotation = turn_as_error(self, error->turn);
        squared->rotation = wvec_dot(error->rotation, error->rotation);
    }
    error->merit =
        madd(squared->rotation, error->rotation_weight, squared->position * g->position_weight);
}

/* Left wholly free, a range that is only just met would be broken by the next step, and mended by
 * the one after. So it is held the more firmly, the larger the remaining errors are against its
 * room. That fades with the merit, as damping does, and convergence stays quadratic. */
LANE_INLINE void slacken_part(const wave *self, int first, wide weight) {
    UNROLLED
    for (int k = first; k < first + 3; k++) {
        wide room = self->rooms[k];
        wide hold = FIRMEST_HOLD * self->merit / madd(weight * room, room, self->merit + REAL_TINY);
        self->shapes[k] =
            wvec_scale(self->shapes[k], pick(less(splat(0), room), wsqrt(hold), splat(1)));
    }
}

void ranges_slacken(const wave *self) {
    for (int g = 0; g < self->model.goal_count; g++) {
        if (self->model.goals[g].has_position_ranges) {
            slacken_part(self, 6 * g + POSITION_RANGES, self->errors[g].position_weight);
        }
        if (self->model.goals[g].has_rotation_ranges) {
            slacken_part(self, 6 * g + ROTATION_RANGES, self->errors[g].rotation_weight);
        }
    }
}
