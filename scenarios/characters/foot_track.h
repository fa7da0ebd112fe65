/* One foot through a clip, as stances and the swings between them, and what corrects it. */
#ifndef IKBENCH_CHARACTERS_FOOT_TRACK_H
#define IKBENCH_CHARACTERS_FOOT_TRACK_H

#include "scenarios/characters/clip_instance.h"

#define SHORTEST_PHASE 0.07 /* seconds, of a stance or a swing */

/* The arrays hold every leg in turn for each frame, and point at this one. */
typedef struct foot_track {
    const clip_instance *instance;
    const body_foot *shape;
    const frame *soles;
    frame *corrections; /* each shifts the sole, and turns it about its own origin */
    double *scratch;    /* room for one a frame */
} foot_track;

typedef struct foot_rules {
    bool (*is_planted)(const foot_track *foot, int f);
    void (*correct_stance)(const foot_track *foot, int first, int last);
    /* `from` and `to` are planted frames, which have their corrections. */
    void (*correct_swing)(const foot_track *foot, int from, int to);
} foot_rules;

/* Before the first stance and after the last, a foot keeps that stance's correction. */
void foot_track_correct(const foot_track *foot, const foot_rules *rules);

/* Wholly on a tread or tilted to the surface, and lifted clear between footholds. */
const foot_rules *foothold_rules(const foot_track *foot);
/* Pinned where the clip has it planted, on level ground. */
const foot_rules *foot_lock_rules(const foot_track *foot);

static inline int frames_in(const clip_instance *self, double seconds) {
    return (int)fmax(1, round(seconds / self->frame_time));
}

static inline int nearest_frame(const clip_instance *self, int f) {
    return f < 0 ? 0 : f >= self->frames ? self->frames - 1 : f;
}

static inline frame track_sole(const foot_track *foot, int f) {
    return foot->soles[foot->instance->legs->count * nearest_frame(foot->instance, f)];
}

static inline frame *track_correction(const foot_track *foot, int f) {
    return &foot->corrections[foot->instance->legs->count * f];
}

static inline double track_height(const foot_track *foot, int f) {
    return foot_height(foot->shape, track_sole(foot, f));
}

static inline frame sole_corrected(frame sole, frame correction) {
    return (frame){vec3_add(sole.position, correction.position),
                   quat_mul(correction.rotation, sole.rotation)};
}

/* The frame of a stance in which the sole is most nearly level. */
int track_flattest(const foot_track *foot, int first, int last);

#endif
