#include "solvers/collision/obstacle.h"

#include "solvers/lanes/rows.h"

enum { SHAPE_VALUES = sizeof(ikb_shape) / sizeof(double), KIND_ROW = SHAPE_VALUES - 1 };

/* The rows are those of an ikb_shape, with the kind as a number. False if out of reach. */
LANE_INLINE bool fill_obstacle(obstacle *out, const hierarchy *robot, const wide *rows) {
    wide kind = rows[KIND_ROW];
    mask is_round = less(kind, splat(IKB_BOX));
    mask is_cylinder = less(splat(IKB_BOX), kind);
    mask lacks_sides = is_round | is_cylinder;
    wvec centre = wvec_read(rows);
    wquat rotation = wquat_read(rows + 3);
    wshape *shape = &out->shape;
    shape->frame = wbasis_of(centre, rotation, 2 / wquat_dot(rotation, rotation));
    shape->half = (wvec){pick(lacks_sides, splat(0), rows[7]), pick(lacks_sides, splat(0), rows[8]),
                         pick(less(kind, splat(IKB_CAPSULE)), splat(0), rows[9])};
    shape->barrel = pick(is_cylinder, rows[10], splat(0));
    shape->has_barrel = any(is_cylinder);
    wide radius = pick(is_round, rows[10], splat(0));
    shape->skin = madd(wvec_sum_of_sizes(centre), splat(6 * REAL_EPSILON), radius + robot->margin);
    out->padding = wmax(splat(0), shape->skin);
    wide away = wsqrt(wshape_squared_distance(shape, wvec_splat(robot->pivot), shape->has_barrel));
    out->away = pick(less(splat(0), kind), away - out->padding, splat(REAL_INFINITY));
    return any(less_equal(out->away, splat(robot->furthest_reach)));
}

int obstacles_repeat(obstacle *out, const hierarchy *robot, const ikb_shape *shapes, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (shapes[i].kind == IKB_NO_SHAPE) {
            continue;
        }
        double values[SHAPE_VALUES];
        memcpy(values, &shapes[i], sizeof values);
        wide rows[SHAPE_VALUES];
        UNROLLED
        for (int row = 0; row < KIND_ROW; row++) {
            rows[row] = splat((real)values[row]);
        }
        rows[KIND_ROW] = splat((real)(int32_t)shapes[i].kind);
        kept += fill_obstacle(&out[kept], robot, rows);
    }
    return kept;
}

int obstacles_gather(obstacle *out, const hierarchy *robot, const ikb_shape *const shapes[LANES],
                     int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        real kinds[LANES];
        int64_t any_kind = IKB_NO_SHAPE;
        for (int lane = 0; lane < LANES; lane++) {
            kinds[lane] = (real)(int32_t)shapes[lane][i].kind;
            any_kind |= shapes[lane][i].kind;
        }
        if (any_kind != IKB_NO_SHAPE) {
            wide rows[SHAPE_VALUES];
            rows_load(rows, (const double *const *)shapes, i * SHAPE_VALUES, KIND_ROW);
            memcpy(&rows[KIND_ROW], kinds, sizeof kinds);
            kept += fill_obstacle(&out[kept], robot, rows);
        }
    }
    return kept;
}

int obstacles_deal(obstacle *out, const hierarchy *robot, const ikb_shape *shapes, int count) {
    int kept = 0;
    for (int first = 0; first < count; first += LANES) {
        const ikb_shape *hand[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            hand[lane] = &shapes[first + lane < count ? first + lane : first];
        }
        kept += obstacles_gather(&out[kept], robot, hand, 1);
    }
    return kept;
}
