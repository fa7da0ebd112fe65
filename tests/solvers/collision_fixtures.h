/* Shapes for sketched rigs, and the exact clearance that solvers' claims are held to. */
#ifndef IKBENCH_TESTS_SOLVERS_COLLISION_FIXTURES_H
#define IKBENCH_TESTS_SOLVERS_COLLISION_FIXTURES_H

#include "scenarios/distance/clearance.h"
#include "solvers/core/collisions.h"
#include "solvers/core/random.h"
#include "tests/solvers/fixtures.h"

enum { OUTFIT_SHAPES = 256 };

/* The collisions of a sketch, which must not outlive it. */
typedef struct outfit {
    ikb_collisions collisions;
    ikb_part parts[SKETCH_JOINTS];
    ikb_shape shapes[OUTFIT_SHAPES];
    int shape_count;
} outfit;

static inline void outfit_begin(outfit *self, sketch *wearer) {
    self->collisions = ikb_default_collisions();
    self->collisions.parts = self->parts;
    self->shape_count = 0;
    wearer->config.collisions = &self->collisions;
}

/* Shapes that are added in a row to one joint make one part. */
static inline ikb_part *outfit_add(outfit *self, int joint, ikb_shape shape) {
    assert_true(self->shape_count < OUTFIT_SHAPES);
    int *count = &self->collisions.part_count;
    if (*count == 0 || self->parts[*count - 1].joint != joint) {
        self->parts[*count] = ikb_default_part();
        self->parts[*count].joint = joint;
        self->parts[(*count)++].shapes = &self->shapes[self->shape_count];
    }
    self->shapes[self->shape_count++] = shape;
    self->parts[*count - 1].shape_count++;
    return &self->parts[*count - 1];
}

static inline ikb_shape sphere_at(vec3 centre, double radius) {
    return (ikb_shape){{{centre.x, centre.y, centre.z}, {0, 0, 0, 1}}, {0}, radius, IKB_SPHERE};
}

static inline vec3 random_point(random_stream *stream, double size) {
    double x = random_between(stream, -size, size);
    double y = random_between(stream, -size, size);
    return (vec3){x, y, random_between(stream, -size, size)};
}

/* With every size set, whether its kind reads it or not. */
static inline ikb_shape random_shape(random_stream *stream, int64_t kind, vec3 centre,
                                     double size) {
    ikb_shape shape = sphere_at(centre, random_between(stream, size / 10, size));
    shape.kind = kind;
    quat_write(shape.frame.rotation, quat_exp(random_point(stream, 3)));
    for (int k = 0; k < 3; k++) {
        shape.half[k] = random_between(stream, size / 10, size);
    }
    return shape;
}

static inline int64_t random_kind(random_stream *stream) {
    return IKB_SPHERE + (int64_t)(random_bits(stream) % 4);
}

static inline double exact_clearance(const ikb_task *task, const double *pose,
                                     const ikb_shape *obstacles) {
    arena memory = {0};
    clearance_probe *probe = clearance_probe_create(task, &memory);
    assert_non_null(probe);
    ikb_transform links[2 * SKETCH_JOINTS];
    ikb_forward_kinematics(links, ikb_task_rig(task), pose);
    clearance_place(probe, links);
    clearance_set_obstacles(probe, obstacles);
    double clearance = clearance_closest(probe).clearance;
    arena_free(memory);
    return clearance;
}

#endif
