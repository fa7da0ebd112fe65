/* The figures of a replay: the poses from three sides, and the errors against iterations. */
#include <inttypes.h>
#include <stdio.h>

#include "base/warnings.h"
#include "bench/judge/algebra.h"
#include "bench/report/charts/chart.h"
#include "bench/tools/explain/rerun.h"
#include "solvers/core/error.h"

enum { PASSING_POSES = 6 };

typedef struct drawing {
    const rerun *shown;
    const ikb_rig *rig;
    chart *figure;
    ikb_transform *frames;
    int across, up; /* the axes of the panel */
} drawing;

static void add_point(drawing *self, layer *to, const double *position) {
    chart_add_point(self->figure, to, position[self->across], position[self->up]);
}

static void add_skeleton(drawing *self, layer *to, const double *pose) {
    ikb_forward_kinematics(self->frames, self->rig, pose);
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        int parent = ikb_rig_joint(self->rig, i)->parent;
        if (parent < 0 || parent != i - 1) {
            chart_add_point(self->figure, to, NAN, NAN);
        }
        if (parent >= 0 && parent != i - 1) {
            add_point(self, to, self->frames[parent].position);
        }
        add_point(self, to, self->frames[i].position);
    }
}

static void add_limited_joints(drawing *self) {
    layer *marks = NULL;
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        if (judge_joint_standing(self->shown->judge, i) != JOINT_CLEAR) {
            look ring = {.colour = numbered_look(1).colour, .shape = SQUARE, .size = 2};
            marks = marks ? marks
                          : chart_add_series(self->figure, MARK_POINTS, ring, "at or past a limit");
            add_point(self, marks, self->frames[i].position);
        }
    }
}

/* A relative target is drawn where the pose that was drawn last carries it. */
static void add_target(drawing *self, layer *to, const ikb_goal *goal, const ikb_target *target) {
    vector at = vector_at(target->position);
    if (goal->relative_to >= 0) {
        const ikb_transform *link = &self->frames[goal->relative_to];
        matrix axes = matrix_at(link->rotation);
        at = plus(vector_at(link->position), apply(&axes, at));
    }
    if (goal->match != IKB_MATCH_ORIENTATION) {
        add_point(self, to, (double[]){at.x, at.y, at.z});
    }
}

static void add_view(drawing *self) {
    const rerun *shown = self->shown;
    chart *figure = self->figure;
    chart_add_panel(figure, formatted(figure->memory, "%c across, %c up", "xyz"[self->across],
                                      "xyz"[self->up]));
    int between = shown->step_count - 2;
    if (between > 0) {
        layer *passing =
            chart_add_series(figure, MARK_LINE, (look){PALE_INK, .size = 0.7}, "on the way");
        for (int i = 1; i <= between; i += (between + PASSING_POSES - 1) / PASSING_POSES) {
            add_skeleton(self, passing, shown->steps[i].pose);
        }
    }
    add_skeleton(self, chart_add_series(figure, MARK_LINE, (look){SOFT_INK, .dash = 1}, "start"),
                 shown->problem.start);
    if (!isnan(shown->verdict.position_error)) {
        look bold = {.colour = numbered_look(0).colour, .shape = CIRCLE + FILLED, .size = 1.2};
        add_skeleton(self, chart_add_series(figure, MARK_LINE, bold, "answer"),
                     rerun_answer(shown)->pose);
        add_limited_joints(self);
    }
    layer *targets =
        chart_add_series(figure, MARK_POINTS, (look){INK, .shape = CROSS, .size = 2}, "target");
    for (int g = 0; g < ikb_task_settings(shown->from->task)->goal_count; g++) {
        add_target(self, targets, ikb_task_goal(shown->from->task, g), &shown->problem.targets[g]);
    }
}

static chart *draw_poses(arena *memory, const rerun *shown, const char *title) {
    static const int views[][2] = {{0, 2}, {1, 2}, {0, 1}};
    drawing self = {
        shown, ikb_task_rig(shown->from->task),
        chart_create(memory, title, "The poses from three sides, in the base's frame.")};
    self.frames = NEW(memory, ikb_transform, ikb_rig_joint_count(self.rig));
    self.figure->x = self.figure->y = (axis){.label = "rig units", .kind = QUANTITY_NUMBER};
    self.figure->equal_scale = true;
    self.figure->aspect = 1;
    self.figure->panel_width = 130;
    chart_add_group(self.figure, title);
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        self.across = views[i][0];
        self.up = views[i][1];
        add_view(&self);
    }
    return self.figure;
}

static chart *draw_errors(arena *memory, const rerun *shown, const char *title) {
    const ikb_task_config *settings = ikb_task_settings(shown->from->task);
    chart *figure = chart_create(memory, title, "The errors of the answer at each budget.");
    figure->x = (axis){.label = "iterations", .kind = QUANTITY_COUNT};
    figure->y = (axis){.label = "error / tolerance",
                       .kind = QUANTITY_NUMBER,
                       .log = true,
                       .least = 0.1,
                       .most = 10,
                       .guide = 1,
                       .guide_label = "tolerance"};
    chart_add_group(figure, title);
    double by_energy = sqrt(2 * settings->energy_tolerance);
    for (int turns = 0; turns < 2; turns++) {
        double own = turns ? settings->rotation_tolerance : settings->position_tolerance;
        layer *line = NULL;
        for (const rerun_step *step = shown->steps; step <= rerun_answer(shown); step++) {
            double size = turns ? step->measured.rotation_error : step->measured.position_error;
            if (size > 0) {
                line = line ? line
                            : chart_add_series(figure, MARK_LINE, numbered_look(turns),
                                               turns ? "rotation" : "position");
                double ratio = size / (by_energy > 0 ? by_energy : own);
                chart_add_point(figure, line, step->budget, ratio);
                figure->y.least = fmin(figure->y.least, ratio / 2);
                figure->y.most = fmax(figure->y.most, ratio * 2);
            }
        }
    }
    return figure;
}

ikb_status rerun_draw(const rerun *self, const char *solver, const char *folder, ikb_error *error) {
    arena memory = {0};
    const char *title = formatted(&memory, "%s, %s, problem %" PRIu64 ": %s", self->from->name,
                                  solver, self->problem.id, outcome_name(self->verdict.outcome));
    const char *subject = unique_slug(&memory, &(text_list){0},
                                      formatted(&memory, "%s %s", self->from->name, solver));
    static const char *const kinds[] = {"poses", "errors", "scene"};
    chart *figures[] = {draw_poses(&memory, self, title), draw_errors(&memory, self, title),
                        self->contact.names[0] ? scene_chart(&memory, self, title) : NULL};
    chart_list charts = {0};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (i == 0 || (figures[i] && !chart_is_empty(figures[i]))) {
            figures[i]->name =
                formatted(&memory, "%s-%" PRIu64 "-%s", subject, self->problem.id, kinds[i]);
            APPEND(&memory, charts, figures[i]);
        }
    }
    ikb_status status =
        charts_write(charts, folder, IMAGE_SVG | IMAGE_PNG, USUAL_CHART_WIDTH, error);
    for (int i = 0; status == IKB_OK && i < charts.count; i++) {
        printf("%-11s %s/%s.svg\n", i == 0 ? "\npictures   " : "", folder, charts.items[i]->name);
    }
    if (status == IKB_UNSUPPORTED) {
        warn_user("%s", error->message);
    }
    const char *name = formatted(&memory, "%s-%" PRIu64, subject, self->problem.id);
    if (status == IKB_OK || status == IKB_UNSUPPORTED) {
        status = rerun_write_player(&memory, self, solver, title, folder, name, error);
    }
    if (status == IKB_OK) {
        printf("player      %s/%s.html\n", folder, name);
    }
    arena_free(memory);
    return status;
}
