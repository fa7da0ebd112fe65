/* The problems of a character scenario. Each frame of a clip is brought within the task's limits,
 * and all its targets are read from that one pose, which is therefore known to reach them.
 * Only feet that the scenario places may belong where that pose cannot put them. */
#include "scenarios/loader/clips.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/loader/goal_targets.h"
#include "scenarios/loader/labels.h"
#include "scenarios/loader/tracking.h"
#include "solvers/core/miss.h"

#define POLE_DISTANCE 0.4 /* from the elbow or knee */
#define AIM_DISTANCE 1.5

static ikb_status set_length(scenario *owner, int wanted, ikb_error *error) {
    TRY(character_clip_frames(&owner->frames, owner->character, wanted, error));
    owner->frame_time = 1 / owner->character->options.rate;
    uint64_t frames = (uint64_t)owner->frames;
    owner->count = (owner->count + frames - 1) / frames * frames;
    return IKB_OK;
}

/* Where the rig comes with clips, a report must say whether one was followed. */
static ikb_status describe_source(scenario *owner, ikb_error *error) {
    const character_scene *scene = owner->character;
    const asset *filed = scene->donor.skeleton ? scene->donor.skeleton : owner->asset;
    if (scene->why_generated) {
        bool is_alone = filed->clip_count > 0; /* else it holds for every scenario */
        warn_user("%s%sthe motion is generated, because %s", is_alone ? owner->name : "",
                  is_alone ? ": " : "", scene->why_generated);
    }
    if (filed->clip_count == 0) {
        return IKB_OK;
    }
    int index = recording_exists(&scene->recording) ? scene->recording.player.clip_index : -1;
    const char *before = owner->description;
    const char *source = index < 0               ? "generated motion"
                         : scene->donor.skeleton ? "the retargeted clip"
                                                 : "the file's clip";
    const char *name = index < 0 || filed->clip_count == 1 ? "" : filed->clips[index].name;
    owner->description = text_print(&owner->memory, "%s%s(%s%s%s)", before, *before ? " " : "",
                                    source, *name ? " " : "", name);
    return arena_status(&owner->memory, error);
}

ikb_status clips_bind(scenario *owner, int base, ikb_error *error) {
    TRY(set_length(owner, owner->character->options.frames, error));
    TRY(character_scene_bind(owner->character, owner->task, base, error));
    return describe_source(owner, error);
}

bool scenario_starts_from_animation(const scenario *from) {
    return from->character && from->character->options.starts_from_animation;
}

const binding *character_binding(const scenario *from) {
    return from->character && from->character->binding.task ? &from->character->binding : NULL;
}

int character_recording_frames(const scenario *from) {
    return character_binding(from) && !tracks_table(from) &&
                   recording_exists(&from->character->recording)
               ? recording_window_frames(&from->character->recording, 0, from->frame_time)
               : 0;
}

animated_values scenario_animated_values(const scenario *from) {
    const character_scene *scene = from->character;
    return scene ? (animated_values){scene->animated_values.items, scene->animated_values.count}
                 : (animated_values){0};
}

ikb_status clips_hide_later_starts(const problem_set *set, const scenario *from, ikb_error *error) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    double *start = TRY_NEW(NULL, double, pose_size);
    if (!start) {
        return FAIL_MEMORY(error);
    }
    for (size_t row = 0; row < set->count; row++) {
        double *own = set->starts + row * pose_size;
        if (row % (size_t)from->frames == 0) {
            memcpy(start, own, pose_size * sizeof *start);
        }
        animated_values_copy(start, own, scenario_animated_values(from));
        memcpy(own, start, pose_size * sizeof *start);
    }
    free(start);
    return IKB_OK;
}

ikb_status clips_make_instance(clip_instance *instance, const scenario *from, uint64_t number,
                               ikb_error *error) {
    *instance = (clip_instance){0};
    double *times = tracks_table(from) ? TRY_NEW(NULL, double, from->frames) : NULL;
    if (tracks_table(from) && !times) {
        return FAIL_MEMORY(error);
    }
    for (int f = 0; times && f < from->frames; f++) {
        times[f] = tracking_time(from, number * (uint64_t)from->frames + (uint64_t)f);
    }
    clip_request wanted = {from->seed, number, from->frames, from->frame_time, times};
    ikb_status status = clip_instance_create(instance, from->character, wanted, error);
    free(times);
    return status;
}

bool clips_take_steps(ikb_target *targets, const scenario *from, const clip_instance *source,
                      int frame_index) {
    const binding *join = &from->character->binding;
    bool were_met = true;
    for (int g = 0; source->steps && g < ikb_task_settings(from->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(from->task, g);
        int link = binding_goal_link(join, goal);
        if (!character_plans_steps(from->character, link)) {
            continue;
        }
        const leg_plan *leg =
            &source->steps[frame_index].legs[link != source->body->roles[ROLE_FOOT]];
        frame tool =
            frame_mul(stage_to_world(&source->stage, leg->ankle), binding_tool(join, goal));
        quat turn = quat_mul(quat_inverse(tool.rotation), quat_read(targets[g].rotation));
        were_met &= vec3_distance(tool.position, vec3_read(targets[g].position)) <
                        goal_position_tolerance(from->task, goal) / 2 &&
                    vec3_length(quat_vector(turn)) < goal_rotation_tolerance(from->task, goal) / 4;
        vec3_write(targets[g].position, tool.position);
        quat_write(targets[g].rotation, quat_unit(tool.rotation));
        vec3_write(targets[g].pole,
                   stage_to_world(&source->stage, frame_shift(leg->pole)).position);
    }
    return were_met;
}

static vec3 find_pole(const character_scene *scene, const ikb_transform *links, int tip) {
    const binding *join = &scene->binding;
    const body_limb *limb = limb_ending_at(scene->body, &scene->legs, join->whole_joints[tip]);
    if (!limb || join->task_joints[limb->root] < 0) {
        int above = joint_parent(ikb_task_rig(join->task), tip);
        return vec3_read(links[above < 0 ? tip : above].position);
    }
    frame middle = frame_read(&links[join->task_joints[limb->middle]]);
    vec3 root = vec3_read(links[join->task_joints[limb->root]].position);
    vec3 end = vec3_read(links[tip].position);
    /* IK is about to bend an animated hinge further, so it is the axis that says where the joint
     * will point. A straight leg's own slight kink points aside, and would swing the thigh. */
    vec3 axis = quat_rotate(middle.rotation, limb->bend_axis);
    vec3 bend = scene->options.feet.is_given && scene->options.has_hinges
                    ? vec3_unit(vec3_cross(vec3_sub(end, root), axis))
                    : limb_bend_direction(limb, root, middle, end);
    double distance = POLE_DISTANCE * scene->recording.stage.units_per_metre;
    return vec3_add(middle.position, vec3_scale(bend, distance));
}

/* `links` are those of the task's rig. A limb's pole is read from `posing`. */
static ikb_target read_target(const character_scene *scene, int index, const ikb_transform *links,
                              const ikb_transform *posing, freedom_draw draw) {
    const ikb_goal *goal = ikb_task_goal(scene->binding.task, index);
    ikb_target target = {0};
    frame tip = target_around(goal_tip_frame(goal, links), scene->binding.task, index, draw);
    if (goal->match == IKB_MATCH_AIM) {
        double distance = AIM_DISTANCE * scene->recording.stage.units_per_metre;
        vec3_write(target.pole, frame_apply(tip, vec3_scale(vec3_read(goal->up), distance)));
        tip.position = frame_apply(tip, vec3_scale(vec3_read(goal->forward), distance));
    } else if (goal->has_pole) {
        vec3_write(target.pole,
                   find_pole(scene, posing, goal_stated_tip(scene->binding.task, goal)));
    }
    vec3_write(target.position, tip.position);
    quat_write(target.rotation, quat_unit(tip.rotation));
    return target;
}

/* Each component is normal with this deviation (Box and Muller). */
static vec3 random_normal(random_stream *stream, double deviation) {
    double components[3];
    for (int i = 0; i < 3; i++) {
        double radius = sqrt(-2 * log(1 - random_between(stream, 0, 1)));
        components[i] = deviation * radius * cos(random_between(stream, 0, 2 * PI));
    }
    return vec3_read(components);
}

static void add_noise(ikb_target *target, const character_scene *scene, random_stream *stream) {
    double deviation = scene->options.position_noise * scene->recording.stage.units_per_metre;
    vec3 shift = random_normal(stream, deviation);
    quat turn = quat_exp(random_normal(stream, scene->options.rotation_noise));
    vec3_write(target->position, vec3_add(vec3_read(target->position), shift));
    quat_write(target->rotation, quat_mul(turn, quat_read(target->rotation)));
}

/* Reads the clips of a set. Poses and links are those of the task's rig. */
typedef struct clip_reader {
    problem_set *set;
    const scenario *from;
    const character_scene *scene;
    size_t pose_size, goal_count;
    clip_instance source;
    double *animation;     /* of the frame, where the source has one */
    ikb_transform *links;  /* in the true pose, but with the feet where they belong */
    ikb_transform *posing; /* in the pose that poles are read from */
    labeller geometry;     /* for frames in which a foot is not reached */
} clip_reader;

static void read_poses(const clip_reader *self, size_t row, int f) {
    const binding *join = &self->scene->binding;
    animated_values animated = scenario_animated_values(self->from);
    double *start = self->set->starts + row * self->pose_size;
    double *true_pose = self->set->true_poses + row * self->pose_size;
    size_t bytes = self->pose_size * sizeof *start;
    if (f == 0) {
        binding_fit(start, join, self->source.start, NULL, false);
    } else {
        memcpy(start, true_pose - self->pose_size, bytes);
    }
    if (self->source.animation) {
        binding_fit(self->animation, join, clip_instance_animation(&self->source, f), start, false);
    }
    if (scenario_starts_from_animation(self->from)) {
        memcpy(start, self->animation, bytes);
        binding_fit(true_pose, join, clip_instance_pose(&self->source, f), start, true);
    } else {
        binding_fit(true_pose, join, clip_instance_pose(&self->source, f), start,
                    animated.count == 0);
        animated_values_copy(start, true_pose, animated);
    }
}

/* Moves each foot, with what hangs from it, to where it belongs. Gives whether the true pose has
 * them all there already, to well within the tolerance. */
static bool place_feet(const clip_reader *self, int f) {
    const clip_instance *source = &self->source;
    const binding *join = &self->scene->binding;
    const ikb_rig *rig = ikb_task_rig(join->task);
    const ikb_task_config *settings = ikb_task_settings(join->task);
    bool is_reached = true;
    for (int leg = 0; source->foot_targets && leg < source->legs->count; leg++) {
        const body_limb *limb = &source->legs->items[leg].limb;
        int foot = limb_exists(limb) ? join->task_joints[limb->end] : -1;
        if (foot < 0) {
            continue;
        }
        frame base = pose_link_frame(source->rig, clip_instance_pose(source, f), join->base, -1);
        frame wanted = frame_mul(
            frame_inverse(base),
            stage_to_world(&source->stage, source->foot_targets[f * source->legs->count + leg]));
        frame reached = frame_read(&self->links[foot]);
        if (ikb_rig_joint(rig, foot)->kind == IKB_FIXED) {
            wanted.rotation = reached.rotation;
        }
        frame shortfall = frame_mul(wanted, frame_inverse(reached));
        is_reached &=
            vec3_distance(wanted.position, reached.position) < settings->position_tolerance / 10 &&
            vec3_length(quat_vector(shortfall.rotation)) < settings->rotation_tolerance / 20;
        for (int joint = foot; joint < ikb_rig_joint_count(rig); joint++) {
            if (joint_hangs_from(rig, joint, foot)) {
                frame_write(&self->links[joint],
                            frame_mul(shortfall, frame_read(&self->links[joint])));
            }
        }
    }
    return is_reached;
}

static void read_frame(clip_reader *self, size_t row, int f) {
    problem_set *set = self->set;
    const character_options *options = &self->scene->options;
    const ikb_rig *rig = ikb_task_rig(self->from->task);
    const double *true_pose = set->true_poses + row * self->pose_size;
    ikb_target *targets = set->targets + row * self->goal_count;
    bool is_noisy = options->position_noise > 0 || options->rotation_noise > 0;
    read_poses(self, row, f);
    ikb_forward_kinematics(self->links, rig, true_pose);
    if (self->source.animation) {
        ikb_forward_kinematics(self->posing, rig, self->animation);
    }
    bool is_reached = place_feet(self, f);
    random_stream stream = random_start(random_mix(self->from->seed), set->first + row);
    freedom_draw draw = {self->from->seed, (set->first + row) / (uint64_t)self->from->frames};
    for (int g = 0; g < (int)self->goal_count; g++) {
        targets[g] = read_target(self->scene, g, self->links,
                                 self->source.animation ? self->posing : self->links, draw);
        if (is_noisy) {
            add_noise(&targets[g], self->scene, &stream);
        }
    }
    bool is_met = clips_take_steps(targets, self->from, &self->source, f);
    set->labels[row] = (target_label){is_met && !is_noisy ? REACH_REACHABLE : REACH_UNKNOWN, 0};
    if (!is_reached) {
        labeller_set_start(&self->geometry, set->starts + row * self->pose_size);
        set->labels[row] = labeller_label(&self->geometry, targets);
    }
    /* An engine blends IK with the animation. Where a limb changes space, the FK controls are
     * matched to the blended motion, as an animator does at a switch. Otherwise no answer, once
     * blended, could meet the targets. */
    if (set->blends) {
        bool is_matched = !self->source.animation || options->switch_count > 0;
        set->blends[row] = character_options_blend_at(options, f / (self->source.frames - 1.0));
        memcpy(set->fk_poses + row * self->pose_size, is_matched ? true_pose : self->animation,
               self->pose_size * sizeof(double));
    }
}

static ikb_status allocate_optional(problem_set *set, const scenario *from, ikb_error *error) {
    size_t pose_bytes = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task)) * sizeof(double);
    set->true_poses = calloc(set->count + 1, pose_bytes);
    if (from->character->options.blend_count > 0) {
        set->blends = calloc(set->count + 1, sizeof *set->blends);
        set->fk_poses = calloc(set->count + 1, pose_bytes);
        if (!set->blends || !set->fk_poses) {
            return FAIL_MEMORY(error);
        }
    }
    return set->true_poses ? IKB_OK : FAIL_MEMORY(error);
}

ikb_status clips_make_problems(problem_set *set, const scenario *from, ikb_error *error) {
    TRY(allocate_optional(set, from, error));
    const ikb_rig *rig = ikb_task_rig(from->task);
    arena memory = {0};
    clip_reader self = {.set = set,
                        .from = from,
                        .scene = from->character,
                        .pose_size = (size_t)ikb_rig_pose_size(rig),
                        .goal_count = (size_t)ikb_task_settings(from->task)->goal_count,
                        .animation = TRY_NEW(&memory, double, ikb_rig_pose_size(rig)),
                        .links = TRY_NEW(&memory, ikb_transform, ikb_rig_joint_count(rig)),
                        .posing = TRY_NEW(&memory, ikb_transform, ikb_rig_joint_count(rig))};
    ikb_status status = arena_status(&memory, error);
    if (status == IKB_OK && self.scene->options.feet.is_given) {
        status = labeller_create(&self.geometry, from->task, error);
    }
    for (size_t row = 0; row < set->count && status == IKB_OK; row += (size_t)from->frames) {
        status = clips_make_instance(&self.source, from,
                                     (set->first + row) / (uint64_t)from->frames, error);
        for (int f = 0; f < from->frames && status == IKB_OK; f++) {
            read_frame(&self, row + (size_t)f, f);
        }
        clip_instance_free(&self.source);
    }
    labeller_free(&self.geometry);
    arena_free(memory);
    return status;
}
