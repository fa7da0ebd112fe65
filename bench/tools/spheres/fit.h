/* Spheres that hold a link's surface and stand out from it as little as they can. */
#ifndef IKBENCH_SPHERES_FIT_H
#define IKBENCH_SPHERES_FIT_H

#include "bench/tools/spheres/surface.h"

enum { LINK_SPHERE_LIMIT = 64, FIT_SAMPLES = 1500 };

typedef struct ball {
    vec3 centre;
    double radius;
} ball;

typedef LIST(ball) ball_list;

typedef struct sphere_fit {
    const surface *skin;
    vec3 samples[FIT_SAMPLES]; /* spread over the surface */
    vec3 inward[FIT_SAMPLES];  /* for each, the centre of the largest ball inside that touches it */
    vec3 centres[LINK_SPHERE_LIMIT];
    int count;
    double bulge; /* how far spheres that hold the samples stand out, at most */
} sphere_fit;

/* With one sphere. */
sphere_fit *fit_start(arena *memory, const surface *skin);
/* There must be fewer than LINK_SPHERE_LIMIT. */
void fit_add_sphere(sphere_fit *self);
/* Spheres that hold every point of every triangle, with centres and radii in whole `step`s. */
ball_list fit_finish(const sphere_fit *self, arena *memory, double step);

typedef struct fit_quality {
    double covered; /* the share of the surface that lies in a sphere */
    double gap;     /* the farthest that the surface lies outside them */
    double bulge;   /* the farthest that they lie outside the surface */
} fit_quality;

/* Measures any spheres, on points of its own. */
fit_quality fit_measure(const surface *skin, ball_list spheres);

#endif
