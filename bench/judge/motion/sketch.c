/* A strip of stick figures seen from the side, and the knees' angles, in metres of the stage. Each
 * figure has a cell of the strip, centred on the source's hips, with its own piece of ground. */
#include "bench/judge/motion/measures.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"

#define CELL_WIDTH 1.3
#define KNEE_SECONDS 10

enum { CELL_COUNT = 8, GROUND_SAMPLES = 120 };

typedef struct cell {
    sketch_sink *sink;
    void *context;
    const replay *played;
    int frame_index;
    double middle;       /* of the cell, along the strip */
    vec3 centre, facing; /* what is seen there, and the direction that runs along the strip */
    int line;
} cell;

static void add_point(const cell *self, const char *kind, vec3 point) {
    double x = self->middle + vec3_dot(vec3_sub(point, self->centre), self->facing);
    self->sink(self->context, kind, self->frame_index, self->line, x, point.y);
}

static void add_line(cell *self, const char *kind, const vec3 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_point(self, kind, points[i]);
    }
    self->line++;
}

/* From one link up to another. */
static void add_chain(cell *self, const frame *links, int bottom, int top) {
    for (int link = bottom; link >= top && link >= 0;
         link = joint_parent(self->played->binding.whole, link)) {
        add_point(self, "bone", links[link].position);
    }
    self->line++;
}

/* A ring, with a nose to show where it looks. */
static void draw_head(cell *self, const humanoid *body, const frame *links) {
    enum { SIDES = 12 };
    frame head = links[body->roles[ROLE_HEAD]];
    head.rotation =
        quat_mul(head.rotation, quat_inverse(body->rest[body->roles[ROLE_HEAD]].rotation));
    vec3 middle = frame_apply(head, (vec3){0, 0.09, 0});
    for (int i = 0; i <= SIDES; i++) {
        vec3 point = vec3_add(middle, vec3_scale(self->facing, 0.09 * cos(2 * PI * i / SIDES)));
        point.y += 0.09 * sin(2 * PI * i / SIDES);
        add_point(self, "bone", point);
    }
    self->line++;
    add_line(self, "bone", (vec3[]){middle, frame_apply(head, (vec3){0, 0.09, 0.16})}, 2);
}

static void draw_humanoid(cell *self, const humanoid *body, const frame *links) {
    int head = body->roles[ROLE_HEAD];
    add_chain(self, links, head >= 0 ? head : body->roles[ROLE_CHEST], body->roles[ROLE_HIPS]);
    if (head >= 0) {
        draw_head(self, body, links);
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        add_chain(self, links, body->roles[ROLE_HAND + side], body->roles[ROLE_CHEST]);
        if (!limb_exists(&body->limbs[LIMB_LEG + side])) {
            continue;
        }
        const body_foot *foot = &body->feet[side];
        frame sole = replay_sole(self->played, &self->played->answer, self->frame_index, side);
        vec3 ankle = links[body->roles[ROLE_FOOT + side]].position;
        vec3 outline[] = {ankle, frame_apply(sole, foot->heel), frame_apply(sole, foot->ball),
                          ankle};
        add_chain(self, links, body->roles[ROLE_FOOT + side], body->roles[ROLE_HIPS]);
        add_line(self, "bone", outline, COUNT_OF(outline));
    }
}

/* Straight runs are drawn by their ends, and each riser upright. */
static void draw_ground(cell *self) {
    const clip_instance *scene = &self->played->instance;
    bool has_steps = terrain_has_steps(&scene->ground);
    double before = 0;
    for (int i = 0; i <= GROUND_SAMPLES; i++) {
        double along = 0.95 * CELL_WIDTH * ((double)i / GROUND_SAMPLES - 0.5);
        vec3 point = vec3_add(self->centre, vec3_scale(self->facing, along));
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

static void draw_targets(cell *self, const frame *links) {
    const replay *played = self->played;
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

static void draw_cell(cell *self) {
    const replay *played = self->played;
    const humanoid *body = played->instance.body;
    const frame *links = replay_links(played, &played->answer, self->frame_index);
    const frame *source = replay_links(played, &played->source, self->frame_index);
    int hips = body ? body->roles[ROLE_HIPS] : 0;
    self->centre = source[hips].position;
    self->facing = STAGE_FORWARD;
    if (body && played->instance.ground.kind == TERRAIN_FLAT && !played->instance.has_table) {
        quat turn = quat_mul(source[hips].rotation, quat_inverse(body->rest[hips].rotation));
        self->facing = quat_rotate(quat_about(STAGE_UP, quat_twist(turn, STAGE_UP)), STAGE_FORWARD);
    }
    if (body) {
        draw_ground(self);
        draw_humanoid(self, body, links);
    }
    for (int link = 0; !body && link < ikb_rig_joint_count(played->binding.whole); link++) {
        int parent = joint_parent(played->binding.whole, link);
        add_chain(self, links, link, parent < 0 ? link : parent);
    }
    draw_targets(self, links);
}

static void draw_knees(sketch_sink *sink, void *context, const replay *played) {
    for (int side = SIDE_LEFT; side < SIDE_NONE && played->instance.body; side++) {
        const body_limb *leg = &played->instance.body->limbs[LIMB_LEG + side];
        for (int f = 0;
             f < played->frames && limb_exists(leg) && replay_solves(played, leg->middle) &&
             f * played->frame_time <= KNEE_SECONDS;
             f++) {
            double angle = replay_flexion(played, &played->answer, f, leg) / DEGREE;
            sink(context, "knee", 0, side, f * played->frame_time, angle);
            if (played->broken[f] || joint_pops(played, f, leg->middle)) {
                sink(context, "pop", f, side, f * played->frame_time, angle);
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
    int cells = from->frames < CELL_COUNT ? from->frames : CELL_COUNT;
    if (status == IKB_OK && !character_binding(from)) {
        sketch_joints(sink, context, &played);
        cells = 0;
    }
    for (int i = 0; i < cells && status == IKB_OK; i++) {
        draw_cell(
            &(cell){sink, context, &played, i * (from->frames - 1) / (cells - 1), i * CELL_WIDTH});
    }
    if (status == IKB_OK) {
        draw_knees(sink, context, &played);
    }
    replay_free(&played);
    return status;
}
