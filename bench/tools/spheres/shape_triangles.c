#include "bench/tools/spheres/meshes.h"

enum { SIDES = 32, QUARTER = SIDES / 4 };

/* A place on the outline that is turned about z. */
typedef struct ring {
    double radius, height;
} ring;

static vec3 ring_point(ring at, int side, int sides) {
    double angle = 2 * PI * (side + 0.5) / sides;
    return (vec3){at.radius * cos(angle), at.radius * sin(angle), at.height};
}

/* The outline runs from the bottom up. */
static void add_turned(triangle_list *triangles, arena *memory, const ring *outline, int count,
                       int sides) {
    for (const ring *low = outline; low + 1 < outline + count; low++) {
        for (int side = 0; side < sides; side++) {
            vec3 first = ring_point(low[0], side, sides);
            vec3 last = ring_point(low[1], side + 1, sides);
            APPEND(memory, *triangles,
                   (triangle){{first, ring_point(low[0], side + 1, sides), last}});
            APPEND(memory, *triangles, (triangle){{first, last, ring_point(low[1], side, sides)}});
        }
    }
}

static void add_prism(triangle_list *triangles, arena *memory, double radius, double half,
                      int sides) {
    const ring outline[] = {{0, -half}, {radius, -half}, {radius, half}, {0, half}};
    add_turned(triangles, memory, outline, COUNT_OF(outline), sides);
}

static void add_box(triangle_list *triangles, arena *memory, const double *half) {
    int first = triangles->count;
    add_prism(triangles, memory, sqrt(2), half[2], 4);
    for (int i = first; i < triangles->count; i++) {
        for (vec3 *p = triangles->items[i].corners; p < triangles->items[i].corners + 3; p++) {
            *p = (vec3){p->x * half[0], p->y * half[1], p->z};
        }
    }
}

void shape_triangles(triangle_list *triangles, arena *memory, const ikb_shape *shape,
                     bool encloses) {
    double growth = encloses ? 1 / cos(PI / SIDES) : 1;
    if (shape->kind == IKB_BOX) {
        add_box(triangles, memory, shape->half);
    } else if (shape->kind == IKB_CYLINDER) {
        add_prism(triangles, memory, shape->radius * growth, shape->half[2], SIDES);
    } else {
        ring outline[2 * (QUARTER + 1)];
        double radius = shape->radius * growth * growth;
        double half = shape->kind == IKB_CAPSULE ? shape->half[2] : 0;
        for (int i = 0; i <= QUARTER; i++) {
            double angle = PI / 2 * i / QUARTER;
            outline[i] = (ring){radius * sin(angle), -half - radius * cos(angle)};
            outline[COUNT_OF(outline) - 1 - (size_t)i] =
                (ring){outline[i].radius, -outline[i].height};
        }
        add_turned(triangles, memory, outline, COUNT_OF(outline), SIDES);
    }
}
