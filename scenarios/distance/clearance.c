#include "scenarios/distance/clearance.h"

#include "scenarios/distance/solid.h"

typedef struct probe_part {
    const ikb_part *given;
    solid *own, *placed; /* its shapes, in the link's frame and in the base's */
    vector own_centre, centre;
    double radius; /* of a sphere that holds them all */
} probe_part;

struct clearance_probe {
    const ikb_collisions *settings;
    probe_part *parts;
    const ikb_part_pair *pairs;
    int pair_count;
    solid *obstacles; /* without the empty places */
    int *obstacle_numbers;
    int obstacle_count;
};

/* A search for the closest pair below `best.clearance`, or for any such pair. */
typedef struct pair_search {
    closest_pair best;
    bool takes_any;
} pair_search;

bool shape_is_measurable(const ikb_shape *shape) {
    if (shape->kind < IKB_SPHERE || shape->kind > IKB_CYLINDER) {
        return shape->kind == IKB_NO_SHAPE;
    }
    solid placed = solid_of(shape);
    double least = lesser(lesser(placed.half.x, placed.half.y), placed.half.z);
    return isfinite(placed.bound + norm(placed.place.position) + norm(placed.place.frame.x)) &&
           least >= 0 && placed.disc + placed.ball >= 0;
}

double shape_distance(const ikb_shape *first, const ikb_shape *second) {
    const solid solids[] = {solid_of(first), solid_of(second)};
    return solid_separation(&solids[0], &solids[1], HUGE_VAL).distance;
}

/* ---- Placing ---- */

static void bound_part(probe_part *part) {
    vector low = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    vector high = scaled(low, -1);
    for (int i = 0; i < part->given->shape_count; i++) {
        vector at = part->own[i].place.position;
        low = (vector){lesser(low.x, at.x), lesser(low.y, at.y), lesser(low.z, at.z)};
        high = (vector){greater(high.x, at.x), greater(high.y, at.y), greater(high.z, at.z)};
    }
    part->centre = part->own_centre = scaled(plus(low, high), 0.5);
    for (int i = 0; i < part->given->shape_count; i++) {
        double away = norm(minus(part->own[i].place.position, part->centre));
        part->radius = greater(part->radius, away + part->own[i].bound);
    }
}

static bool init_part(probe_part *part, const ikb_part *given, arena *memory) {
    part->given = given;
    part->own = TRY_NEW(memory, solid, given->shape_count);
    part->placed = TRY_NEW(memory, solid, given->shape_count);
    if (!part->own || !part->placed) {
        return false;
    }
    for (int i = 0; i < given->shape_count; i++) {
        part->placed[i] = part->own[i] = solid_of(&given->shapes[i]);
    }
    bound_part(part);
    return true;
}

static void add_obstacles(clearance_probe *self, const ikb_shape *shapes, int count) {
    int first_number = self->obstacle_count;
    for (int i = 0; i < count; i++) {
        if (shapes[i].kind != IKB_NO_SHAPE) {
            self->obstacle_numbers[self->obstacle_count] = first_number + i;
            self->obstacles[self->obstacle_count++] = solid_of(&shapes[i]);
        }
    }
}

clearance_probe *clearance_probe_create(const ikb_task *task, arena *memory) {
    const ikb_collisions *settings = ikb_task_settings(task)->collisions;
    clearance_probe *self = TRY_NEW(memory, clearance_probe, 1);
    if (!self) {
        return NULL;
    }
    int most_obstacles = settings->obstacle_count + settings->problem_obstacles;
    self->settings = settings;
    self->pairs = ikb_task_part_pairs(task, &self->pair_count);
    self->parts = TRY_NEW(memory, probe_part, settings->part_count);
    self->obstacles = TRY_NEW(memory, solid, most_obstacles);
    self->obstacle_numbers = TRY_NEW(memory, int, most_obstacles);
    if (!self->parts || !self->obstacles || !self->obstacle_numbers) {
        return NULL;
    }
    for (int i = 0; i < settings->part_count; i++) {
        if (!init_part(&self->parts[i], ikb_task_part(task, i), memory)) {
            return NULL;
        }
    }
    add_obstacles(self, settings->obstacles, settings->obstacle_count);
    return self;
}

void clearance_set_obstacles(clearance_probe *self, const ikb_shape *obstacles) {
    self->obstacle_count = self->settings->obstacle_count;
    add_obstacles(self, obstacles, obstacles ? self->settings->problem_obstacles : 0);
}

void clearance_place_part(clearance_probe *self, int part, const rigid_frame *link) {
    probe_part *moved = &self->parts[part];
    moved->centre = plus(link->position, apply(&link->frame, moved->own_centre));
    for (int i = 0; i < moved->given->shape_count; i++) {
        const rigid_frame *own = &moved->own[i].place;
        if (moved->own[i].is_sphere) {
            moved->placed[i].place.position =
                plus(link->position, apply(&link->frame, own->position));
        } else {
            moved->placed[i].place = rigid_frame_on(link, own);
        }
    }
}

void clearance_place(clearance_probe *self, const ikb_transform *links) {
    for (int i = 0; i < self->settings->part_count; i++) {
        int joint = self->parts[i].given->joint;
        if (joint >= 0) {
            rigid_frame link = rigid_frame_of(&links[joint]);
            clearance_place_part(self, i, &link);
        }
    }
}

/* ---- Measuring ---- */

static pair_search search_below(double clearance, bool takes_any) {
    return (pair_search){{clearance, -1, -1, -1, -1, -1}, takes_any};
}

static bool is_over(const pair_search *search) {
    return search->takes_any && search->best.part >= 0;
}

/* Whether two points are further apart than `distance`. It errs towards no, so that rounding in a
 * bound never hides a pair. */
static bool are_beyond(vector a, vector b, double distance) {
    vector between = minus(a, b);
    return distance > 0 && dot(between, between) > distance * distance * (1 + 1e-12);
}

/* The shapes of `pair.part` against `other`, which the rest of `pair` names. */
static void measure_part(const clearance_probe *self, pair_search *search, closest_pair pair,
                         const solid *other, double margin) {
    const probe_part *part = &self->parts[pair.part];
    double nearest = solid_to_point(other, part->centre).distance - part->radius * (1 + 1e-12);
    if (nearest - margin > search->best.clearance) {
        return;
    }
    for (int i = 0; i < part->given->shape_count && !is_over(search); i++) {
        const solid *shape = &part->placed[i];
        double enough = search->best.clearance + margin;
        if (are_beyond(shape->place.position, other->place.position,
                       enough + shape->bound + other->bound)) {
            continue;
        }
        double distance = solid_separation(shape, other, enough).distance;
        if (distance < enough && distance - margin < search->best.clearance) {
            search->best = pair;
            search->best.shape = i;
            search->best.clearance = distance - margin;
        }
    }
}

static void measure_parts(const clearance_probe *self, pair_search *search, int first, int second) {
    const probe_part *one = &self->parts[first];
    const probe_part *other = &self->parts[second];
    double margin = self->settings->margin + one->given->self_margin + other->given->self_margin;
    if (are_beyond(one->centre, other->centre,
                   search->best.clearance + margin + one->radius + other->radius)) {
        return;
    }
    for (int i = 0; i < other->given->shape_count && !is_over(search); i++) {
        closest_pair pair = {.part = first, .other_part = second, .other_shape = i, .obstacle = -1};
        measure_part(self, search, pair, &other->placed[i], margin);
    }
}

/* From the tip down: the last parts are usually the closest, and then bounds dismiss the others. */
static void measure_obstacle(const clearance_probe *self, pair_search *search,
                             const solid *obstacle, int number) {
    for (int i = self->settings->part_count - 1; i >= 0 && !is_over(search); i--) {
        closest_pair pair = {.part = i, .other_part = -1, .other_shape = -1, .obstacle = number};
        measure_part(self, search, pair, obstacle, self->settings->margin);
    }
}

static closest_pair measure_pairs(const clearance_probe *self, pair_search search) {
    for (int i = 0; i < self->pair_count && !is_over(&search); i++) {
        measure_parts(self, &search, self->pairs[i].first, self->pairs[i].second);
    }
    return search.best;
}

static closest_pair measure_all(const clearance_probe *self, pair_search search) {
    for (int i = 0; i < self->obstacle_count && !is_over(&search); i++) {
        measure_obstacle(self, &search, &self->obstacles[i], self->obstacle_numbers[i]);
    }
    return measure_pairs(self, search);
}

closest_pair clearance_closest(clearance_probe *self) {
    return measure_all(self, search_below(HUGE_VAL, false));
}

bool clearance_is_below(clearance_probe *self, double least) {
    return measure_all(self, search_below(least, true)).part >= 0;
}

bool clearance_self_is_below(clearance_probe *self, double least) {
    return measure_pairs(self, search_below(least, true)).part >= 0;
}

double clearance_of_parts(clearance_probe *self, int first, int second, double enough) {
    pair_search search = search_below(enough, false);
    measure_parts(self, &search, first, second);
    return search.best.clearance;
}

double clearance_from_shape(clearance_probe *self, const ikb_shape *obstacle, double enough) {
    pair_search search = search_below(enough, false);
    solid placed = solid_of(obstacle);
    measure_obstacle(self, &search, &placed, -1);
    return search.best.clearance;
}

static const solid *other_of(const clearance_probe *self, const closest_pair *pair) {
    if (pair->other_part >= 0) {
        return &self->parts[pair->other_part].placed[pair->other_shape];
    }
    int index = 0;
    while (self->obstacle_numbers[index] != pair->obstacle) {
        index++;
    }
    return &self->obstacles[index];
}

void clearance_points(double points[2][3], const clearance_probe *self, const closest_pair *pair) {
    vector found[2];
    solid_closest_points(found, &self->parts[pair->part].placed[pair->shape], other_of(self, pair));
    for (int i = 0; i < 2; i++) {
        points[i][0] = found[i].x;
        points[i][1] = found[i].y;
        points[i][2] = found[i].z;
    }
}
