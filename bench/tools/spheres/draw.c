/* Two figures of a robot's spheres over its shapes: the whole from three sides, and each link. */
#include "bench/tools/spheres/spheres.h" /* first, since the charts have a type named `axis` */

#include "base/warnings.h"
#include "bench/report/charts/chart.h"
#include "scenarios/settings/document.h"

enum { CIRCLE_POINTS = 48, ROBOT_DOTS = 5000, LINK_DOTS = 1200, DRAWN_LINK_LIMIT = 64 };

typedef struct view {
    frame place; /* of the link */
    int across, up;
    int dots;
} view;

static void add_seen(chart *figure, layer *to, const view *from, vec3 point, double right,
                     double above) {
    double seen[3];
    vec3_write(seen, frame_apply(from->place, point));
    chart_add_point(figure, to, seen[from->across] + right, seen[from->up] + above);
}

static void add_link(chart *figure, const fitted_link *link, const view *from, int colour) {
    layer *dots = chart_add_layer(
        figure, MARK_POINTS, (look){PALE_INK, .shape = CIRCLE + FILLED, .size = 0.15}, link->name);
    random_stream stream = random_start(3, 0);
    for (int i = 0; i < from->dots; i++) {
        vec3 point = triangle_draw_point(surface_draw_triangle(&link->skin, &stream), &stream);
        add_seen(figure, dots, from, point, 0, 0);
    }
    layer *circles =
        chart_add_layer(figure, MARK_LINE, (look){numbered_look(colour).colour, .size = 0.5},
                        formatted(figure->memory, "spheres of %s", link->name));
    for (int place = 0; place < link->spheres.count; place++) {
        const ball *each = &link->spheres.items[place];
        for (int i = 0; i <= CIRCLE_POINTS; i++) {
            double angle = 2 * PI * i / CIRCLE_POINTS;
            add_seen(figure, circles, from, each->centre, each->radius * cos(angle),
                     each->radius * sin(angle));
        }
        chart_add_point(figure, circles, NAN, NAN);
    }
}

static chart *start_chart(fitted_robot *robot, const char *name, const char *caption,
                          double panel_width) {
    const char *title = formatted(&robot->memory, "%s: spheres, over dots on its collision shapes",
                                  path_stem(&robot->memory, robot->request->rig));
    chart *figure = chart_create(&robot->memory, title, caption);
    figure->name = name;
    figure->x = figure->y = (axis){.label = "metres", .kind = QUANTITY_NUMBER};
    figure->equal_scale = true;
    figure->aspect = 1;
    figure->panel_width = panel_width;
    chart_add_group(figure, title);
    return figure;
}

static chart *draw_robot(fitted_robot *robot) {
    static const int sides[][2] = {{0, 2}, {1, 2}, {0, 1}};
    const ikb_rig *rig = robot->asset->rig;
    double *pose = NEW(&robot->memory, double, ikb_rig_pose_size(rig));
    ikb_transform *links = NEW(&robot->memory, ikb_transform, ikb_rig_joint_count(rig));
    ikb_pose_mid(pose, rig);
    ikb_forward_kinematics(links, rig, pose);
    double area = 0;
    for (int i = 0; i < robot->links.count; i++) {
        area += surface_area(&robot->links.items[i].skin);
    }
    chart *figure = start_chart(robot, "robot", "The robot at the middle of its limits.", 300);
    for (size_t s = 0; s < COUNT_OF(sides); s++) {
        chart_add_panel(figure, formatted(figure->memory, "%c across, %c up", "xyz"[sides[s][0]],
                                          "xyz"[sides[s][1]]));
        for (int i = 0; i < robot->links.count; i++) {
            const fitted_link *link = &robot->links.items[i];
            view from = {frame_read(&links[link->joint]), sides[s][0], sides[s][1],
                         area > 0 ? (int)(ROBOT_DOTS * surface_area(&link->skin) / area) : 0};
            from.place.position = vec3_scale(from.place.position, robot->asset->metres_per_unit);
            add_link(figure, link, &from, i);
        }
    }
    return figure;
}

/* Each about its own middle, seen along its thinnest axis. */
static chart *draw_links(fitted_robot *robot) {
    chart *figure = start_chart(robot, "links", "Each link about its middle.", 150);
    if (robot->links.count > DRAWN_LINK_LIMIT) {
        APPEND(figure->memory, figure->footnotes,
               formatted(figure->memory, "The first %d of %d links.", DRAWN_LINK_LIMIT,
                         robot->links.count));
    }
    for (int i = 0; i < robot->links.count && i < DRAWN_LINK_LIMIT; i++) {
        const fitted_link *link = &robot->links.items[i];
        vec3 size = vec3_sub(link->skin.upper, link->skin.lower);
        int thinnest = size.x <= fmin(size.y, size.z) ? 0 : size.y <= size.z ? 1 : 2;
        view from = {
            {vec3_scale(vec3_add(link->skin.lower, link->skin.upper), -0.5), QUAT_IDENTITY},
            thinnest == 0 ? 1 : 0,
            thinnest == 2 ? 1 : 2,
            LINK_DOTS};
        chart_add_panel(figure, formatted(figure->memory, "%s (%c, %c)", link->name,
                                          "xyz"[from.across], "xyz"[from.up]));
        add_link(figure, link, &from, i);
    }
    return figure;
}

ikb_status spheres_draw(fitted_robot *robot, const char *spheres_file, ikb_error *error) {
    const char *slash = strrchr(spheres_file, '/');
    const char *folder =
        formatted(&robot->memory, "%.*s%s-pictures",
                  slash && !robot->request->given ? (int)(slash + 1 - spheres_file) : 0,
                  spheres_file, path_stem(&robot->memory, spheres_file));
    chart *figures[] = {draw_robot(robot), draw_links(robot)};
    ikb_status status = charts_write((chart_list){figures, COUNT_OF(figures)}, folder, IMAGE_PNG,
                                     1.5 * USUAL_CHART_WIDTH, error);
    if (status == IKB_UNSUPPORTED) {
        warn_user("%s", error->message);
        return IKB_OK;
    }
    TRY(status);
    printf("pictures    %s/robot.png and links.png\n", folder);
    return IKB_OK;
}
