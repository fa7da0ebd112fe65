#include "bench/playback/figure.h"

#include "base/unicode.h"
#include "bench/judge/motion/drawing.h"
#include "solvers/core/goal.h"

#define AXIS_LENGTH 0.25

/* ---- Where the points are ---- */

/* A tool is no link of a character's skeleton, and hangs from the nearest that is. */
static frame task_joint_frame(const replay *played, const link_track *which, int f, int joint) {
    frame below = FRAME_IDENTITY;
    const ikb_rig *rig = ikb_task_rig(played->task);
    for (; joint >= 0 && played->binding.whole_joints[joint] < 0;
         joint = joint_parent(rig, joint)) {
        below = frame_mul(frame_read(&ikb_rig_joint(rig, joint)->origin), below);
    }
    below.position = vec3_scale(below.position, 1 / played->instance.stage.units_per_metre);
    return frame_mul(joint < 0
                         ? replay_base(played, f)
                         : replay_links(played, which, f)[played->binding.whole_joints[joint]],
                     below);
}

/* A goal that asks only for an orientation is drawn at its tool. */
static frame target_frame(const replay *played, const link_track *which, int f, anchor on) {
    const ikb_goal *goal = ikb_task_goal(played->task, on.index);
    const ikb_target *target = replay_target(played, f, on.index);
    frame own = {vec3_scale(vec3_read(on.kind == ON_POLE ? target->pole : target->position),
                            1 / played->instance.stage.units_per_metre),
                 goal_matches_rotation(goal) ? quat_read(target->rotation) : QUAT_IDENTITY};
    frame placed = frame_mul(task_joint_frame(played, which, f, goal->relative_to), own);
    if (on.kind == ON_TARGET && goal->match == IKB_MATCH_ORIENTATION) {
        placed.position = task_joint_frame(played, which, f, goal->tip).position;
    }
    return placed;
}

vec3 figure_point(const figure *self, const link_track *which, int frame_index, int point) {
    const replay *played = self->played;
    anchor on = self->points.items[point];
    frame carrier = on.kind == ON_LINK    ? replay_links(played, which, frame_index)[on.index]
                    : on.kind == ON_JOINT ? task_joint_frame(played, which, frame_index, on.index)
                                          : target_frame(played, which, frame_index, on);
    return quat_rotate(self->upright, frame_apply(carrier, on.offset));
}

static int add_point(figure *self, anchor_kind kind, int index, vec3 offset) {
    APPEND(self->memory, self->points, (anchor){kind, index, offset});
    return self->points.count - 1;
}

static int add_frame(figure *self, anchor_kind kind, int index) {
    int origin = add_point(self, kind, index, (vec3){0, 0, 0});
    add_point(self, kind, index, (vec3){AXIS_LENGTH, 0, 0});
    add_point(self, kind, index, (vec3){0, AXIS_LENGTH, 0});
    return origin;
}

/* ---- The skeleton ---- */

static json_t *name_json(const figure *self, const char *name) {
    return json_string(memory_or_exit(utf8_repair(self->memory, name)));
}

static body_side side_of(const replay *played, int link) {
    const humanoid *body = played->instance.body;
    const ikb_rig *rig = played->binding.whole;
    for (; link >= 0; link = joint_parent(rig, link)) {
        for (int role = ROLE_CLAVICLE; body && role < ROLE_COUNT; role++) {
            if (body->roles[role] == link) {
                bool is_hub = link == body->roles[ROLE_CHEST] || link == body->roles[ROLE_HIPS];
                return is_hub ? SIDE_NONE : (body_side)((role - ROLE_CLAVICLE) % 2);
            }
        }
        body_side named = bone_name_read(ikb_rig_joint(rig, link)->link).side;
        if (named != SIDE_NONE) {
            return named;
        }
    }
    return SIDE_NONE;
}

/* It has the side of `link`, and is solved if that is. */
static void add_bone(json_t *bones, const replay *played, int from, int to, int link) {
    json_array_append_new(bones, json_pack("[iiii]", from, to, side_of(played, link),
                                           (int)replay_solves(played, link)));
}

/* A ball with a nose, to show where it looks. */
static void add_head(figure *self, json_t *scene, json_t *bones, const humanoid *body) {
    int head = body->roles[ROLE_HEAD];
    quat unturn = quat_inverse(body->rest[head].rotation);
    int middle = add_point(self, ON_LINK, head, quat_rotate(unturn, (vec3){0, HEAD_RADIUS, 0}));
    int nose = add_point(self, ON_LINK, head, quat_rotate(unturn, (vec3){0, HEAD_RADIUS, 0.15}));
    add_bone(bones, self->played, head, middle, head);
    add_bone(bones, self->played, middle, nose, head);
    json_object_set_new(scene, "head",
                        json_pack("{si sf}", "point", middle, "radius", HEAD_RADIUS));
}

static void add_sole(figure *self, json_t *bones, const humanoid *body, int side) {
    const body_foot *foot = &body->feet[side];
    int ankle = body->roles[ROLE_FOOT + side];
    int heel = add_point(self, ON_LINK, ankle, frame_apply(foot->sole, foot->heel));
    int ball = add_point(self, ON_LINK, ankle, frame_apply(foot->sole, foot->ball));
    add_bone(bones, self->played, ankle, heel, ankle);
    add_bone(bones, self->played, heel, ball, ankle);
    add_bone(bones, self->played, ball, ankle, ankle);
}

/* A character's links are named as its bones are, and a robot's by their joints. */
static void add_skeleton(figure *self, json_t *scene) {
    const replay *played = self->played;
    const ikb_rig *rig = played->binding.whole;
    const humanoid *body = played->instance.body;
    json_t *names = json_array();
    json_t *bones = json_array();
    for (int link = 0; link < ikb_rig_joint_count(rig); link++) {
        const ikb_joint *joint = ikb_rig_joint(rig, link);
        add_point(self, ON_LINK, link, (vec3){0, 0, 0});
        json_array_append_new(names,
                              name_json(self, played->instance.poses ? joint->link : joint->name));
        if (replay_has_bone(played, link)) {
            add_bone(bones, played, joint->parent, link, link);
        }
    }
    for (int link = 0; link < ikb_rig_joint_count(rig) && !played->instance.poses; link++) {
        const ikb_joint *joint = ikb_rig_joint(rig, link);
        if (joint->parent < 0 && joint->kind != IKB_FLOATING) {
            add_bone(bones, played, add_point(self, ON_JOINT, -1, (vec3){0, 0, 0}), link, link);
        }
    }
    if (body && body->roles[ROLE_HEAD] >= 0) {
        add_head(self, scene, bones, body);
    }
    for (int side = SIDE_LEFT; body && side < SIDE_NONE; side++) {
        if (limb_exists(&body->limbs[LIMB_LEG + side])) {
            add_sole(self, bones, body, side);
        }
    }
    json_object_set_new(scene, "names", names);
    json_object_set_new(scene, "bones", bones);
}

/* ---- Goals and shapes ---- */

static json_t *vector_json(vec3 v, double scale) {
    return json_pack("[fff]", v.x * scale, v.y * scale, v.z * scale);
}

static json_t *goal_json(figure *self, int index) {
    const ikb_task *task = self->played->task;
    const ikb_goal *goal = ikb_task_goal(task, index);
    int target = add_frame(self, ON_TARGET, index);
    int tool = add_frame(self, ON_JOINT, goal->tip);
    int pole = goal->has_pole ? add_point(self, ON_POLE, index, (vec3){0, 0, 0}) : -1;
    int tip = binding_goal_link(&self->played->binding, goal);
    const body_limb *limb =
        limb_ending_at(self->played->instance.body, self->played->instance.legs, tip);
    int bend = limb ? limb->middle : joint_parent(self->played->binding.whole, tip);
    return json_pack("{ss si si si si si si so}", "match",
                     (const char *[]){MATCH_NAMES}[goal->match], "side", side_of(self->played, tip),
                     "tip", tip, "target", target, "tool", tool, "pole", pole, "bend",
                     goal->match == IKB_MATCH_AIM || bend < 0 ? tool : bend, "forward",
                     vector_json(vec3_read(goal->forward), 1));
}

/* `owner` says what `number` counts: "part" or "obstacle". */
static void add_shape(json_t *shapes, const figure *self, const ikb_shape *shape, int carrier,
                      const char *owner, int number) {
    static const char *const kinds[] = {"", "sphere", "capsule", "box", "cylinder"};
    double scale = 1 / self->played->instance.stage.units_per_metre;
    frame place = frame_read(&shape->frame);
    if (shape->kind != IKB_NO_SHAPE) {
        json_array_append_new(
            shapes,
            json_pack("{ss si si so so so so sf}", "kind", kinds[shape->kind], owner, number, "on",
                      carrier, "at", vector_json(place.position, scale), "x",
                      vector_json(quat_rotate(place.rotation, (vec3){1, 0, 0}), 1), "y",
                      vector_json(quat_rotate(place.rotation, (vec3){0, 1, 0}), 1), "half",
                      vector_json(vec3_read(shape->half), scale), "radius", shape->radius * scale));
    }
}

static json_t *shapes_json(figure *self, const ikb_shape *own_obstacles) {
    const ikb_task *task = self->played->task;
    const ikb_collisions *model = ikb_task_settings(task)->collisions;
    json_t *shapes = json_array();
    if (!model) {
        return shapes;
    }
    for (int p = 0; p < model->part_count; p++) {
        const ikb_part *part = ikb_task_part(task, p);
        int carrier = add_frame(self, ON_JOINT, part->joint);
        for (int i = 0; i < part->shape_count; i++) {
            add_shape(shapes, self, &part->shapes[i], carrier, "part", p);
        }
    }
    int base = add_frame(self, ON_JOINT, -1);
    for (int i = 0; i < model->obstacle_count; i++) {
        add_shape(shapes, self, &model->obstacles[i], base, "obstacle", i);
    }
    for (int i = 0; own_obstacles && i < model->problem_obstacles; i++) {
        add_shape(shapes, self, &own_obstacles[i], base, "obstacle", model->obstacle_count + i);
    }
    return shapes;
}

figure figure_describe(json_t *scene, arena *memory, const replay *played, const scenario *from,
                       const ikb_shape *obstacles) {
    figure self = {memory, played, .upright = upright_turn(from)};
    add_skeleton(&self, scene);
    json_t *goals = json_array();
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        json_array_append_new(goals, goal_json(&self, g));
    }
    json_object_set_new(scene, "goals", goals);
    json_object_set_new(scene, "shapes", shapes_json(&self, obstacles));
    json_object_set_new(scene, "points", json_integer(self.points.count));
    return self;
}
