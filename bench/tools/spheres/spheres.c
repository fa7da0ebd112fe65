#include "bench/tools/spheres/spheres.h"

#include "base/progress.h"
#include "base/warnings.h"
#include "bench/report/format.h"
#include "bench/tools/spheres/meshes.h"
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/collisions/shapes.h"

enum { USUAL_SPHERES_PER_LINK = 8 };

#define ROUNDING_STEP 1e-5   /* metres */
#define SUSPICIOUS_SIZE 25.0 /* metres: more likely a mesh in millimetres */

static ikb_status add_triangles(triangle_list *triangles, fitted_robot *robot,
                                const link_shape *shape, bool encloses, ikb_error *error) {
    int first = triangles->count;
    vec3 scale = shape->mesh ? vec3_read(shape->mesh_scale) : (vec3){1, 1, 1};
    if (shape->fault) {
        return FAIL(error, IKB_BAD_INPUT, "%s", shape->fault);
    }
    if (shape->mesh) {
        const char *path;
        TRY(mesh_find(&path, &robot->memory, shape->mesh, robot->asset->geometry.file,
                      robot->request->packages, error));
        TRY(mesh_read(triangles, &robot->memory, path, error));
    } else {
        shape_triangles(triangles, &robot->memory, &shape->shape, encloses);
    }
    for (int place = first; place < triangles->count; place++) {
        triangle *each = &triangles->items[place];
        for (int i = 0; i < 3; i++) {
            vec3 p = each->corners[i];
            p = frame_apply(frame_read(&shape->shape.frame),
                            (vec3){p.x * scale.x, p.y * scale.y, p.z * scale.z});
            each->corners[i] = vec3_scale(p, robot->asset->metres_per_unit);
        }
    }
    return IKB_OK;
}

/* Gives them only if the link has no other kind of shape. */
static ball_list own_spheres(arena *memory, const asset *source, int joint) {
    ball_list spheres = {0};
    for (int i = 0; i < source->geometry.shape_count; i++) {
        const link_shape *each = &source->geometry.shapes[i];
        if (each->joint == joint && (each->mesh || each->shape.kind != IKB_SPHERE)) {
            return (ball_list){0};
        }
        if (each->joint == joint) {
            ikb_shape sphere = shape_scaled(each->shape, source->metres_per_unit);
            APPEND(memory, spheres, (ball){vec3_read(sphere.frame.position), sphere.radius});
        }
    }
    return spheres;
}

static ikb_status read_link(fitted_robot *robot, int joint, ikb_error *error) {
    const robot_geometry *geometry = &robot->asset->geometry;
    fitted_link link = {.name = ikb_rig_joint(robot->asset->rig, joint)->link,
                        .joint = joint,
                        .spheres = own_spheres(&robot->memory, robot->asset, joint)};
    triangle_list triangles = {0};
    for (int i = 0; i < geometry->shape_count; i++) {
        const link_shape *shape = &geometry->shapes[i];
        ikb_status status = shape->joint == joint ? add_triangles(&triangles, robot, shape,
                                                                  link.spheres.count == 0, error)
                                                  : IKB_OK;
        if (status != IKB_OK && !shape->fault) {
            error_prefix(error, "link '%s': ", link.name);
        }
        TRY(status);
    }
    if (triangles.count == 0) {
        return IKB_OK;
    }
    link.skin = surface_create(&robot->memory, triangles);
    double size = distance_between(link.skin.lower, link.skin.upper);
    if (!(size <= SHAPE_LENGTH_LIMIT) ||
        (link.spheres.count == 0 && surface_area(&link.skin) == 0)) {
        return FAIL(error, IKB_BAD_INPUT, "link '%s': its shapes have no surface, or are too large",
                    link.name);
    }
    if (size > SUSPICIOUS_SIZE) {
        warn_user("link '%s' is %.0f m across; does its mesh need a scale of 0.001?", link.name,
                  size);
    }
    APPEND(&robot->memory, robot->links, link);
    return IKB_OK;
}

static ikb_status read_robot(fitted_robot *robot, ikb_error *error) {
    TRY(rig_load(&robot->asset, robot->request->rig, NULL, error));
    if (robot->asset->geometry.shape_count > IKB_SHAPE_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "%s: it has more than %d collision shapes",
                    robot->request->rig, IKB_SHAPE_LIMIT);
    }
    progress_stage(ikb_rig_joint_count(robot->asset->rig), "reading shapes");
    for (int j = 0; j < ikb_rig_joint_count(robot->asset->rig); j++) {
        TRY(robot->asset->metres_per_unit > 0 ? read_link(robot, j, error) : IKB_OK);
        progress_advance(1);
    }
    if (robot->links.count == 0 || robot->links.count > IKB_PART_LIMIT) {
        return FAIL(
            error, IKB_BAD_INPUT,
            "%s: fitting needs a rig in known units, with collision shapes on 1 to %d links",
            robot->request->rig, IKB_PART_LIMIT);
    }
    return IKB_OK;
}

/* With no bulge to reach, small links are held to less: fingers have to come close to things. */
static double need_of(const fitted_robot *robot, const sphere_fit *fit) {
    double size = distance_between(fit->skin->lower, fit->skin->upper);
    return robot->request->bulge > 0 ? fit->bulge : fit->bulge / sqrt(size);
}

static sphere_fit *worst_fit(const fitted_robot *robot) {
    sphere_fit *worst = NULL;
    for (int i = 0; i < robot->links.count; i++) {
        sphere_fit *fit = robot->links.items[i].fit;
        if (fit && fit->count < LINK_SPHERE_LIMIT &&
            (!worst || need_of(robot, fit) > need_of(robot, worst))) {
            worst = fit;
        }
    }
    return worst;
}

/* The samples miss a little of the surface, so only the finished spheres show that a link is done.
 */
static bool add_where_bulging(fitted_robot *robot) {
    for (int i = 0; i < robot->links.count; i++) {
        fitted_link *link = &robot->links.items[i];
        if (link->fit && link->fit->count < LINK_SPHERE_LIMIT &&
            link->quality.bulge > robot->request->bulge) {
            fit_add_sphere(link->fit);
            link->spheres = fit_finish(link->fit, &robot->memory, ROUNDING_STEP);
            link->quality = fit_measure(&link->skin, link->spheres);
            return true;
        }
    }
    return false;
}

static void measure_links(fitted_robot *robot) {
    for (int i = 0; i < robot->links.count; i++) {
        fitted_link *link = &robot->links.items[i];
        if (link->fit) {
            link->spheres = fit_finish(link->fit, &robot->memory, ROUNDING_STEP);
        }
        link->quality = fit_measure(&link->skin, link->spheres);
    }
}

/* Each sphere goes to the link whose spheres stand out most. Links that have only spheres keep
 * them.
 */
static ikb_status fit_links(fitted_robot *robot, ikb_error *error) {
    const sphere_request *request = robot->request;
    int count = 0;
    int usual = 0;
    for (int i = 0; i < robot->links.count; i++) {
        fitted_link *link = &robot->links.items[i];
        link->fit = link->spheres.count == 0 ? fit_start(&robot->memory, &link->skin) : NULL;
        count += link->fit ? 1 : link->spheres.count;
        usual += link->fit ? USUAL_SPHERES_PER_LINK : link->spheres.count;
    }
    int most = request->bulge > 0 || usual > IKB_SHAPE_LIMIT ? IKB_SHAPE_LIMIT : usual;
    most = request->count > 0 ? request->count : most;
    if (count > most) {
        return FAIL(error, IKB_BAD_INPUT, "this robot needs at least %d spheres, not %d", count,
                    most);
    }
    progress_stage(most - count, "fitting spheres");
    for (sphere_fit *fit; count < most && (fit = worst_fit(robot)) && fit->bulge > request->bulge;
         count++) {
        fit_add_sphere(fit);
        progress_advance(1);
    }
    measure_links(robot);
    while (request->bulge > 0 && count < most && add_where_bulging(robot)) {
        count++;
    }
    return IKB_OK;
}

static ikb_status take_given(fitted_robot *robot, ikb_error *error) {
    asset *dressed;
    TRY(rig_load(&dressed, robot->request->rig, NULL, error));
    ikb_status status = sphere_file_apply(dressed, robot->request->given, error);
    for (int i = 0; status == IKB_OK && i < robot->links.count; i++) {
        fitted_link *link = &robot->links.items[i];
        link->spheres =
            own_spheres(&robot->memory, dressed, ikb_rig_find_link(dressed->rig, link->name));
    }
    asset_destroy(dressed);
    TRY(status);
    measure_links(robot);
    return IKB_OK;
}

static void print_row(arena *memory, int width, const char *name, int count, fit_quality quality) {
    printf("%-*s %8d %8s", width, single_line(memory, name), count,
           quantity_text(memory, QUANTITY_RATE, quality.covered));
    if (isinf(quality.gap)) {
        printf(" %13s", "no sphere");
    } else {
        printf(" %10.1f mm", 1000 * quality.gap);
    }
    printf(" %7.1f mm\n", 1000 * quality.bulge);
}

static void print_quality(fitted_robot *robot) {
    int width = (int)strlen("link");
    for (int i = 0; i < robot->links.count; i++) {
        width = (int)most_of((size_t)width, strlen(robot->links.items[i].name));
    }
    printf("%-*s %8s %8s %13s %10s\n", width, "link", "spheres", "covered", "worst gap", "bulge");
    fit_quality whole = {0};
    double area = 0;
    int count = 0;
    for (int i = 0; i < robot->links.count; i++) {
        const fitted_link *link = &robot->links.items[i];
        print_row(&robot->memory, width, link->name, link->spheres.count, link->quality);
        count += link->spheres.count;
        area += surface_area(&link->skin);
        whole.covered += link->quality.covered * surface_area(&link->skin);
        whole.gap = fmax(whole.gap, link->quality.gap);
        whole.bulge = fmax(whole.bulge, link->quality.bulge);
    }
    whole.covered /= area;
    print_row(&robot->memory, width, "all", count, whole);
    putchar('\n');
    if (robot->request->bulge > 0 && whole.bulge > robot->request->bulge) {
        warn_user("the bulge stays above %g mm: the count is used up, or a link has its %d spheres",
                  1000 * robot->request->bulge, LINK_SPHERE_LIMIT);
    }
}

static ikb_status run(fitted_robot *robot, ikb_error *error) {
    const sphere_request *request = robot->request;
    TRY(read_robot(robot, error));
    TRY(request->given ? take_given(robot, error) : fit_links(robot, error));
    progress_clear();
    print_quality(robot);
    TRY(request->given ? IKB_OK : spheres_save(robot, error));
    return spheres_draw(robot, request->given ? request->given : request->out, error);
}

ikb_status spheres_run(const sphere_request *request, ikb_error *error) {
    fitted_robot robot = {.request = request};
    ikb_status status = run(&robot, error);
    progress_clear();
    asset_destroy(robot.asset);
    arena_free(robot.memory);
    return status;
}
