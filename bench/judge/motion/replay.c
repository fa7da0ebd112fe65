#include "bench/judge/motion/replay.h"

#include "bench/judge/motion/events.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/loader/clips.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"

static bool links_are_finite(const ikb_transform *links, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        quat rotation = quat_read(links[i].rotation);
        sum += vec3_length(vec3_read(links[i].position)) + quat_dot(rotation, rotation);
    }
    return isfinite(sum);
}

frame replay_base(const replay *self, int frame_index) {
    return self->binding.base < 0
               ? stage_from_world(&self->instance.stage, FRAME_IDENTITY)
               : replay_links(self, &self->source, frame_index)[self->binding.base];
}

static void place_links(const replay *self, const link_track *which, int f,
                        const ikb_transform *solved) {
    int count = ikb_rig_joint_count(self->binding.whole);
    frame *links = which->links + (size_t)f * (size_t)count;
    binding_compose(links, &self->binding,
                    self->instance.poses ? clip_instance_pose(&self->instance, f) : NULL, solved);
    for (int link = 0; link < count; link++) {
        links[link] = stage_from_world(&self->instance.stage, links[link]);
    }
}

/* Gives the links below a goal's own the motion that takes the answer's onto its target. */
static void place_on_target(const replay *self, int f, int index) {
    const ikb_goal *goal = ikb_task_goal(self->task, index);
    const ikb_target *target = replay_target(self, f, index);
    const frame *answer = replay_links(self, &self->answer, f);
    const ikb_rig *whole = self->binding.whole;
    int tip = binding_goal_link(&self->binding, goal);
    frame tool = binding_tool(&self->binding, goal);
    tool.position = vec3_scale(tool.position, 1 / self->instance.stage.units_per_metre);
    tool = frame_mul(answer[tip], tool);
    frame wanted = {replay_target_point(self, f, target->position), tool.rotation};
    if (goal->match == IKB_MATCH_POSE) {
        wanted.rotation = quat_mul(replay_base(self, f).rotation, quat_read(target->rotation));
    }
    frame *links = self->intended.links + (size_t)f * (size_t)ikb_rig_joint_count(whole);
    for (int link = tip; link < ikb_rig_joint_count(whole); link++) {
        if (joint_hangs_from(whole, link, tip)) {
            links[link] = frame_mul(frame_mul(wanted, frame_inverse(tool)), answer[link]);
        }
    }
}

/* Only goals on the ends of limbs and the like count, and not one on the hips that carry them. */
static void place_intended(const replay *self) {
    int link_count = ikb_rig_joint_count(self->binding.whole);
    const humanoid *body = self->instance.body;
    memcpy(self->intended.links, self->source.links,
           (size_t)self->frames * (size_t)link_count * sizeof(frame));
    for (int g = 0; g < ikb_task_settings(self->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        int tip = binding_goal_link(&self->binding, goal);
        bool carries_legs = body
                                ? joint_hangs_from(self->binding.whole, body->roles[ROLE_HIPS], tip)
                                : joint_parent(self->binding.whole, tip) < 0;
        for (int f = 0; f < self->frames && goal_matches_position(goal) && goal->relative_to < 0 &&
                        !carries_legs;
             f++) {
            place_on_target(self, f, g);
        }
    }
}

static void find_carried_links(const replay *self) {
    for (int link = 0; link < ikb_rig_joint_count(self->binding.whole); link++) {
        int above = joint_parent(self->binding.whole, link);
        bool moves = above >= 0 && self->is_carried[above];
        for (int joint = self->binding.task_joints[link]; joint >= 0 && !moves;
             joint = joint_parent(ikb_task_rig(self->task), joint)) {
            moves = ikb_task_joint_moves(self->task, joint);
        }
        self->is_carried[link] = moves;
    }
}

static void play(replay *self, const double *start, const double *answers, const double *truth) {
    ikb_transform *solved = self->spare_links;
    const ikb_rig *rig = ikb_task_rig(self->task);
    size_t pose_size = (size_t)ikb_rig_pose_size(rig);
    const double *shown = start;
    const double *first_shown = NULL;
    for (int f = 0; f < self->frames; f++) {
        ikb_forward_kinematics(solved, rig, answers + f * pose_size);
        self->broken[f] = !links_are_finite(solved, ikb_rig_joint_count(rig));
        if (self->broken[f]) {
            ikb_forward_kinematics(solved, rig, shown);
        } else {
            shown = answers + f * pose_size;
        }
        self->poses[f] = shown;
        place_links(self, &self->answer, f, solved);
        first_shown = f == 0 ? shown : first_shown;
        const double *source = truth ? truth + f * pose_size : first_shown;
        if (!truth && self->has_source) { /* the clip that plays under a table */
            binding_fit(self->spare_pose, &self->binding, clip_instance_pose(&self->instance, f),
                        start, false);
            source = self->spare_pose;
        }
        ikb_forward_kinematics(solved, rig, source);
        place_links(self, &self->source, f, solved);
    }
}

static void play_animation(const replay *self) {
    const ikb_rig *rig = self->binding.whole;
    int count = ikb_rig_joint_count(rig);
    for (int f = 0; f < self->frames; f++) {
        frame *links = self->smooth.links + (size_t)f * (size_t)count;
        for (int link = 0; link < count; link++) {
            int parent = joint_parent(rig, link);
            frame local = pose_local_frame(rig, clip_instance_animation(&self->instance, f), link);
            links[link] = parent < 0 ? local : frame_mul(links[parent], local);
        }
        for (int link = 0; link < count; link++) {
            links[link] = stage_from_world(&self->instance.stage, links[link]);
        }
    }
}

static ikb_status set_scene(replay *self, const scenario *from, uint64_t clip_number,
                            ikb_error *error) {
    const binding *bound = character_binding(from);
    const ikb_rig *whole = bound ? bound->whole : ikb_task_rig(from->task);
    TRY(binding_create(&self->binding, whole, from->task, bound ? bound->base : -1, error));
    self->instance.stage = (stage){FRAME_IDENTITY, ikb_task_reach(from->task)};
    return bound ? clips_make_instance(&self->instance, from, clip_number, error) : IKB_OK;
}

ikb_status replay_create(replay *self, const scenario *from, const problem_set *set,
                         const double *answers, size_t first_row, ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(from->task);
    size_t frames = (size_t)from->frames;
    *self = (replay){.task = from->task,
                     .targets = set->targets +
                                first_row * (size_t)ikb_task_settings(from->task)->goal_count,
                     .frames = from->frames,
                     .frame_time = from->frame_time,
                     .durations = set->durations ? set->durations + first_row : NULL,
                     .has_source = set->true_poses != NULL};
    TRY(set_scene(self, from, (set->first + first_row) / frames, error));
    size_t link_count = (size_t)ikb_rig_joint_count(self->binding.whole);
    self->answer.links = TRY_NEW(&self->memory, frame, frames * link_count);
    self->source.links = TRY_NEW(&self->memory, frame, frames * link_count);
    bool follows_table = character_binding(from) && from->character->track;
    bool has_own_targets = follows_table || self->instance.steps || self->instance.foot_targets;
    self->has_source |= follows_table && recording_exists(&from->character->recording);
    self->intended.links =
        has_own_targets ? TRY_NEW(&self->memory, frame, frames * link_count) : self->source.links;
    self->is_carried = TRY_NEW(&self->memory, bool, link_count);
    self->smooth.links = self->instance.foot_targets
                             ? TRY_NEW(&self->memory, frame, frames * link_count)
                             : self->source.links;
    self->events = TRY_NEW(&self->memory, motion_event, frames * EVENT_KINDS);
    self->broken = TRY_NEW(&self->memory, bool, frames);
    self->poses = TRY_NEW(&self->memory, const double *, frames);
    for (size_t f = 1; f < frames && self->durations; f++) {
        self->is_uneven |= fabs(self->durations[f] / self->frame_time - 1) > 1e-9;
    }
    self->spare_pose = TRY_NEW(&self->memory, double, ikb_rig_pose_size(rig));
    self->spare_links = TRY_NEW(&self->memory, ikb_transform, 3 * ikb_rig_joint_count(rig));
    TRY(arena_status(&self->memory, error));
    size_t offset = first_row * (size_t)ikb_rig_pose_size(rig);
    play(self, set->starts + offset, answers + offset,
         set->true_poses ? set->true_poses + offset : NULL);
    find_carried_links(self);
    if (has_own_targets) {
        place_intended(self);
    }
    if (self->instance.foot_targets) {
        play_animation(self);
    }
    return IKB_OK;
}

void replay_set_answer(replay *self, int frame_index, const double *pose) {
    ikb_forward_kinematics(self->spare_links, ikb_task_rig(self->task), pose);
    place_links(self, &self->answer, frame_index, self->spare_links);
}

void replay_free(replay *self) {
    clip_instance_free(&self->instance);
    binding_free(&self->binding);
    arena_free(self->memory);
}

bool replay_shows(const replay *self, int link) {
    const humanoid *body = self->instance.body;
    bool is_main = !body;
    for (int role = 0; role < ROLE_COUNT && !is_main; role++) {
        is_main = body->roles[role] == link;
    }
    return replay_solves(self, link) || (is_main && self->is_carried[link]);
}

quat replay_joint_rotation(const replay *self, const link_track *which, int frame_index, int link) {
    const frame *links = replay_links(self, which, frame_index);
    int parent = joint_parent(self->binding.whole, link);
    return parent < 0 ? links[link].rotation
                      : quat_mul(quat_inverse(links[parent].rotation), links[link].rotation);
}

vec3 replay_target_point(const replay *self, int frame_index, const double *point) {
    const stage *space = &self->instance.stage;
    return frame_apply(replay_base(self, frame_index),
                       vec3_scale(vec3_read(point), 1 / space->units_per_metre));
}

const ikb_target *replay_target(const replay *self, int frame_index, int goal) {
    return &self->targets[frame_index * ikb_task_settings(self->task)->goal_count + goal];
}

bool replay_moves_foot(const replay *self, int leg) {
    const body_limb *limb = &self->instance.legs->items[leg].limb;
    return limb_exists(limb) && self->is_carried[limb->end];
}

frame replay_sole(const replay *self, const link_track *which, int frame_index, int leg) {
    const body_leg *each = &self->instance.legs->items[leg];
    return frame_mul(replay_links(self, which, frame_index)[each->limb.end], each->foot.sole);
}

/* The bend axis is carried by the upper bone, since a ball-jointed lower one can spin on itself. */
double replay_flexion(const replay *self, const link_track *which, int frame_index,
                      const body_limb *limb) {
    const frame *links = replay_links(self, which, frame_index);
    const humanoid *body = self->instance.body;
    frame at_rest = pose_link_frame(self->binding.whole, body ? body->rest_pose : NULL,
                                    limb->middle, limb->root);
    vec3 axis =
        quat_rotate(quat_mul(links[limb->root].rotation, at_rest.rotation), limb->bend_axis);
    vec3 upper = vec3_sub(links[limb->middle].position, links[limb->root].position);
    vec3 lower = vec3_sub(links[limb->end].position, links[limb->middle].position);
    return vec3_angle_about(upper, lower, axis);
}
