#include "scenarios/collisions/furniture.h"

#include "scenarios/collisions/shapes.h"

enum { X, Y, Z };
enum { LOW, HIGH };

/* Lengths are in reaches, in a frame at the tool whose x is the way in and whose z is up. */
#define BOARD 0.02 /* thickness */
#define FAR 3.0    /* beyond the robot */

typedef struct site {
    frame place;
    double reach, gap;
    clearance_probe *probe;
    random_stream *random;
    ikb_shape *next;
} site;

typedef struct extent {
    double ends[3][2]; /* by axis, LOW and HIGH */
} extent;

static double outward(int end) {
    return end == HIGH ? 1 : -1;
}

static vec3 along(int axis, double length) {
    return (vec3){axis == X ? length : 0, axis == Y ? length : 0, axis == Z ? length : 0};
}

static double width_of(extent space, int axis) {
    return space.ends[axis][HIGH] - space.ends[axis][LOW];
}

static ikb_shape box_of(extent space) {
    ikb_shape box = {.frame.rotation[3] = 1, .kind = IKB_BOX};
    for (int axis = X; axis <= Z; axis++) {
        box.half[axis] = width_of(space, axis) / 2;
        box.frame.position[axis] = space.ends[axis][LOW] + box.half[axis];
    }
    return box;
}

/* The board that closes one end of a space. */
static ikb_shape wall_of(extent space, int axis, int end) {
    space.ends[axis][!end] = space.ends[axis][end];
    space.ends[axis][end] += outward(end) * BOARD;
    return box_of(space);
}

static ikb_shape rod(ikb_shape_kind kind, double radius, vec3 from, vec3 length) {
    ikb_shape shape = {.radius = radius, .kind = kind};
    shape_span(&shape, from, vec3_add(from, length));
    return shape;
}

static ikb_shape shifted(ikb_shape piece, vec3 by) {
    return shape_moved((frame){by, QUAT_IDENTITY}, piece);
}

static ikb_shape in_base(const site *self, ikb_shape piece) {
    return shape_moved(self->place, shape_scaled(piece, self->reach));
}

/* From the robot, or `enough` if it is more. */
static double distance_of(const site *self, ikb_shape piece, double enough) {
    ikb_shape placed = in_base(self, piece);
    return clearance_from_shape(self->probe, &placed, enough * self->reach) / self->reach;
}

/* How far a piece can go along a unit vector, up to `most`, and stay `gap` from the robot. No step
 * is longer than the distance to spare, so it never passes through. */
static double travel_of(const site *self, ikb_shape piece, vec3 way, double most, double gap) {
    double travel = 0;
    for (int step = 0; step < 24 && travel < most; step++) {
        double spare = distance_of(self, shifted(piece, vec3_scale(way, travel)), gap + most) - gap;
        if (spare < 1e-3 * gap) {
            break;
        }
        travel = fmin(travel + spare, most);
    }
    return travel;
}

/* Brings one end of a space in from afar, until its wall is `gap` from the robot or the tool. */
static void close_in(extent *space, const site *self, int axis, int end, double gap) {
    space->ends[axis][end] = outward(end) * (FAR + gap);
    space->ends[axis][end] -= outward(end) * travel_of(self, wall_of(*space, axis, end),
                                                       along(axis, -outward(end)), FAR, gap);
}

/* Fills the next place, and leaves it empty if the piece is too near the robot. */
static bool put(site *self, ikb_shape piece) {
    bool has_room = distance_of(self, piece, self->gap) > self->gap * (1 - 1e-6);
    *self->next++ = has_room ? in_base(self, piece) : (ikb_shape){0};
    return has_room;
}

/* Stands a can or a carton at `foot`, and pushes it towards the tool. */
static void put_clutter(site *self, vec3 foot, double height, bool is_can) {
    double half = random_between(self->random, 0.025, 0.04);
    ikb_shape piece =
        is_can ? rod(IKB_CYLINDER, half, foot, along(Z, height))
               : shifted(box_of((extent){{{-half, half}, {-half, half}, {0, height}}}), foot);
    vec3 way = vec3_unit((vec3){-foot.x, -foot.y, 0});
    double most = hypot(foot.x, foot.y) - 0.1;
    put(self, shifted(piece, vec3_scale(way, travel_of(self, piece, way, most, self->gap))));
}

static bool build_table(site *self) {
    enum { CLUTTER = 6 };
    extent above_object = {{{-0.03, 0.03}, {-0.03, 0.03}}};
    close_in(&above_object, self, Z, LOW, self->gap);
    double lid = above_object.ends[Z][LOW];
    double top = lid - 0.1;
    extent above_table = {{{-0.26, 0.3}, {-0.4, 0.4}, {top, top}}};
    if (lid < -0.1 - self->gap || !put(self, wall_of(above_table, Z, LOW))) {
        return false;
    }
    for (int leg = 0; leg < 4; leg++) {
        vec3 corner = {leg & 1 ? 0.27 : -0.23, leg & 2 ? 0.37 : -0.37, top - BOARD};
        put(self, rod(IKB_CYLINDER, 0.02, corner, along(Z, -0.4)));
    }
    put(self, box_of((extent){{{-0.03, 0.03}, {-0.03, 0.03}, {top, lid}}}));
    for (int i = 0; i < CLUTTER; i++) {
        double heading = (i + random_between(self->random, 0.3, 0.7)) * 2 * PI / CLUTTER;
        double height = random_between(self->random, 0.2, 0.45) + self->gap;
        put_clutter(self, (vec3){0.22 * cos(heading), 0.35 * sin(heading), top}, height, i % 2);
    }
    return true;
}

static bool build_shelf(site *self) {
    const double storey = 0.25;
    const double room = self->gap + 0.12; /* for a can */
    extent cell = {{{-random_between(self->random, 0.15, 0.3), 0.5}, {-0.5, 0.5}}};
    close_in(&cell, self, Z, LOW, self->gap);
    close_in(&cell, self, Z, HIGH, self->gap);
    extent unit = cell;
    unit.ends[Z][LOW] -= storey;
    unit.ends[Z][HIGH] += storey;
    close_in(&unit, self, Y, LOW, room);
    close_in(&unit, self, Y, HIGH, room);
    close_in(&unit, self, X, HIGH, room);
    if (width_of(cell, Z) > 0.35 + 2 * self->gap || width_of(unit, Y) > 0.45 + 2 * room) {
        return false;
    }
    memcpy(cell.ends, unit.ends, sizeof cell.ends[X] + sizeof cell.ends[Y]);
    bool stands = put(self, wall_of(unit, X, HIGH));
    for (int end = LOW; end <= HIGH; end++) {
        stands &= put(self, wall_of(unit, Y, end));
        stands &= put(self, wall_of(cell, Z, end));
        put(self, wall_of(unit, Z, end));
    }
    double board = cell.ends[Z][LOW];
    const vec3 feet[] = {{cell.ends[X][HIGH] - 0.05, 0, board},
                         {-0.08, cell.ends[Y][LOW] + 0.05, board},
                         {-0.08, cell.ends[Y][HIGH] - 0.05, board}};
    for (size_t i = 0; i < COUNT_OF(feet); i++) {
        put_clutter(self, feet[i], width_of(cell, Z) * random_between(self->random, 0.6, 0.9),
                    true);
    }
    return stands;
}

/* A bar of the front moves from a wall towards the arm, and another follows it half of the way.
 * False if it meets no arm. */
static bool put_bars(site *self, extent cage, int axis, int end) {
    int lengthwise = axis == Y ? Z : Y;
    vec3 from = vec3_add(along(X, cage.ends[X][LOW]), along(axis, cage.ends[axis][end]));
    ikb_shape bar =
        rod(IKB_CAPSULE, BOARD / 2, vec3_add(from, along(lengthwise, cage.ends[lengthwise][LOW])),
            along(lengthwise, width_of(cage, lengthwise)));
    vec3 way = along(axis, -outward(end));
    double travel = travel_of(self, bar, way, width_of(cage, axis), self->gap);
    put(self, shifted(bar, vec3_scale(way, travel)));
    put(self, shifted(bar, vec3_scale(way, travel / 2)));
    return travel < width_of(cage, axis);
}

/* The walls leave room, and only the bars depend on the gap. So cages of different gaps, up to that
 * room, are built around the same answers. */
static bool build_cage(site *self) {
    double room = fmax(self->gap, 0.15) + BOARD;
    extent cage = {{{-random_between(self->random, 0.2, 0.35), 0.4}, {-0.5, 0.5}}};
    close_in(&cage, self, Z, LOW, room);
    close_in(&cage, self, Z, HIGH, room);
    close_in(&cage, self, Y, LOW, room);
    close_in(&cage, self, Y, HIGH, room);
    close_in(&cage, self, X, HIGH, room);
    bool stands = fmax(width_of(cage, Y), width_of(cage, Z)) < 0.45 + 2 * room &&
                  put(self, wall_of(cage, X, HIGH));
    for (int side = 0; stands && side < 4; side++) {
        stands = put(self, wall_of(cage, Y + side / 2, side % 2)) &&
                 put_bars(self, cage, Y + side / 2, side % 2);
    }
    return stands;
}

const char *const *furniture_names(furniture_kind kind) {
    static const char *const names[][14] = {
        [FURNITURE_TABLE] = {"table", "leg 1", "leg 2", "leg 3", "leg 4", "workpiece", "carton 1",
                             "can 1", "carton 2", "can 2", "carton 3", "can 3"},
        [FURNITURE_SHELF] = {"back", "right side", "shelf below", "bottom", "left side",
                             "shelf above", "top", "can ahead", "right can", "left can"},
        [FURNITURE_CAGE] = {"back", "right wall", "right bar", "outer right bar", "left wall",
                            "left bar", "outer left bar", "floor", "lower bar", "lowest bar",
                            "roof", "upper bar", "topmost bar"}};
    return names[kind];
}

static vec3 level_part(vec3 v, vec3 up) {
    return vec3_sub(v, vec3_scale(up, vec3_dot(v, up)));
}

bool furniture_suits(const furniture_order *order) {
    vec3 out = level_part(order->tool, order->up);
    double rise = vec3_dot(order->forward, order->up);
    if (vec3_length(out) < 0.45 * order->reach) {
        return false;
    }
    return order->kind == FURNITURE_TABLE
               ? rise < -0.8
               : fabs(rise) < 0.4 && vec3_dot(order->forward, vec3_unit(out)) > 0.7;
}

bool furniture_build(ikb_shape *pieces, const furniture_order *order, clearance_probe *probe,
                     random_stream *random) {
    static bool (*const builders[])(site *) = {[FURNITURE_TABLE] = build_table,
                                               [FURNITURE_SHELF] = build_shelf,
                                               [FURNITURE_CAGE] = build_cage};
    quat upright = quat_between(along(Z, 1), order->up);
    vec3 way_in = quat_rotate(quat_inverse(upright),
                              order->kind == FURNITURE_TABLE ? order->tool : order->forward);
    quat heading = quat_about(along(Z, 1), atan2(way_in.y, way_in.x));
    site self = {.place = {order->tool, quat_mul(upright, heading)},
                 .reach = order->reach,
                 .gap = order->gap / order->reach,
                 .probe = probe,
                 .random = random,
                 .next = pieces};
    return builders[order->kind](&self);
}
