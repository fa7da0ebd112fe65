/* ikbench spheres: fits spheres to a robot's collision shapes, or measures given ones. */
#ifndef IKBENCH_SPHERES_SPHERES_H
#define IKBENCH_SPHERES_SPHERES_H

#include <stdio.h>

#include "bench/tools/spheres/fit.h"
#include "scenarios/loader/scenario.h"

typedef struct sphere_request {
    const char *rig;
    const char *given; /* a file of spheres to measure, or NULL to fit them */
    const char *out;   /* the file to write when fitting */
    text_list packages;
    int count;    /* for the whole robot; 0 to choose */
    double bulge; /* in metres: stop once no link's is larger; 0 to use up the count */
} sphere_request;

ikb_status spheres_run(const sphere_request *request, ikb_error *error);

/* ---- Shared by the parts of the tool. Lengths are in metres. ---- */

typedef struct fitted_link {
    const char *name;
    int joint;
    surface skin;
    sphere_fit *fit; /* NULL where the spheres were given */
    ball_list spheres;
    fit_quality quality;
} fitted_link;

typedef struct fitted_robot {
    arena memory;
    const sphere_request *request;
    asset *asset;
    LIST(fitted_link) links;
} fitted_robot;

enum { CONTACT_POSES = 300 };

/* In how many of those random poses a pair's spheres overlap, and in how many its shapes too. */
typedef struct contact_count {
    int of_spheres, of_shapes;
} contact_count;

/* For each pair of a task that has the spheres, and a goal on every end of the robot. */
contact_count *contacts_count(fitted_robot *robot, const ikb_task *task);

/* Writes the spheres with the pairs of links to leave out, and prints how many those are. */
ikb_status spheres_save(fitted_robot *robot, ikb_error *error);
/* Into a folder named after the file of spheres. */
ikb_status spheres_draw(fitted_robot *robot, const char *spheres_file, ikb_error *error);

#endif
