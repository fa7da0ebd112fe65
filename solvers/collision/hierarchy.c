#include "solvers/collision/hierarchy.h"

#include "solvers/core/joint.h"

enum { CLUSTER_SHAPES = 6, CENTRING_STEPS = 48 };
#define ROOMY 1.001 /* keeps rounding from ever mattering to what is pruned */

typedef struct ball {
    vec3 centre;
    double radius;
} ball;

static vec3 widen(const real *v) {
    return (vec3){v[0], v[1], v[2]};
}

static void narrow(real *out, vec3 v) {
    out[0] = (real)v.x;
    out[1] = (real)v.y;
    out[2] = (real)v.z;
}

/* The node that carries a link, and the link's frame in that node's. */
static int find_node(frame *link, const model *m, int index) {
    const ikb_rig *rig = ikb_task_rig(m->task);
    *link = FRAME_IDENTITY;
    for (; index >= 0; index = ikb_rig_joint(rig, index)->parent) {
        const ikb_joint *joint = ikb_rig_joint(rig, index);
        if (joint->kind != IKB_FIXED) {
            break;
        }
        *link = frame_mul(frame_read(&joint->origin), *link);
    }
    if (index >= 0 && joint_is_scalar(ikb_rig_joint(rig, index))) {
        quat onto_axis = quat_between((vec3){0, 0, 1}, vec3_read(ikb_rig_joint(rig, index)->axis));
        *link = frame_mul((frame){{0, 0, 0}, quat_inverse(onto_axis)}, *link);
    }
    int found = m->node_count - 1;
    while (found >= 0 && m->nodes[found].joint != index) {
        found--;
    }
    return found;
}

static carried_shape carry_shape(const ikb_shape *shape, frame link) {
    frame place = frame_mul(link, frame_read(&shape->frame));
    core_sizes core = core_sizes_of(shape);
    double corner = hypot(hypot(core.half[0], core.half[1]) + core.barrel, core.half[2]);
    carried_shape out = {.radius = (real)(corner + core.skin),
                         .barrel = (real)core.barrel,
                         .skin = (real)core.skin,
                         .is_point = corner == 0};
    narrow(out.centre, place.position);
    /* A box takes its longest side for z, along which a capsule then bounds it most closely. */
    int longest = 2;
    for (int k = 0; k < 2; k++) {
        longest = core.half[k] > core.half[longest] ? k : longest;
    }
    for (int k = 0; k < 3; k++) {
        int own = (longest + 1 + k) % 3;
        narrow(out.axes[k], quat_rotate(place.rotation, (vec3){own == 0, own == 1, own == 2}));
        out.half[k] = (real)core.half[own];
    }
    return out;
}

static double far_side(const carried_shape *shape, vec3 from) {
    return vec3_length(vec3_sub(widen(shape->centre), from)) + shape->radius;
}

/* Near the smallest: the centre takes ever shorter steps towards the furthest point. */
static bounding_ball enclose(const carried_shape *shapes, int first, int end) {
    vec3 centre = widen(shapes[first].centre);
    ball best = {centre, HUGE_VAL};
    for (int step = 0; step < (end - first > 1 ? CENTRING_STEPS : 1); step++) {
        const carried_shape *furthest = &shapes[first];
        double radius = 0;
        for (const carried_shape *each = furthest; each < shapes + end; each++) {
            double distance = far_side(each, centre);
            furthest = distance > radius ? each : furthest;
            radius = distance > radius ? distance : radius;
        }
        best = radius < best.radius ? (ball){centre, radius} : best;
        vec3 way = vec3_unit(vec3_sub(widen(furthest->centre), centre));
        centre = vec3_add(centre, vec3_scale(way, radius / (step + 2)));
    }
    bounding_ball out = {.radius = (real)best.radius, .first = first, .end = end};
    narrow(out.centre, best.centre);
    return out;
}

static int widest_axis(const carried_shape *shapes, int first, int end) {
    int widest = 0;
    real widths[3];
    for (int k = 0; k < 3; k++) {
        real least = REAL_INFINITY;
        real most = -REAL_INFINITY;
        for (int i = first; i < end; i++) {
            least = shapes[i].centre[k] < least ? shapes[i].centre[k] : least;
            most = shapes[i].centre[k] > most ? shapes[i].centre[k] : most;
        }
        widths[k] = most - least;
        widest = widths[k] > widths[widest] ? k : widest;
    }
    return widest;
}

static void sort_along(carried_shape *shapes, int first, int end, int axis) {
    for (int next = first + 1; next < end; next++) {
        carried_shape moved = shapes[next];
        int place = next;
        for (; place > first && shapes[place - 1].centre[axis] > moved.centre[axis]; place--) {
            shapes[place] = shapes[place - 1];
        }
        shapes[place] = moved;
    }
}

/* Splits the shapes across their widest extent, until few are left. */
// NOLINTNEXTLINE(misc-no-recursion): each call has half the clusters
static void add_clusters(hierarchy *self, int first, int end) {
    int clusters = (end - first + CLUSTER_SHAPES - 1) / CLUSTER_SHAPES;
    if (clusters <= 1) {
        self->clusters[self->cluster_count++] = enclose(self->shapes, first, end);
        return;
    }
    sort_along(self->shapes, first, end, widest_axis(self->shapes, first, end));
    int middle = first + (end - first) * (clusters / 2) / clusters;
    add_clusters(self, first, middle);
    add_clusters(self, middle, end);
}

/* The ball that holds a part in every pose of the nodes below `ancestor`, in that node's frame.
 * Limits do not count, since a pose to be checked need not keep to them. */
static ball sweep(const model *m, const carried_part *part, int ancestor) {
    ball swept = {widen(part->bound.centre), part->bound.radius};
    for (int i = part->node; i != ancestor; i = m->nodes[i].parent) {
        const node *n = &m->nodes[i];
        vec3 fixed = {0, 0, n->kind == NODE_HINGE ? swept.centre.z : 0};
        bool turns = n->kind == NODE_HINGE || n->kind == NODE_BALL;
        swept.radius += turns ? vec3_length(vec3_sub(swept.centre, fixed)) : HUGE_VAL;
        quat turn = {n->turn[0], n->turn[1], n->turn[2], n->turn[3]};
        swept.centre = frame_apply((frame){widen(n->offset), turn}, fixed);
    }
    return swept;
}

static void add_part(hierarchy *self, const model *m, const ikb_part *given, double least_margin) {
    frame link;
    carried_part part = {.node = find_node(&link, m, given->joint), .only_spheres = true};
    int first_shape = self->shape_count;
    for (int i = 0; i < given->shape_count; i++) {
        carried_shape shape = carry_shape(&given->shapes[i], link);
        self->shapes[self->shape_count++] = shape;
        part.only_spheres &= shape.is_point && shape.skin + least_margin >= 0;
        self->overhang = (real)fmax(self->overhang, far_side(&shape, (vec3){0, 0, 0}));
    }
    part.bound = enclose(self->shapes, first_shape, self->shape_count);
    part.bound.first = self->cluster_count;
    add_clusters(self, first_shape, self->shape_count);
    part.bound.end = self->cluster_count;
    int depth = 0;
    for (int i = part.node; i >= 0; i = m->nodes[i].parent) {
        depth++;
    }
    self->depth = depth > self->depth ? depth : self->depth;
    ball swept = sweep(m, &part, -1);
    part.reach =
        (real)(ROOMY * (vec3_length(vec3_sub(swept.centre, widen(self->pivot))) + swept.radius));

    int place = self->part_count;
    for (; place > 0 && self->parts[self->furthest_first[place - 1]].reach < part.reach; place--) {
        self->furthest_first[place] = self->furthest_first[place - 1];
    }
    self->furthest_first[place] = self->part_count;
    self->parts[self->part_count++] = part;
}

static bool can_meet(const model *m, const carried_part *a, const carried_part *b, double margin) {
    int ancestor = a->node;
    for (int other = b->node; ancestor != other;) {
        int *later = ancestor > other ? &ancestor : &other;
        *later = m->nodes[*later].parent;
    }
    ball first = sweep(m, a, ancestor);
    ball second = sweep(m, b, ancestor);
    return vec3_length(vec3_sub(first.centre, second.centre)) <=
           ROOMY * (first.radius + second.radius + fmax(margin, 0));
}

void hierarchy_build(hierarchy *self, const model *m, arena *memory) {
    const ikb_collisions *settings = ikb_task_settings(m->task)->collisions;
    int pair_count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(m->task, &pair_count);
    int shape_count = 0;
    for (int i = 0; i < settings->part_count; i++) {
        shape_count += ikb_task_part(m->task, i)->shape_count;
    }
    *self = (hierarchy){.parts = ARENA_NEW(memory, carried_part, settings->part_count),
                        .clusters = ARENA_NEW(memory, bounding_ball, shape_count),
                        .shapes = ARENA_NEW(memory, carried_shape, shape_count),
                        .furthest_first = ARENA_NEW(memory, int, settings->part_count),
                        .pairs = ARENA_NEW(memory, checked_pair, pair_count),
                        .margin = (real)settings->margin};
    if (memory->failed) {
        return;
    }
    memcpy(self->pivot, m->nodes[0].offset, sizeof self->pivot);
    for (int i = 0; i < settings->part_count; i++) {
        const ikb_part *part = ikb_task_part(m->task, i);
        add_part(self, m, part, settings->margin + fmin(part->self_margin, 0));
    }
    self->furthest_reach = self->parts[self->furthest_first[0]].reach;
    for (const ikb_part_pair *pair = pairs; pair < pairs + pair_count; pair++) {
        double margin = settings->margin + ikb_task_part(m->task, pair->first)->self_margin +
                        ikb_task_part(m->task, pair->second)->self_margin;
        if (can_meet(m, &self->parts[pair->first], &self->parts[pair->second], margin)) {
            self->pairs[self->pair_count++] =
                (checked_pair){pair->first, pair->second, (real)margin};
        }
    }
}
