/* One clip of a character scenario: the source motion of the whole skeleton, and its ground. */
#ifndef IKBENCH_CHARACTERS_CLIP_INSTANCE_H
#define IKBENCH_CHARACTERS_CLIP_INSTANCE_H

#include "scenarios/characters/pose_editor.h"
#include "scenarios/characters/terrain.h"
#include "scenarios/loader/scenario.h"

typedef struct take {
    const ikb_rig *rig;   /* the asset's */
    const humanoid *body; /* or NULL */
    stage stage;
    terrain ground;
    bool has_table;
    vec3 table; /* a point of its top, under the left hand */
    int frames;
    double frame_time;
    double *poses;
    double *start; /* the pose that the first frame is solved from */
} take;

/* Call take_free() whatever the result. */
ikb_status take_create(take *self, const scenario *from, uint64_t clip_number, ikb_error *error);
void take_free(take *self);

static inline double *take_pose(const take *self, int frame_index) {
    return self->poses + (size_t)frame_index * (size_t)ikb_rig_pose_size(self->rig);
}

static inline puppet take_puppet(const take *self, int frame_index) {
    return (puppet){self->rig, self->body, self->stage, take_pose(self, frame_index)};
}

#endif
