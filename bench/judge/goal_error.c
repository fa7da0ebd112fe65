#include "bench/judge/goal_error.h"

vector aim_turn(vector sight, vector facing) {
    double size = largest_part(sight);
    if (size == 0) {
        return sight;
    }
    sight = divided(sight, size);
    vector axis = cross(sight, facing);
    double sine = norm(axis);
    double angle = atan2(sine, dot(sight, facing));
    if (sine > 0) {
        return scaled(axis, angle / sine);
    }
    matrix sides = frame_around(facing);
    return scaled(plus(sides.x, sides.y), angle * M_SQRT1_2);
}

/* What lies outside its range. A range of no width always counts. NaN stays NaN. */
static void set_ranged(goal_residuals *out, const ikb_goal *goal, int index, double value,
                       vector row) {
    const double *range = goal->within[index];
    if (!(value > range[0] && value < range[1])) {
        out->values[index] = value - clamped(value, range[0], range[1]);
        out->rows[index] = row;
    }
}

static void measure_position(goal_residuals *out, const ikb_goal *goal, vector miss,
                             const matrix *axes) {
    const vector along[] = {axes->x, axes->y, axes->z};
    for (int i = 0; i < 3; i++) {
        set_ranged(out, goal, POSITION_RANGES + i, dot(along[i], miss), along[i]);
    }
}

/* A rotation vector r changes at the rate w - r x w / 2 + c r x (r x w), for an angular velocity w,
 * where c = (1 - (angle / 2) cot(angle / 2)) / angle^2. */
static void measure_orientation(goal_residuals *out, const ikb_goal *goal, const matrix *tip,
                                const matrix *wanted) {
    matrix undo_wanted = transposed(wanted);
    matrix difference = product(tip, &undo_wanted);
    vector r = rotation_vector(&difference);
    double angle = norm(r);
    double c = angle < 1e-3 ? 1.0 / 12 : (1 - angle / 2 / tan(angle / 2)) / (angle * angle);
    const vector about[] = {wanted->x, wanted->y, wanted->z};
    for (int i = 0; i < 3; i++) {
        vector once = cross(r, about[i]);
        vector row = plus(about[i], plus(scaled(once, 0.5), scaled(cross(r, once), c)));
        set_ranged(out, goal, ROTATION_RANGES + i, dot(about[i], r), row);
    }
}

static void measure_axis(goal_residuals *out, vector facing, vector wanted) {
    vector turn = aim_turn(wanted, facing);
    matrix sides = frame_around(facing);
    out->rows[ROTATION_RANGES] = sides.x;
    out->rows[ROTATION_RANGES + 1] = sides.y;
    out->values[ROTATION_RANGES] = dot(sides.x, turn);
    out->values[ROTATION_RANGES + 1] = dot(sides.y, turn);
}

void measure_residuals(goal_residuals *out, const ikb_goal *goal, const stance *tip,
                       const stance *target) {
    *out = (goal_residuals){0};
    if (wants_position(goal)) {
        measure_position(out, goal, minus(tip->position, target->position), &target->axes);
    }
    if (goal->match == IKB_MATCH_AXIS) {
        vector forward = vector_at(goal->forward);
        measure_axis(out, apply(&tip->axes, forward), apply(&target->axes, forward));
    } else if (wants_orientation(goal)) {
        measure_orientation(out, goal, &tip->axes, &target->axes);
    }
}
