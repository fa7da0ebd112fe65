/* The answer's shapes among the obstacles, in outline: from three sides, and close to the pair that
 * sets the clearance. */
#include "bench/report/charts/chart.h"
#include "bench/tools/explain/rerun.h"
#include "scenarios/distance/solid.h"

enum { OUTLINE_POINTS = 64 };

typedef enum shape_role { ROLE_OBSTACLE, ROLE_ROBOT, ROLE_FIRST, ROLE_SECOND, ROLES } shape_role;

typedef struct scene_drawing {
    const rerun *shown;
    chart *figure;
    LIST(solid) solids[ROLES];
    rigid_frame view; /* whose x runs across, and whose y runs up */
} scene_drawing;

static void gather_parts(scene_drawing *self) {
    const ikb_task *task = self->shown->from->task;
    const closest_pair *pair = &self->shown->contact.pair;
    arena *memory = self->figure->memory;
    ikb_transform *links = NEW(memory, ikb_transform, ikb_rig_joint_count(ikb_task_rig(task)));
    ikb_forward_kinematics(links, ikb_task_rig(task), rerun_answer(self->shown)->pose);
    for (int p = 0; p < ikb_task_settings(task)->collisions->part_count; p++) {
        const ikb_part *part = ikb_task_part(task, p);
        rigid_frame link =
            part->joint < 0 ? (rigid_frame){IDENTITY_MATRIX} : rigid_frame_of(&links[part->joint]);
        for (int i = 0; i < part->shape_count; i++) {
            solid placed = solid_of(&part->shapes[i]);
            placed.place = rigid_frame_on(&link, &placed.place);
            shape_role role = p == pair->part && i == pair->shape               ? ROLE_FIRST
                              : p == pair->other_part && i == pair->other_shape ? ROLE_SECOND
                                                                                : ROLE_ROBOT;
            APPEND(memory, self->solids[role], placed);
        }
    }
}

static void gather_obstacles(scene_drawing *self) {
    const ikb_collisions *model = ikb_task_settings(self->shown->from->task)->collisions;
    for (int i = 0; i < model->obstacle_count + model->problem_obstacles; i++) {
        const ikb_shape *shape = i < model->obstacle_count
                                     ? &model->obstacles[i]
                                     : &self->shown->problem.obstacles[i - model->obstacle_count];
        if (shape->kind != IKB_NO_SHAPE) {
            shape_role role = i == self->shown->contact.pair.obstacle ? ROLE_SECOND : ROLE_OBSTACLE;
            APPEND(self->figure->memory, self->solids[role], solid_of(shape));
        }
    }
}

/* A turn about z that puts the largest upright box square to the views, and ahead of the base. It
 * is 0 if the box is square to them already. */
static double furniture_heading(const scene_drawing *self) {
    double heading = 0;
    double largest = 0;
    for (int role = ROLE_OBSTACLE; role < ROLES; role += ROLE_SECOND) {
        for (int i = 0; i < self->solids[role].count; i++) {
            const solid *each = &self->solids[role].items[i];
            const matrix *axes = &each->place.frame;
            bool is_obstacle = role == ROLE_OBSTACLE || self->shown->contact.pair.obstacle >= 0;
            if (is_obstacle && each->half.x > 0 && axes->z.z > 0.999 && each->bound > largest) {
                largest = each->bound;
                double facing = atan2(axes->x.y, axes->x.x);
                double bearing = atan2(each->place.position.y, each->place.position.x);
                bool is_square = fabs(remainder(facing, M_PI / 2)) < 1e-3;
                heading = is_square ? 0 : bearing + remainder(facing - bearing, M_PI / 2);
            }
        }
    }
    return heading;
}

static void add_point(scene_drawing *self, layer *to, vector point) {
    vector seen = unapply(&self->view.frame, minus(point, self->view.position));
    chart_add_point(self->figure, to, seen.x, seen.y);
}

/* A convex shape's outline joins its furthest points along each direction of the view. */
static void add_outlines(scene_drawing *self, shape_role role) {
    const look looks[ROLES] = {{PALE_INK, .size = 0.7},
                               {numbered_look(0).colour, .size = 0.7},
                               {numbered_look(1).colour, .size = 1.5},
                               {numbered_look(2).colour, .size = 1.1}};
    const char *const *pair = self->shown->contact.names;
    const char *names[ROLES] = {"obstacles", "answer", pair[0], pair[1]};
    layer *line = NULL;
    for (int i = 0; i < self->solids[role].count; i++) {
        line = line ? line : chart_add_series(self->figure, MARK_LINE, looks[role], names[role]);
        for (int k = 0; k <= OUTLINE_POINTS; k++) {
            double angle = (k + 0.5) * 2 * M_PI / OUTLINE_POINTS;
            vector way = apply(&self->view.frame, (vector){cos(angle), sin(angle), 0});
            add_point(self, line, solid_support(&self->solids[role].items[i], way));
        }
        chart_add_point(self->figure, line, NAN, NAN);
    }
}

static void add_view(scene_drawing *self, const char *title, shape_role first_role) {
    const rerun *shown = self->shown;
    chart_add_panel(self->figure, title);
    for (shape_role role = first_role; role < ROLES; role++) {
        add_outlines(self, role);
    }
    layer *gap = chart_add_series(self->figure, MARK_LINE,
                                  (look){INK, .shape = CIRCLE + FILLED, .size = 0.6},
                                  shown->verdict.clearance < 0 ? "collision" : "clearance");
    add_point(self, gap, vector_at(shown->contact.points[0]));
    add_point(self, gap, vector_at(shown->contact.points[1]));
}

static void add_targets(scene_drawing *self) {
    const rerun *shown = self->shown;
    layer *targets = chart_add_series(self->figure, MARK_POINTS,
                                      (look){INK, .shape = CROSS, .size = 1.5}, "target");
    for (int g = 0; g < ikb_task_settings(shown->from->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(shown->from->task, g);
        if (goal->match != IKB_MATCH_ORIENTATION && goal->relative_to < 0) {
            add_point(self, targets, vector_at(shown->problem.targets[g].position));
        }
    }
}

/* Square to the line between the pair's points, so that it shows at its true length. Of those
 * views, this is the one along the second shape's longest axis, as nearly as can be. */
static rigid_frame pair_view(const scene_drawing *self, vector middle) {
    const solid *second = self->solids[ROLE_SECOND].items;
    vector across = solid_separation(self->solids[ROLE_FIRST].items, second, HUGE_VAL).direction;
    const matrix *axes = &second->place.frame;
    double longest = largest_part(second->half);
    vector sight = longest == second->half.z   ? axes->z
                   : longest == second->half.y ? axes->y
                                               : axes->x;
    vector up = cross(sight, across);
    up = norm(up) > 1e-3 ? divided(up, norm(up)) : frame_around(across).x;
    rigid_frame view = {{across, up, cross(across, up)}};
    /* Panels share their axes, so the pair is drawn where the others have the scene. */
    view.position = minus(vector_at(self->shown->contact.points[0]), apply(&view.frame, middle));
    return view;
}

chart *scene_chart(arena *memory, const rerun *shown, const char *title) {
    scene_drawing self = {shown, chart_create(memory, title, "The answer among the obstacles.")};
    chart *figure = self.figure;
    gather_parts(&self);
    gather_obstacles(&self);
    figure->x = figure->y = (axis){.label = "rig units", .kind = QUANTITY_NUMBER};
    figure->equal_scale = true;
    figure->aspect = 1;
    figure->panel_width = 200;
    chart_add_group(figure, title);
    double heading = furniture_heading(&self);
    const vector axes[] = {
        {cos(heading), sin(heading), 0}, {-sin(heading), cos(heading), 0}, {0, 0, 1}};
    static const int views[][2] = {{0, 2}, {1, 2}, {0, 1}};
    for (int i = 0; i < 3; i++) {
        const int *shows = views[i];
        self.view.frame = (matrix){axes[shows[0]], axes[shows[1]]};
        add_view(&self, formatted(memory, "%c across, %c up", "xyz"[shows[0]], "xyz"[shows[1]]),
                 ROLE_OBSTACLE);
        add_targets(&self);
    }
    vector contact = vector_at(shown->contact.points[0]);
    self.view = pair_view(&self, (vector){dot(axes[0], contact), contact.z, 0});
    add_view(&self, "the pair alone, square to the line between them", ROLE_FIRST);
    APPEND(memory, figure->footnotes,
           formatted(memory, "Clearance %s, between %s and %s.%s",
                     quantity_text(memory, QUANTITY_NUMBER, shown->verdict.clearance),
                     shown->contact.names[0], shown->contact.names[1],
                     heading != 0
                         ? formatted(memory, " The axes are the base's, turned %.0f° about z.",
                                     heading * 180 / M_PI)
                         : ""));
    APPEND(memory, figure->footnotes,
           formatted(memory, "Collision model: %s.", shown->from->collision_model));
    return figure;
}
