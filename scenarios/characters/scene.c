#include <stdlib.h>

#include "base/warnings.h"
#include "scenarios/characters/capsules.h"
#include "scenarios/characters/scene_parts.h"
#include "solvers/core/joint.h"

#define LEAST_STEP 0.2
#define LEAST_TRAVEL 0.5
#define MOST_FLEXION (155 * DEGREE)

/* Unless the user insists, a clip is followed only if it does what the scenario is about: a wave of
 * the hand is no test of walking, and a cycle on the spot climbs no stairs. */
static const char *reason_to_generate(const character_scene *self, bool is_named) {
    const character_options *options = &self->options;
    if (!recording_exists(&self->recording)) {
        return "the file has no clip to follow";
    }
    if (options->source != SOURCE_AUTO || !self->body) {
        return options->source == SOURCE_GENERATED ? "it was asked for" : NULL;
    }
    if (options->motion == MOTION_LEAN || options->motion == MOTION_HOLD ||
        options->motion == MOTION_CIRCLE) {
        return "it needs a move of its own, which the file's clip cannot give";
    }
    if (options->feet.locks) {
        return NULL;
    }
    bool takes_steps = options->motion != MOTION_WALK || self->recording.step > LEAST_STEP;
    bool travels = options->ground == GROUND_FLAT || options->feet.is_given ||
                   self->recording.travel > LEAST_TRAVEL;
    return is_named       ? NULL
           : !takes_steps ? "the file's clip takes no steps; --clip follows one all the same"
           : !travels     ? "the file's clip stays on the spot; --clip follows one all the same"
                          : NULL;
}

/* Bones that the clip gives other lengths make another figure, which is measured again. */
static ikb_status follow_recording(character_scene *self, ikb_error *error) {
    recording *followed = &self->recording;
    if (followed->player.retargeting) {
        return IKB_OK;
    }
    TRY(player_follow_positions(&followed->player, followed->begin, followed->end, error));
    self->rig = followed->player.rig;
    if (!self->body || self->rig == self->skeleton->rig) {
        return IKB_OK;
    }
    TRY(humanoid_measure(self->body, self->rig, self->skeleton, error));
    return recording_survey(followed, self->body, error);
}

static ikb_status choose_source(character_scene *self, scene_request wanted, ikb_error *error) {
    self->recording.player.hips = self->body ? self->body->roles[ROLE_HIPS] : -1;
    self->recording.hides_legs = self->options.has_stepping_legs;
    TRY(self->body ? recording_survey(&self->recording, self->body, error) : IKB_OK);
    const setting *donor = setting_get(wanted.section, "retarget");
    if (donor) { /* the skeleton's own clip has shown how its limbs bend */
        TRY(donor_read(self, donor, wanted.clip_name, error));
        TRY(recording_survey(&self->recording, self->body, error));
    }
    TRY(recording_find_start(&self->recording, self->body, error));
    if (self->options.frames == 0 || wanted.follows_table) {
        self->recording.begin = self->recording.whole_begin;
    }
    bool is_named = wanted.clip_name || donor;
    const char *reason = reason_to_generate(self, is_named);
    if (wanted.follows_table ? is_named : !reason && wanted.takes_motion) {
        return follow_recording(self, error);
    }
    bool is_unasked = (self->skeleton->animation || donor) && self->options.source == SOURCE_AUTO;
    self->why_generated = is_unasked ? reason : NULL;
    self->recording =
        (recording){.stage = self->body ? self->body->stage : (stage){FRAME_IDENTITY, 1}};
    return IKB_OK;
}

static bool is_whole_by_name(const humanoid *body) {
    bool is_whole = body->routes[ROLE_HEAD] == ROUTE_NAME || body->routes[ROLE_HEAD] == ROUTE_VRM;
    for (int i = 0; i < LIMB_COUNT; i++) {
        is_whole &= limb_exists(&body->limbs[i]);
    }
    return is_whole && !humanoid_took_route(body, ROUTE_SHAPE);
}

static ikb_status recognise(character_scene *self, scene_request wanted, ikb_error *error) {
    int roles[ROLE_COUNT];
    TRY(character_options_read_roles(roles, wanted.section, self->rig, error));
    if (setting_get(setting_get(wanted.section, "feet"), "bones")) {
        error_set(&self->not_humanoid, "a skeleton with feet.bones is taken for no humanoid");
        return IKB_OK;
    }
    ikb_status status = humanoid_create(&self->body, self->skeleton, roles, &self->not_humanoid);
    const setting *bones = setting_get(wanted.section, "bones");
    if (status == IKB_FAILED) {
        return FAIL_MEMORY(error);
    }
    if (status != IKB_OK) {
        return bones ? SETTING_FAIL(bones, error, "%s", self->not_humanoid.message) : IKB_OK;
    }
    /* A scenario that only follows a clip by its own link names is not rescaled on a guess. */
    bool needs_body = wanted.section || wanted.names_roles || !recording_exists(&self->recording);
    if (!needs_body && !is_whole_by_name(self->body)) {
        humanoid_destroy(self->body);
        self->body = NULL;
        error_set(&self->not_humanoid, "to use a role here, add 'character: {}' to the scenario");
    } else if (humanoid_took_route(self->body, ROUTE_SHAPE)) {
        warn_user("parts of the humanoid were recognised by their shape and not by name; 'ikbench "
                  "inspect --rig FILE' shows which, and character: {bones: ...} corrects them");
    }
    return IKB_OK;
}

static ikb_status read_scene(character_scene *self, const asset *skeleton, scene_request wanted,
                             ikb_error *error) {
    self->skeleton = skeleton;
    self->rig = skeleton->rig;
    bool has_donor = setting_get(wanted.section, "retarget") != NULL;
    const setting *feet = setting_get(wanted.section, "feet");
    const char *name = feet && !wanted.clip_name ? scene_walk_name(skeleton) : wanted.clip_name;
    TRY(recording_choose(&self->recording, skeleton, has_donor ? NULL : name, error));
    TRY(recognise(self, wanted, error));
    TRY(character_options_read(&self->options, wanted.section, skeleton->rig, self->body, error));
    if (self->options.has_hinges && !self->body && !feet) {
        return SETTING_FAIL(setting_get(wanted.section, "hinges"), error, "%s",
                            self->not_humanoid.message);
    }
    TRY(choose_source(self, wanted, error));
    if (self->options.rate == 0) {
        self->options.rate =
            recording_exists(&self->recording) ? recording_own_rate(&self->recording) : USUAL_RATE;
    }
    return scene_find_legs(self, feet, error);
}

ikb_status character_scene_create(character_scene **out, const asset *skeleton,
                                  scene_request wanted, ikb_error *error) {
    *out = calloc(1, sizeof **out);
    ikb_status status = *out ? read_scene(*out, skeleton, wanted, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        character_scene_destroy(*out);
        *out = NULL;
    }
    return status;
}

void character_scene_destroy(character_scene *self) {
    if (self) {
        humanoid_destroy(self->body);
        binding_free(&self->binding);
        donor_free(&self->donor);
        landscape_free(&self->own_ground);
        player_free(&self->recording.player);
        free(self->animated_values.items);
        free(self);
    }
}

ikb_status character_add_capsules(asset *skeleton, double *held, const ikb_rig *rig,
                                  const character_scene *self, ikb_error *error) {
    const humanoid *body = self ? self->body : NULL;
    humanoid *found = NULL;
    ikb_status status = IKB_OK;
    if (!body) { /* unless the scenario says that it is a character, its bones' names must */
        int roles[ROLE_COUNT];
        TRY(character_options_read_roles(roles, NULL, skeleton->rig, error));
        status = humanoid_create(&found, skeleton, roles, &(ikb_error){""});
        body = status == IKB_OK && is_whole_by_name(found) ? found : NULL;
    }
    if (body) {
        capsules_hold_rest(held, rig, skeleton, body);
        status = capsules_as_geometry(skeleton, body, error);
    }
    humanoid_destroy(found);
    return status == IKB_FAILED ? FAIL_MEMORY(error) : IKB_OK;
}

static ikb_status require_humanoid(const character_scene *self, ikb_error *error) {
    return self->body ? IKB_OK : FAIL(error, IKB_BAD_INPUT, "%s", self->not_humanoid.message);
}

/* Where a bone has a role's name but not its place, as SMPL's left_foot is a toe, the role is
 * meant. Any bone of the back may fairly be called a spine, a chest or a neck. */
ikb_status character_find_role(int *joint, const character_scene *self, const char *name,
                               ikb_error *error) {
    int role = role_named(name);
    int namesake = ikb_rig_find_link(self->rig, name);
    bool is_loose = role == ROLE_SPINE || role == ROLE_CHEST || role == ROLE_NECK;
    *joint = role >= 0 && self->body && !(is_loose && namesake >= 0) ? self->body->roles[role] : -1;
    if (namesake >= 0 && *joint >= 0 && *joint != namesake) {
        warn_user("%s means the role, which '%s' plays, and not the bone of that name; "
                  "'bone:%s' means the bone",
                  name, ikb_rig_joint(self->rig, *joint)->link, name);
    }
    if (role < 0 || namesake >= 0 || *joint >= 0) {
        return IKB_OK;
    }
    TRY(require_humanoid(self, error));
    return role_refuse_missing(name, error);
}

const char *character_role_of(const character_scene *self, int joint) {
    for (int role = ROLE_COUNT - 1; self && self->body && role >= 0; role--) {
        bool is_stand_in = role == ROLE_CLAVICLE || role == ROLE_CLAVICLE + 1;
        if (self->body->roles[role] == joint && !is_stand_in) {
            return role_names[role];
        }
    }
    return NULL;
}

bool character_plans_steps(const character_scene *self, int joint) {
    return self && self->options.has_stepping_legs &&
           (joint == self->body->roles[ROLE_FOOT] || joint == self->body->roles[ROLE_FOOT + 1]);
}

double character_units_per_metre(const character_scene *self) {
    return self->body             ? self->body->stage.units_per_metre
           : self->legs.count > 0 ? self->recording.stage.units_per_metre
                                  : 0;
}

static void stiffen_between(ikb_joint *joints, int top, int bottom) {
    for (int joint = joints[bottom].parent; joint > top; joint = joints[joint].parent) {
        joints[joint].stiffness = joints[joint].kind == IKB_BALL ? 1 : joints[joint].stiffness;
    }
}

/* How far a limb is bent when its middle joint is at zero. */
static double flexion_at_zero(const character_scene *self, const body_limb *limb) {
    const humanoid *body = self->body;
    if (!body) {
        frame middle = pose_link_frame(self->rig, NULL, limb->middle, limb->root);
        return vec3_angle_about(quat_rotate(quat_inverse(middle.rotation), middle.position),
                                pose_link_frame(self->rig, NULL, limb->end, limb->middle).position,
                                limb->bend_axis);
    }
    frame to_middle = frame_inverse(body->rest[limb->middle]);
    vec3 upper = vec3_scale(frame_apply(to_middle, body->rest[limb->root].position), -1);
    vec3 lower = frame_apply(to_middle, body->rest[limb->end].position);
    return vec3_angle_about(upper, lower, limb->bend_axis) -
           quat_twist(pose_rotation(self->rig, body->rest_pose, limb->middle), limb->bend_axis);
}

/* From straight to fully folded, whatever the bend at rest. */
static void make_hinge(ikb_joint *joint, const character_scene *self, const body_limb *limb) {
    double flexion = flexion_at_zero(self, limb);
    joint->kind = IKB_HINGE;
    vec3_write(joint->axis, limb->bend_axis);
    joint->lower = -flexion;
    joint->upper = MOST_FLEXION - flexion;
}

/* Twist bones and the bones that shape a pelvis are no joints of a body, and a solver that bent
 * them would dislocate it. */
static void prepare_limb(const character_scene *self, ikb_joint *joints, const body_limb *limb) {
    if (self->options.has_hinges && joints[limb->middle].kind == IKB_BALL) {
        make_hinge(&joints[limb->middle], self, limb);
    }
    stiffen_between(joints, limb->root, limb->middle);
    stiffen_between(joints, limb->middle, limb->end);
}

static void prepare_limbs(const character_scene *self, ikb_joint *joints) {
    for (int i = 0; i < LIMB_COUNT; i++) {
        const body_limb *limb = &self->body->limbs[i];
        if (!limb_exists(limb)) {
            continue;
        }
        prepare_limb(self, joints, limb);
        if (i >= LIMB_LEG) {
            stiffen_between(joints, self->body->roles[ROLE_HIPS], limb->root);
        }
    }
}

/* A free ball is at ease at its centre, which is therefore put where the figure stands: upright in
 * the clip's own world, which need not be that of the rest pose. */
static void centre_on_standing(const character_scene *self, ikb_joint *joints) {
    const humanoid *body = self->body;
    for (int i = 0; !body->stands_at_zero && i < ikb_rig_joint_count(self->rig); i++) {
        quat_write(joints[i].centre, pose_rotation(self->rig, body->rest_pose, i));
    }
    quat tilt = humanoid_tilt(body, &self->recording.stage);
    if (joints[0].kind == IKB_FLOATING && vec3_length(quat_vector(tilt)) > 1e-9) {
        quat origin = quat_read(joints[0].origin.rotation);
        quat in_socket = quat_mul(quat_inverse(origin), quat_mul(tilt, origin));
        quat_write(joints[0].centre, quat_mul(in_socket, quat_read(joints[0].centre)));
    }
}

void character_prepare_joints(const character_scene *self, ikb_joint *joints) {
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        joints[i].origin = ikb_rig_joint(self->rig, i)->origin;
        if (joints[i].kind == IKB_FIXED && self->recording.player.travels &&
            self->recording.player.travels[i].turns) {
            joints[i].kind = IKB_BALL;
            joints[i].stiffness = 1;
        }
    }
    if (!self->body) {
        for (int i = 0; i < self->legs.count; i++) {
            prepare_limb(self, joints, &self->legs.items[i].limb);
        }
        return;
    }
    prepare_limbs(self, joints);
    centre_on_standing(self, joints);
}

void character_joint_travel(double range[2], const character_scene *self, int joint, int axis) {
    const bone_travel *travels = self->recording.player.travels;
    range[0] = travels ? travels[joint].least[axis] : 0;
    range[1] = travels ? travels[joint].most[axis] : 0;
}

void character_prepare_goal(const character_scene *self, ikb_goal *goal) {
    if (self->body) {
        quat to_tip = quat_inverse(self->body->rest[goal->tip].rotation);
        vec3_write(goal->forward, quat_rotate(to_tip, STAGE_FORWARD));
        vec3_write(goal->up, quat_rotate(to_tip, STAGE_UP));
    }
}

ikb_status character_clip_frames(int *frames, const character_scene *self, int wanted,
                                 ikb_error *error) {
    const character_options *options = &self->options;
    bool is_generated = !recording_exists(&self->recording);
    if (is_generated && options->source == SOURCE_CLIP) {
        return FAIL(error, IKB_BAD_INPUT, "the source is a clip, but the rig's file has none");
    }
    bool has_terrain = options->ground != GROUND_FLAT && !options->feet.is_given;
    if (is_generated || has_terrain || options->starts_standing) {
        TRY(require_humanoid(self, error));
        if (self->body->root < 0) {
            return FAIL(error, IKB_BAD_INPUT, "this motion needs a skeleton whose root floats");
        }
    }
    if (is_generated && wanted == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "generated motion has no end, so all of it cannot be taken: give a rig with a "
                    "clip, or a number of frames");
    }
    *frames = is_generated ? wanted
                           : recording_window_frames(&self->recording, wanted, 1 / options->rate);
    return IKB_OK;
}

static ikb_status list_animated_values(character_scene *self, const ikb_task *task,
                                       ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(task);
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        bool carries_on = ikb_task_joint_moves(task, joint) && !self->options.starts_from_animation;
        int count = carries_on ? 0 : joint_value_count(ikb_rig_joint(rig, joint));
        for (int i = 0; i < count; i++) {
            if (!TRY_APPEND(NULL, self->animated_values, ikb_rig_pose_offset(rig, joint) + i)) {
                return FAIL_MEMORY(error);
            }
        }
    }
    return IKB_OK;
}

static ikb_status check_stepping(const character_scene *self, ikb_error *error) {
    bool tracks_head = false;
    for (int g = 0; g < ikb_task_settings(self->binding.task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->binding.task, g);
        tracks_head |= binding_goal_link(&self->binding, goal) == self->body->roles[ROLE_HEAD] &&
                       goal->match == IKB_MATCH_POSE;
        if (self->binding.base >= 0 || goal->relative_to >= 0) {
            return FAIL(error, IKB_BAD_INPUT,
                        "stepping legs need all targets to be in the world, so no 'base' and no "
                        "'relative_to'");
        }
    }
    return tracks_head ? IKB_OK
                       : FAIL(error, IKB_BAD_INPUT,
                              "stepping legs need a goal on the head that matches its pose");
}

ikb_status character_scene_bind(character_scene *self, const ikb_task *task, int base,
                                ikb_error *error) {
    if (self->legs.count == 0) {
        self->recording.stage = (stage){FRAME_IDENTITY, ikb_task_reach(task)};
    }
    bool is_animated = recording_exists(&self->recording) || self->options.feet.is_given ||
                       self->options.starts_from_animation;
    TRY(is_animated ? list_animated_values(self, task, error) : IKB_OK);
    TRY(binding_create(&self->binding, self->rig, task, base, error));
    TRY(scene_check_correction(self, error));
    return self->options.has_stepping_legs ? check_stepping(self, error) : IKB_OK;
}
