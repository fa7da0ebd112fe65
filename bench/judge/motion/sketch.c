/* Strips of stick figures, of a solver's answers and of their source, and the knees' angles. Each
 * figure has a cell of the strip. A humanoid is seen from the side, in metres of the stage, centred
 * on the source's hips and with its own piece of ground. Anything else is a close-up. */
#include "bench/judge/motion/close_up.h"
#include "bench/judge/motion/drawing.h"
#include "bench/judge/motion/measures.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"

#define CELL_WIDTH 1.3
#define KNEE_SECONDS 10

enum { BODY_CELLS = 8, CLOSE_UP_CELLS = 6, GROUND_SAMPLES = 120 };

typedef struct cell {
    sketch_sink *sink;
    void *context;
    const replay *played;
    int frame_index;
    double middle; /* of the cell, along the strip */
    strip_view view;
    int line;
} cell;

/* From the middle of the cell. */
static vec3 seen(const cell *self, vec3 point) {
    vec3 offset = vec3_scale(vec3_sub(point, self->view.centre), self->view.scale);
    return (vec3){vec3_dot(offset, self->view.across), vec3_dot(offset, self->view.up), 0};
}

static void add_point(const cell *self, const char *kind, vec3 point) {
    vec3 at = seen(self, point);
    self->sink(self->context,
               (sketch_row){kind, self->frame_index, self->line, self->middle + at.x, at.y});
}

static void add_line(cell *self, const char *kind, const vec3 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_point(self, kind, points[i]);
    }
    self->line++;
}

/* From one link up to another. */
static void add_chain(cell *self, const char *kind, const frame *links, int bottom, int top) {
    for (int link = bottom; link >= top && link >= 0;
         link = joint_parent(self->played->binding.whole, link)) {
        add_point(self, kind, links[link].position);
    }
    self->line++;
}

/* A ring, with a nose to show where it looks. */
static void draw_head(cell *self, const char *kind, const humanoid *body, const frame *links) {
    enum { SIDES = 12 };
    frame head = links[body->roles[ROLE_HEAD]];
    head.rotation =
        quat_mul(head.rotation, quat_inverse(body->rest[body->roles[ROLE_HEAD]].rotation));
    vec3 middle = frame_apply(head, (vec3){0, HEAD_RADIUS, 0});
    for (int i = 0; i <= SIDES; i++) {
        double angle = 2 * PI * i / SIDES;
        vec3 point = vec3_add(middle, vec3_scale(self->view.across, HEAD_RADIUS * cos(angle)));
        point.y += HEAD_RADIUS * sin(angle);
        add_point(self, kind, point);
    }
    self->line++;
    add_line(self, kind, (vec3[]){middle, frame_apply(head, (vec3){0, HEAD_RADIUS, 0.16})}, 2);
}

static void draw_humanoid(cell *self, const char *kind, const link_track *which) {
    const humanoid *body = self->played->instance.body;
    const frame *links = replay_links(self->played, which, self->frame_index);
    int head = body->roles[ROLE_HEAD];
    add_chain(self, kind, links, head >= 0 ? head : body->roles[ROLE_CHEST],
              body->roles[ROLE_HIPS]);
    if (head >= 0) {
        draw_head(self, kind, body, links);
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        add_chain(self, kind, links, body->roles[ROLE_HAND + side], body->roles[ROLE_CHEST]);
        if (!limb_exists(&body->limbs[LIMB_LEG + side])) {
            continue;
        }
        const body_foot *foot = &body->feet[side];
        frame sole = replay_sole(self->played, which, self->frame_index, side);
        vec3 ankle = links[body->roles[ROLE_FOOT + side]].position;
        vec3 outline[] = {ankle, frame_apply(sole, foot->heel), frame_apply(sole, foot->ball),
                          ankle};
        add_chain(self, kind, links, body->roles[ROLE_FOOT + side], body->roles[ROLE_HIPS]);
        add_line(self, kind, outline, COUNT_OF(outline));
    }
}

static void draw_details(cell *self, const char *kind, const link_track *which) {
    const frame *links = replay_links(self->played, which, self->frame_index);
    for (int link = 0; link < ikb_rig_joint_count(self->played->binding.whole); link++) {
        if (is_solved_detail(self->played, link)) {
            add_chain(self, kind, links, link, joint_parent(self->played->binding.whole, link));
        }
    }
}

/* The bone that carries the subject and the others that hang from it, up to the cell's edge. */
static void draw_surroundings(cell *self, const char *kind, const link_track *which,
                              const close_up *near) {
    const replay *played = self->played;
    const ikb_rig *rig = played->binding.whole;
    const frame *links = replay_links(played, which, self->frame_index);
    const vec3 edge = {0.48 * CELL_WIDTH, near->half_height + (near->shows_ground ? 0.3 : 0.1), 0};
    for (int link = 0; link < ikb_rig_joint_count(rig); link++) {
        if (!replay_has_bone(played, link) || is_solved_detail(played, link) ||
            (near->carrier >= 0 && !joint_hangs_from(rig, link, near->carrier))) {
            continue;
        }
        vec3 inner = links[link == near->carrier ? link : joint_parent(rig, link)].position;
        vec3 outer = links[link == near->carrier ? joint_parent(rig, link) : link].position;
        vec3 from = seen(self, inner);
        vec3 way = vec3_sub(seen(self, outer), from);
        if (fabs(from.x) < edge.x && fabs(from.y) < edge.y) {
            double share = fmin((copysign(edge.x, way.x) - from.x) / way.x,
                                (copysign(edge.y, way.y) - from.y) / way.y);
            add_line(self, kind, (vec3[]){inner, vec3_mix(inner, outer, fmin(share, 1))}, 2);
        }
    }
}

/* Straight runs are drawn by their ends, and each riser upright. */
static void draw_ground(cell *self) {
    const clip_instance *scene = &self->played->instance;
    bool has_steps = terrain_has_steps(&scene->ground);
    double before = 0;
    for (int i = 0; i <= GROUND_SAMPLES; i++) {
        double along = 0.95 * CELL_WIDTH / self->view.scale * ((double)i / GROUND_SAMPLES - 0.5);
        vec3 point = vec3_add(self->view.centre, vec3_scale(self->view.across, along));
        point.y = terrain_height(&scene->ground, point);
        bool changes = i > 0 && point.y != before;
        if (changes && has_steps) {
            add_point(self, "ground", (vec3){point.x, before, point.z});
        }
        if (i % GROUND_SAMPLES == 0 || (changes && (has_steps || i % 6 == 0))) {
            add_point(self, "ground", point);
        }
        before = point.y;
    }
    self->line++;
    if (scene->has_table) {
        vec3 top = {0, scene->table.y - 0.03, scene->table.z};
        vec3 table[] = {{0, top.y, top.z - 0.06}, {0, top.y, top.z + 0.2}, {0, 0, top.z + 0.2}};
        add_line(self, "ground", table, COUNT_OF(table));
    }
}

static void draw_targets(cell *self) {
    const replay *played = self->played;
    const frame *links = replay_links(played, &played->answer, self->frame_index);
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(played->task, g);
        vec3 point = replay_target_point(played, self->frame_index,
                                         replay_target(played, self->frame_index, g)->position);
        if (goal->relative_to >= 0) {
            point = frame_apply(links[played->binding.whole_joints[goal->relative_to]],
                                vec3_read(replay_target(played, self->frame_index, g)->position));
        }
        if (goal->match == IKB_MATCH_AIM) { /* drawn nearer, to stay in the cell */
            point = vec3_mix(
                links[played->binding.whole_joints[goal_stated_tip(played->task, goal)]].position,
                point, 0.3);
        }
        add_line(self, "target", &point, 1);
    }
}

static strip_view side_view(const replay *played, int frame_index) {
    const humanoid *body = played->instance.body;
    frame hips = replay_links(played, &played->source, frame_index)[body->roles[ROLE_HIPS]];
    strip_view view = {vec3_across(hips.position, STAGE_UP), STAGE_FORWARD, STAGE_UP, 1};
    if (played->instance.ground.kind == TERRAIN_FLAT && !played->instance.has_table) {
        quat turn =
            quat_mul(hips.rotation, quat_inverse(body->rest[body->roles[ROLE_HIPS]].rotation));
        view.across = quat_rotate(quat_about(STAGE_UP, quat_twist(turn, STAGE_UP)), STAGE_FORWARD);
    }
    return view;
}

/* `near` is NULL for a whole humanoid. */
static void draw_cell(cell *self, const close_up *near) {
    const replay *played = self->played;
    self->view =
        near ? close_up_view(near, self->frame_index) : side_view(played, self->frame_index);
    if (!near || near->shows_ground) {
        draw_ground(self);
    }
    const char *const kinds[] = {"bone", "source"};
    const link_track *const tracks[] = {&played->answer, &played->smooth};
    for (int i = 0; i < 1 + played->has_source; i++) {
        if (near) {
            draw_surroundings(self, i == 0 ? "near bone" : "near source", tracks[i], near);
        } else {
            draw_humanoid(self, kinds[i], tracks[i]);
        }
        draw_details(self, kinds[i], tracks[i]);
    }
    draw_targets(self);
}

static void draw_strips(sketch_sink *sink, void *context, const replay *played, quat upright) {
    bool is_close = needs_close_up(played);
    close_up near = {0};
    if (is_close) {
        near = close_up_choose(played, upright, 0.42 * CELL_WIDTH, 0.42 * CELL_WIDTH);
    }
    int cells = (int)fmin(played->frames, is_close ? CLOSE_UP_CELLS : BODY_CELLS);
    for (int i = 0; i < cells; i++) {
        int frame_index = i * (played->frames - 1) / (cells - 1);
        draw_cell(&(cell){sink, context, played, frame_index, i * CELL_WIDTH},
                  is_close ? &near : NULL);
    }
}

static void draw_knees(sketch_sink *sink, void *context, const replay *played) {
    for (int side = SIDE_LEFT; side < SIDE_NONE && played->instance.body; side++) {
        const body_limb *leg = &played->instance.body->limbs[LIMB_LEG + side];
        for (int f = 0;
             f < played->frames && limb_exists(leg) && replay_solves(played, leg->middle) &&
             f * played->frame_time <= KNEE_SECONDS;
             f++) {
            double angle = replay_flexion(played, &played->answer, f, leg) / DEGREE;
            sink(context, (sketch_row){"knee", 0, side, f * played->frame_time, angle});
            if (played->broken[f] || joint_pops(played, f, leg->middle)) {
                sink(context, (sketch_row){"pop", f, side, f * played->frame_time, angle});
            }
        }
    }
}

ikb_status motion_sketch(sketch_sink *sink, void *context, const scenario *from,
                         const problem_set *set, const double *answers, ikb_error *error) {
    if (from->frames == 1 || set->count < (size_t)from->frames) {
        return IKB_OK;
    }
    replay played;
    ikb_status status = replay_create(&played, from, set, answers, 0, error);
    if (status == IKB_OK && (character_binding(from) || !sketch_joints(sink, context, &played))) {
        draw_strips(sink, context, &played, upright_turn(from));
        draw_knees(sink, context, &played);
    }
    replay_free(&played);
    return status;
}
