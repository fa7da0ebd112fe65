#include "scenarios/characters/clip_player.h"

#include <stdlib.h>

#include "base/memory.h"
#include "scenarios/characters/retarget.h"
#include "scenarios/formats/rotations.h"

/* As a share of the skeleton's size, or in radians. Less is rounding in the file. */
#define LEAST_MOTION 1e-5

enum { MOST_SAMPLES = 20000 };

/* Hangs the links above the hips from them by their offsets. Gives how far any of them moved. */
static double carry_hips(ikb_transform *links, const clip_player *self) {
    double farthest = 0;
    for (int joint = self->hips, above; (above = joint_parent(self->rig, joint)) >= 0;
         joint = above) {
        vec3 offset = vec3_read(ikb_rig_joint(self->rig, joint)->origin.position);
        vec3 place = vec3_sub(vec3_read(links[joint].position),
                              quat_rotate(quat_read(links[above].rotation), offset));
        farthest = fmax(farthest, vec3_distance(place, vec3_read(links[above].position)));
        vec3_write(links[above].position, place);
    }
    return farthest;
}

static frame parent_frame(const ikb_rig *rig, const ikb_transform *links, int joint) {
    int above = joint_parent(rig, joint);
    return above < 0 ? FRAME_IDENTITY : frame_read(&links[above]);
}

static frame local_frame(const ikb_rig *rig, const ikb_transform *links, int joint) {
    return frame_mul(frame_inverse(parent_frame(rig, links, joint)), frame_read(&links[joint]));
}

static void fit_links(double *pose, const ikb_rig *rig, const ikb_transform *links) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->kind != IKB_FIXED) {
            double *turn =
                pose + ikb_rig_pose_offset(rig, i) + (joint->kind == IKB_FLOATING ? 3 : 0);
            pose_fit_joint(pose, rig, i, local_frame(rig, links, i));
            quat_write(turn, quat_canonical(quat_read(turn)));
        }
    }
}

static bool sample_own_clip(double *pose, const clip_player *self, double seconds) {
    ikb_transform *links = TRY_NEW(NULL, ikb_transform, ikb_rig_joint_count(self->rig));
    if (links) {
        asset_sample_frames(links, self->from, self->clip_index, seconds);
        carry_hips(links, self);
        fit_links(pose, self->rig, links);
    }
    bool is_sampled = links != NULL;
    free(links);
    return is_sampled;
}

void player_sample(double *pose, const clip_player *self, double seconds) {
    bool is_sampled = self->retargeting
                          ? retarget_sample(pose, self->rig, self->retargeting, seconds)
                          : sample_own_clip(pose, self, seconds);
    for (int i = 0; !is_sampled && i < ikb_rig_pose_size(self->rig); i++) {
        pose[i] = NAN;
    }
}

ikb_status player_put_root_back(frame *links, const clip_player *self, double seconds,
                                ikb_error *error) {
    ikb_transform *filed = TRY_NEW(NULL, ikb_transform, ikb_rig_joint_count(self->rig));
    if (!filed) {
        return FAIL_MEMORY(error);
    }
    asset_sample_frames(filed, self->from, self->clip_index, seconds);
    for (int joint = self->hips, above; (above = joint_parent(self->rig, joint)) >= 0;
         joint = above) {
        vec3 offset = local_frame(self->rig, filed, joint).position;
        links[above].position =
            vec3_sub(links[joint].position, quat_rotate(links[above].rotation, offset));
    }
    free(filed);
    return IKB_OK;
}

static double turn_size(quat from, quat to) {
    return 2 * vec3_length(quat_vector(quat_mul(quat_inverse(from), to)));
}

static void note_travel(bone_travel *travel, frame first, frame now) {
    double shift[3];
    vec3_write(shift, vec3_sub(now.position, first.position));
    for (int axis = 0; axis < 3; axis++) {
        travel->least[axis] = fmin(travel->least[axis], shift[axis]);
        travel->most[axis] = fmax(travel->most[axis], shift[axis]);
    }
    travel->turns |= turn_size(first.rotation, now.rotation) > LEAST_MOTION;
}

/* Gives whether the joint has changed. */
static bool adapt_joint(ikb_joint *joint, bone_travel *travel, frame first, double least_length) {
    bool is_rigid = joint->kind == IKB_FIXED;
    bool floats = is_rigid && travel->turns;
    for (int axis = 0; axis < 3; axis++) {
        if (joint->parent < 0 || travel->most[axis] - travel->least[axis] <= least_length) {
            travel->least[axis] = travel->most[axis] = 0;
        }
        floats |= travel->most[axis] > travel->least[axis];
    }
    frame origin = frame_read(&joint->origin);
    bool is_elsewhere = vec3_distance(origin.position, first.position) > least_length ||
                        (is_rigid && turn_size(origin.rotation, first.rotation) > LEAST_MOTION);
    if (joint->parent < 0 || !(floats || is_elsewhere)) {
        return false;
    }
    frame_write(&joint->origin,
                (frame){first.position, is_rigid ? first.rotation : origin.rotation});
    joint->kind = floats ? IKB_FLOATING : joint->kind;
    return true;
}

typedef struct position_survey {
    ikb_transform *links;
    frame *firsts; /* each link in its parent's frame */
    ikb_joint *joints;
} position_survey;

static double least_length(const ikb_rig *rig, const ikb_transform *links) {
    double size = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int root = joint_towards(rig, -1, i);
        size = fmax(size,
                    vec3_distance(vec3_read(links[i].position), vec3_read(links[root].position)));
    }
    return LEAST_MOTION * size;
}

static ikb_status survey_positions(clip_player *self, position_survey *survey, double begin,
                                   double end, ikb_error *error) {
    const ikb_rig *rig = self->rig;
    int count = ikb_rig_joint_count(rig);
    double keys = round((end - begin) / self->from->clips[self->clip_index].frame_time);
    int steps = (int)clamp_between(keys, 16, MOST_SAMPLES);
    double carried = 0;
    for (int step = 0; step <= steps; step++) {
        asset_sample_frames(survey->links, self->from, self->clip_index,
                            mix(begin, end, (double)step / steps));
        carried = fmax(carried, carry_hips(survey->links, self));
        for (int i = 0; i < count; i++) {
            frame local = local_frame(rig, survey->links, i);
            survey->firsts[i] = step == 0 ? local : survey->firsts[i];
            note_travel(&self->travels[i], survey->firsts[i], local);
        }
    }
    double least = least_length(rig, survey->links);
    bool has_changed = false;
    for (int i = 0; i < count; i++) {
        survey->joints[i] = *ikb_rig_joint(rig, i);
        has_changed |= adapt_joint(&survey->joints[i], &self->travels[i], survey->firsts[i], least);
    }
    self->root_carries_hips = carried > least;
    TRY(has_changed ? ikb_rig_create(&self->own_rig, survey->joints, count, error) : IKB_OK);
    self->rig = has_changed ? self->own_rig : rig;
    return IKB_OK;
}

ikb_status player_follow_positions(clip_player *self, double begin, double end, ikb_error *error) {
    int count = ikb_rig_joint_count(self->rig);
    arena memory = {0};
    position_survey survey = {TRY_NEW(&memory, ikb_transform, count),
                              TRY_NEW(&memory, frame, count), TRY_NEW(&memory, ikb_joint, count)};
    self->travels = TRY_NEW(NULL, bone_travel, count);
    ikb_status status = memory.failed || !self->travels
                            ? FAIL_MEMORY(error)
                            : survey_positions(self, &survey, begin, end, error);
    arena_free(memory);
    return status;
}

void player_free(clip_player *self) {
    free(self->travels);
    ikb_rig_destroy(self->own_rig);
    *self = (clip_player){0};
}
