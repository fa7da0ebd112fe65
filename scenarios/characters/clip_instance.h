/* One clip of a character scenario: the source motion of the whole skeleton, and its ground. */
#ifndef IKBENCH_CHARACTERS_CLIP_INSTANCE_H
#define IKBENCH_CHARACTERS_CLIP_INSTANCE_H

#include "scenarios/characters/legs.h"
#include "scenarios/characters/scene.h"
#include "scenarios/characters/stepping.h"
#include "scenarios/characters/terrain.h"

typedef struct clip_instance {
    const ikb_rig *rig;   /* the asset's */
    const humanoid *body; /* or NULL */
    const leg_set *legs;  /* or NULL */
    stage stage;
    terrain ground;
    bool has_table;
    vec3 table; /* a point of its top, under a hand */
    int frames;
    double frame_time;
    double begin; /* the first frame's time in a recording */
    double *poses;
    double *start;    /* the pose that the first frame is solved from */
    step_plan *steps; /* per frame, for stepping legs; otherwise NULL */

    /* The poses that IK is to correct: with the body moved, but the limbs as the clip has them.
     * NULL unless frames start from them, or the section has `feet`. */
    double *animation;
    /* With `feet`, per frame and leg: each sole as the clip has it, on flat ground, and where the
     * foot's link belongs, in reach or not. Otherwise NULL. */
    frame *clip_soles, *foot_targets;
} clip_instance;

/* Which of a scene's clips to make. */
typedef struct clip_request {
    uint64_t seed, number;
    int frames;
    double frame_time;
    const double *times; /* of each frame, where a table gives them; otherwise NULL */
} clip_request;

/* Call clip_instance_free() whatever the result. */
ikb_status clip_instance_create(clip_instance *self, const character_scene *scene,
                                clip_request wanted, ikb_error *error);
void clip_instance_free(clip_instance *self);
/* Takes the poses, as they are now, for the `animation`, if the instance has one. */
void clip_instance_keep_animation(const clip_instance *self);

static inline double *clip_instance_pose(const clip_instance *self, int frame_index) {
    return self->poses + (size_t)frame_index * (size_t)ikb_rig_pose_size(self->rig);
}

static inline double *clip_instance_animation(const clip_instance *self, int frame_index) {
    return self->animation + (size_t)frame_index * (size_t)ikb_rig_pose_size(self->rig);
}

static inline pose_editor clip_instance_editor(const clip_instance *self, int frame_index) {
    return (pose_editor){self->rig, self->body, self->stage, clip_instance_pose(self, frame_index)};
}

#endif
