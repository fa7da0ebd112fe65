/* Descends from parts through clusters to shapes, for as long as any lane is near. A lane that was
 * far at one level takes no part in those below, and so never depends on its neighbours. */
#include "solvers/collision/collider.h"

LANE_INLINE mask within(wide squared_distance, wide limit) {
    return less_equal(squared_distance, limit * limit);
}

LANE_INLINE mask balls_meet(wvec a, wvec b, wide limit) {
    wvec apart = wvec_sub(a, b);
    return within(wvec_dot(apart, apart), limit);
}

void collider_init(collider *self, wave *measured) {
    const ikb_collisions *settings = ikb_task_settings(measured->model.task)->collisions;
    arena *memory = &measured->memory;
    hierarchy *robot = &self->robot;
    hierarchy_build(robot, &measured->model, memory);
    self->wave = measured;
    self->own_count = settings->problem_obstacles;
    self->obstacles = ARENA_NEW(memory, obstacle, settings->obstacle_count + self->own_count);
    self->dealt =
        ARENA_NEW(memory, obstacle, (settings->obstacle_count + self->own_count) / LANES + 2);
    self->bases = ARENA_NEW(memory, wbasis, measured->model.node_count + 1);
    self->part_centres = ARENA_NEW(memory, wvec, robot->part_count);
    self->cluster_centres = ARENA_NEW(memory, wvec, robot->cluster_count);
    self->shape_centres = ARENA_NEW(memory, wvec, robot->shape_count);
    self->is_open = ARENA_NEW(memory, bool, robot->part_count + robot->cluster_count);
    if (memory->failed) {
        return;
    }
    *self->bases++ = wbasis_of(wvec_zero(), wquat_identity(), splat(2));
    self->shared =
        obstacles_repeat(self->obstacles, robot, settings->obstacles, settings->obstacle_count);
    self->dealt_shared =
        obstacles_deal(self->dealt, robot, settings->obstacles, settings->obstacle_count);
    self->loaded = self->shared;
}

void collider_load(collider *self, const ikb_shape *const obstacles[LANES]) {
    obstacle *own = self->obstacles + self->shared;
    bool is_one_problem = true;
    for (int lane = 1; lane < LANES; lane++) {
        is_one_problem &= obstacles[lane] == obstacles[0];
    }
    self->loaded =
        self->shared + (is_one_problem
                            ? obstacles_repeat(own, &self->robot, obstacles[0], self->own_count)
                            : obstacles_gather(own, &self->robot, obstacles, self->own_count));
}

/* ---- The robot ---- */

/* Rounding grows with the length of a chain, with the size of its angles, and with how far from the
 * origin it is. */
static void place_robot(collider *self) {
    const wave *w = self->wave;
    const hierarchy *robot = &self->robot;
    wide extent = splat(0);
    wide angle = splat(0);
    wide doubt = splat(0); /* NaN where the pose is not finite */
    for (int i = 0; i < w->model.node_count; i++) {
        const node *n = &w->model.nodes[i];
        self->bases[i] = wbasis_of(w->frames[i].position, w->frames[i].rotation, splat(2));
        wide size = wvec_sum_of_sizes(w->frames[i].position);
        extent = wmax(extent, size);
        angle = n->kind == NODE_HINGE ? wmax(angle, wabs(node_scalar(n, w->pose))) : angle;
        doubt = madd(size + w->frames[i].rotation.w, splat(0), doubt);
    }
    wide roundings =
        madd(madd(angle, splat(REAL(0.25)), splat(1)), splat((real)robot->depth), splat(8) + doubt);
    self->slack = roundings * REAL_EPSILON * (extent + robot->overhang);
    for (int i = 0; i < robot->part_count; i++) {
        const carried_part *part = &robot->parts[i];
        self->part_centres[i] =
            wbasis_apply(&self->bases[part->node], wvec_splat(part->bound.centre));
    }
    memset(self->is_open, 0, (size_t)robot->part_count + (size_t)robot->cluster_count);
}

/* Most parts and clusters come near nothing, and so what they hold is placed only on demand. */
LANE_INLINE void open_part(collider *self, int index) {
    if (!self->is_open[index]) {
        self->is_open[index] = true;
        const carried_part *part = &self->robot.parts[index];
        for (int c = part->bound.first; c < part->bound.end; c++) {
            self->cluster_centres[c] =
                wbasis_apply(&self->bases[part->node], wvec_splat(self->robot.clusters[c].centre));
        }
    }
}

LANE_INLINE const bounding_ball *open_cluster(collider *self, const carried_part *part, int index) {
    const bounding_ball *cluster = &self->robot.clusters[index];
    if (!self->is_open[self->robot.part_count + index]) {
        self->is_open[self->robot.part_count + index] = true;
        wbasis basis = self->bases[part->node];
        for (int i = cluster->first, end = cluster->end; i < end; i++) {
            self->shape_centres[i] = wbasis_apply(&basis, wvec_splat(self->robot.shapes[i].centre));
        }
    }
    return cluster;
}

static wshape place_shape(const collider *self, const carried_part *part, int index) {
    const carried_shape *shape = &self->robot.shapes[index];
    const wbasis *basis = &self->bases[part->node];
    return (wshape){{self->shape_centres[index], wbasis_rotate(basis, wvec_splat(shape->axes[0])),
                     wbasis_rotate(basis, wvec_splat(shape->axes[1])),
                     wbasis_rotate(basis, wvec_splat(shape->axes[2]))},
                    wvec_splat(shape->half),
                    splat(shape->barrel),
                    splat(shape->skin),
                    shape->barrel > 0};
}

/* ---- Shapes whose bounds meet ---- */

static void note_contact(collider *self, contact found, wide touch, mask lanes) {
    wide distance = found.distance - touch;
    self->hit |= lanes & unless(less(splat(0), distance));
    if (self->listener) {
        mask deeper = lanes & less(distance, self->deepest.distance);
        self->deepest = (contact){pick(deeper, distance, self->deepest.distance),
                                  wvec_pick(deeper, found.normal, self->deepest.normal),
                                  wvec_pick(deeper, found.point, self->deepest.point)};
    }
}

static void meet_shape(collider *self, const carried_part *part, int index, const wshape *other,
                       wide margin, mask lanes) {
    const carried_shape *shape = &self->robot.shapes[index];
    wide touch = other->skin + shape->skin + margin;
    if (shape->is_point) {
        note_contact(self, contact_of_point(self->shape_centres[index], other), touch, lanes);
    } else {
        wshape placed = place_shape(self, part, index);
        note_contact(self, contact_of_shapes(&placed, other, lanes, touch, self->range), touch,
                     lanes);
    }
}

static void meet_own_shape(collider *self, const checked_pair *pair, int a, int b, mask lanes) {
    const carried_shape *shapes = self->robot.shapes;
    wide margin = self->slack + pair->margin;
    if (shapes[a].is_point && shapes[b].is_point) {
        wvec apart = wvec_sub(self->shape_centres[a], self->shape_centres[b]);
        contact found = {wvec_length(apart), wvec_unit(apart), self->shape_centres[a]};
        note_contact(self, found, margin + shapes[a].skin + shapes[b].skin, lanes);
    } else {
        wshape other = place_shape(self, &self->robot.parts[pair->second], b);
        meet_shape(self, &self->robot.parts[pair->first], a, &other, margin, lanes);
    }
}

/* Ends the work on one part and its counterpart. */
LANE_INLINE void conclude(collider *self, int first_node, int second_node) {
    if (!self->listener) {
        self->live &= unless(self->hit);
        return;
    }
    mask lanes = less(self->deepest.distance, splat(self->range));
    if (any(lanes)) {
        self->listener(self->context, &self->deepest, lanes, first_node, second_node);
        self->deepest.distance = splat(self->range);
    }
}

/* ---- The robot against an obstacle ---- */

LANE_INLINE void scan_part(collider *self, const carried_part *part, const obstacle *other,
                           mask near_part, bool has_barrel) {
    const hierarchy *robot = &self->robot;
    const wshape *shape = &other->shape;
    wide padding = other->padding + self->slack + self->range;
    wide skin = shape->skin + self->slack;
    for (int c = part->bound.first; c < part->bound.end; c++) {
        mask near = near_part;
        if (part->bound.end - part->bound.first > 1) {
            near &= within(wshape_squared_distance(shape, self->cluster_centres[c], has_barrel),
                           padding + robot->clusters[c].radius);
        }
        if (!any(near)) {
            continue;
        }
        const bounding_ball *cluster = open_cluster(self, part, c);
        bool bounds_decide = part->only_spheres && !self->listener;
        mask hit = mask_of(0);
        for (int i = cluster->first; i < cluster->end; i++) {
            wide squared = wshape_squared_distance(shape, self->shape_centres[i], has_barrel);
            if (bounds_decide) {
                hit |= within(squared, skin + robot->shapes[i].radius);
                continue;
            }
            mask lanes = near & within(squared, padding + robot->shapes[i].radius);
            if (any(lanes)) {
                meet_shape(self, part, i, shape, self->slack, lanes);
            }
        }
        self->hit |= hit & near;
    }
    conclude(self, part->node, -1);
}

LANE_INLINE void scan_obstacle(collider *self, const obstacle *other, bool has_barrel) {
    const hierarchy *robot = &self->robot;
    wide padding = other->padding + self->slack + self->range;
    wide away = other->away - self->slack - self->range;
    mask present = less(away, splat(REAL_INFINITY));
    for (int place = 0; place < robot->part_count; place++) {
        int index = robot->furthest_first[place];
        const carried_part *part = &robot->parts[index];
        mask reached = self->live & present & less_equal(away, splat(part->reach));
        if (!any(reached)) {
            return;
        }
        wide squared =
            wshape_squared_distance(&other->shape, self->part_centres[index], has_barrel);
        mask near = reached & within(squared, padding + part->bound.radius);
        if (any(near)) {
            open_part(self, index);
            scan_part(self, part, other, near, has_barrel);
        }
    }
}

/* ---- The robot against itself ---- */

LANE_INLINE void scan_clusters(collider *self, const checked_pair *pair, int first, int second,
                               wide padding, mask near_clusters) {
    const carried_part *parts = self->robot.parts;
    const carried_shape *shapes = self->robot.shapes;
    const bounding_ball *one = open_cluster(self, &parts[pair->first], first);
    const bounding_ball *other = &self->robot.clusters[second];
    bool bounds_decide =
        parts[pair->first].only_spheres && parts[pair->second].only_spheres && !self->listener;
    for (int a = one->first; a < one->end; a++) {
        wvec centre = self->shape_centres[a];
        wide limit = padding + shapes[a].radius;
        mask near = near_clusters &
                    balls_meet(centre, self->cluster_centres[second], limit + other->radius);
        if (!any(near)) {
            continue;
        }
        open_cluster(self, &parts[pair->second], second);
        limit = bounds_decide ? self->slack + (pair->margin + shapes[a].radius) : limit;
        mask hit = mask_of(0);
        for (int b = other->first; b < other->end; b++) {
            mask meet = balls_meet(centre, self->shape_centres[b], limit + shapes[b].radius);
            if (bounds_decide) {
                hit |= meet;
            } else if (any(near & meet)) {
                meet_own_shape(self, pair, a, b, near & meet);
            }
        }
        self->hit |= hit & near;
    }
}

LANE_INLINE void scan_pair(collider *self, const checked_pair *pair) {
    const hierarchy *robot = &self->robot;
    const bounding_ball *first = &robot->parts[pair->first].bound;
    const bounding_ball *second = &robot->parts[pair->second].bound;
    wide padding = self->slack + (self->range + (pair->margin > 0 ? pair->margin : 0));
    wvec far_centre = self->part_centres[pair->second];
    mask near_parts = self->live & balls_meet(self->part_centres[pair->first], far_centre,
                                              padding + (first->radius + second->radius));
    if (!any(near_parts)) {
        return;
    }
    open_part(self, pair->first);
    open_part(self, pair->second);
    for (int a = first->first; a < first->end; a++) {
        wvec centre = self->cluster_centres[a];
        wide limit = padding + robot->clusters[a].radius;
        mask near_part = near_parts & balls_meet(centre, far_centre, limit + second->radius);
        for (int b = second->first; b < second->end && any(near_part); b++) {
            mask near = near_part & balls_meet(centre, self->cluster_centres[b],
                                               limit + robot->clusters[b].radius);
            if (any(near)) {
                scan_clusters(self, pair, a, b, padding, near);
            }
        }
    }
    conclude(self, robot->parts[pair->first].node, robot->parts[pair->second].node);
}

static mask scan(collider *self, mask lanes, const obstacle *obstacles, int count) {
    place_robot(self);
    self->live = lanes & is_finite(self->slack);
    self->hit = lanes & unless(self->live);
    for (const obstacle *each = obstacles; each < obstacles + count && any(self->live); each++) {
        if (each->shape.has_barrel) {
            scan_obstacle(self, each, true);
        } else {
            scan_obstacle(self, each, false);
        }
    }
    for (int i = 0; i < self->robot.pair_count && any(self->live); i++) {
        scan_pair(self, &self->robot.pairs[i]);
    }
    return self->hit;
}

mask collider_check(collider *self, mask lanes) {
    return scan(self, lanes, self->obstacles, self->loaded);
}

bool collider_check_one(collider *self, const ikb_shape *obstacles) {
    int own =
        obstacles_deal(self->dealt + self->dealt_shared, &self->robot, obstacles, self->own_count);
    return any(scan(self, mask_of(ALL_LANES), self->dealt, self->dealt_shared + own));
}

void collider_listen(collider *self, real range, contact_listener *listener, void *context) {
    self->range = range;
    self->listener = listener;
    self->context = context;
    self->deepest.distance = splat(range);
}
