#include <stdlib.h>

#include "scenarios/characters/scene_parts.h"

#define LEAST_STEP 0.2
#define LEAST_TRAVEL 0.5
#define MOST_FLEXION (155 * DEGREE)

/* Unless the user insists, a clip is followed only if it does what the scenario is about: a wave of
 * the hand is no test of walking, and a cycle on the spot climbs no stairs. */
static bool wants_recording(const character_scene *self, bool is_named) {
    const character_options *options = &self->options;
    if (self->recording.clip_index < 0 || options->source != SOURCE_AUTO || !self->body) {
        return self->recording.clip_index >= 0 && options->source != SOURCE_GENERATED;
    }
    if (options->motion == MOTION_LEAN || options->motion == MOTION_HOLD ||
        options->motion == MOTION_CIRCLE) {
        return false;
    }
    bool takes_steps = options->motion != MOTION_WALK || self->recording.step > LEAST_STEP;
    bool travels = options->ground == GROUND_FLAT || self->recording.travel > LEAST_TRAVEL;
    return is_named || (takes_steps && travels);
}

static ikb_status read_scene(character_scene *self, const asset *skeleton, const setting *section,
                             const char *clip_name, ikb_error *error) {
    int roles[ROLE_COUNT];
    self->skeleton = skeleton;
    self->rig = skeleton->rig;
    TRY(character_options_read_roles(roles, section, skeleton->rig, error));
    ikb_status status = humanoid_create(&self->body, skeleton, roles, &self->not_humanoid);
    const setting *bones = setting_get(section, "bones");
    if (status == IKB_FAILED) {
        return FAIL_MEMORY(error);
    }
    if (status != IKB_OK && bones) {
        return SETTING_FAIL(bones, error, "%s", self->not_humanoid.message);
    }
    TRY(character_options_read(&self->options, section, skeleton->rig, self->body, error));
    if (self->options.has_hinges && !self->body) {
        return SETTING_FAIL(setting_get(section, "hinges"), error, "%s",
                            self->not_humanoid.message);
    }
    TRY(recording_choose(&self->recording, skeleton, clip_name, error));
    TRY(self->body ? recording_survey(&self->recording, skeleton, self->body, error) : IKB_OK);
    if (!wants_recording(self, clip_name != NULL)) {
        self->recording = (recording){.clip_index = -1};
        self->recording.stage = self->body ? self->body->stage : (stage){FRAME_IDENTITY, 1};
    }
    return IKB_OK;
}

ikb_status character_scene_create(character_scene **out, const asset *skeleton,
                                  const setting *section, const char *clip_name, ikb_error *error) {
    *out = calloc(1, sizeof **out);
    ikb_status status =
        *out ? read_scene(*out, skeleton, section, clip_name, error) : FAIL_MEMORY(error);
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
        free(self);
    }
}

static ikb_status require_humanoid(const character_scene *self, ikb_error *error) {
    return self->body ? IKB_OK : FAIL(error, IKB_BAD_INPUT, "%s", self->not_humanoid.message);
}

ikb_status character_find_role(int *joint, const character_scene *self, const char *name,
                               ikb_error *error) {
    int role = role_named(name);
    *joint = -1;
    if (role < 0) {
        return IKB_OK;
    }
    TRY(require_humanoid(self, error));
    *joint = self->body->roles[role];
    return *joint >= 0 ? IKB_OK : FAIL(error, IKB_BAD_INPUT, "the skeleton has no %s", name);
}

double character_units_per_metre(const character_scene *self) {
    return self->body ? self->body->stage.units_per_metre : 0;
}

static void stiffen_between(ikb_joint *joints, int top, int bottom) {
    for (int joint = joints[bottom].parent; joint > top; joint = joints[joint].parent) {
        joints[joint].stiffness = joints[joint].kind == IKB_BALL ? 1 : joints[joint].stiffness;
    }
}

/* From straight to fully folded, whatever the bend at rest. */
static void make_hinge(ikb_joint *joint, const character_scene *self, const body_limb *limb) {
    const humanoid *body = self->body;
    frame to_middle = frame_inverse(body->rest[limb->middle]);
    vec3 upper = vec3_scale(frame_apply(to_middle, body->rest[limb->root].position), -1);
    vec3 lower = frame_apply(to_middle, body->rest[limb->end].position);
    double flexion =
        vec3_angle_about(upper, lower, limb->bend_axis) -
        quat_twist(pose_rotation(self->rig, body->rest_pose, limb->middle), limb->bend_axis);
    joint->kind = IKB_HINGE;
    vec3_write(joint->axis, limb->bend_axis);
    joint->lower = -flexion;
    joint->upper = MOST_FLEXION - flexion;
}

/* Twist bones and the bones that shape a pelvis are no joints of a body, and a solver that bent
 * them would dislocate it. */
static void prepare_limbs(const character_scene *self, ikb_joint *joints) {
    for (int i = 0; i < LIMB_COUNT; i++) {
        const body_limb *limb = &self->body->limbs[i];
        if (self->options.has_hinges && joints[limb->middle].kind == IKB_BALL) {
            make_hinge(&joints[limb->middle], self, limb);
        }
        stiffen_between(joints, limb->root, limb->middle);
        stiffen_between(joints, limb->middle, limb->end);
        if (i >= LIMB_LEG) {
            stiffen_between(joints, self->body->roles[ROLE_HIPS], limb->root);
        }
    }
}

void character_prepare_joints(const character_scene *self, ikb_joint *joints) {
    if (!self->body) {
        return;
    }
    prepare_limbs(self, joints);
    /* Solvers relax towards the zero pose unless they are told of a better one. */
    for (int i = 0; !self->body->stands_at_zero && i < ikb_rig_joint_count(self->rig); i++) {
        if (joints[i].kind == IKB_BALL) {
            joints[i].has_preferred = true;
            quat_write(joints[i].preferred, pose_rotation(self->rig, self->body->rest_pose, i));
        }
    }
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
    bool is_generated = self->recording.clip_index < 0;
    if (is_generated && options->source == SOURCE_CLIP) {
        return FAIL(error, IKB_BAD_INPUT, "the source is a clip, but the rig's file has none");
    }
    if (is_generated || options->ground != GROUND_FLAT || options->starts_standing) {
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

ikb_status character_scene_bind(character_scene *self, const ikb_task *task, int base,
                                ikb_error *error) {
    if (!self->body) {
        self->recording.stage = (stage){FRAME_IDENTITY, ikb_task_reach(task)};
    }
    return binding_create(&self->binding, self->rig, task, base, error);
}
