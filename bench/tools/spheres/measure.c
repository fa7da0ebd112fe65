#include "bench/tools/spheres/fit.h"

enum { SURFACE_POINTS = 10000, SPHERE_POINTS = 500 };

/* Negative inside a sphere. */
static double gap_at(ball_list spheres, vec3 point) {
    double least = HUGE_VAL;
    for (int place = 0; place < spheres.count; place++) {
        const ball *each = &spheres.items[place];
        least = fmin(least, distance_between(point, each->centre) - each->radius);
    }
    return least;
}

static double bulge_of(const surface *skin, ball sphere, double so_far) {
    for (int i = 0; i < SPHERE_POINTS; i++) {
        vec3 direction = spread_direction(i, SPHERE_POINTS);
        vec3 point = vec3_add(sphere.centre, vec3_scale(direction, sphere.radius));
        double distance = distance_between(point, surface_nearest(skin, point));
        so_far = distance > so_far && !surface_encloses(skin, point) ? distance : so_far;
    }
    return so_far;
}

fit_quality fit_measure(const surface *skin, ball_list spheres) {
    double rounding = 1e-12 * distance_between(skin->lower, skin->upper);
    fit_quality quality = {0};
    random_stream stream = random_start(2, 0);
    int covered = 0;
    for (int i = 0; i < SURFACE_POINTS; i++) {
        double gap =
            gap_at(spheres, triangle_draw_point(surface_draw_triangle(skin, &stream), &stream));
        covered += gap <= rounding;
        quality.gap = fmax(quality.gap, gap);
    }
    for (int i = 0; i < 3 * skin->triangles.count; i++) {
        quality.gap =
            fmax(quality.gap, gap_at(spheres, skin->triangles.items[i / 3].corners[i % 3]));
    }
    for (int k = 0; k < spheres.count; k++) {
        quality.bulge = bulge_of(skin, spheres.items[k], quality.bulge);
    }
    quality.covered = (double)covered / SURFACE_POINTS;
    quality.gap = quality.gap > rounding ? quality.gap : 0;
    return quality;
}
