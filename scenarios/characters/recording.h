/* Source motion from the clip of a user's file. Each clip instance is a window of it. */
#ifndef IKBENCH_CHARACTERS_RECORDING_H
#define IKBENCH_CHARACTERS_RECORDING_H

#include "scenarios/characters/clip_instance.h"
#include "scenarios/characters/walk_cycle.h"

typedef struct recording {
    clip_player player; /* with no asset for generated motion */
    double begin, end;  /* seconds */
    double whole_begin; /* of the whole clip, which may start before its windows do */
    stage stage;        /* on the clip's own floor */
    double step;        /* how far one foot gets ahead of the other, each way, in a long step */
    double travel;      /* the farthest that the hips get from where they began */
    bool hides_legs;    /* so nothing may be learnt from them, not even where the floor is */
    walk_cycle cycle;   /* all zero unless feet are placed and the clip is on the spot */
} recording;

static inline bool recording_exists(const recording *self) {
    return self->player.from != NULL;
}

/* The named clip, or else the longest, if there is one that lasts. */
ikb_status recording_choose(recording *self, const asset *from, const char *name, ikb_error *error);
/* Finds the stage, the step and the travel, and corrects the bend axes of `body` from the clip. */
ikb_status recording_survey(recording *self, humanoid *body, ikb_error *error);
/* Finds `whole_begin`, which is past the first frame only if that is a T-pose. `body` may be NULL.
 */
ikb_status recording_find_start(recording *self, const humanoid *body, ikb_error *error);
/* Frames a second at which the whole clip is followed key for key, from end to end. */
double recording_own_rate(const recording *self);
/* How many frames a window has, when `wanted` are asked for; 0 asks for all. */
int recording_window_frames(const recording *self, int wanted, double frame_time);
/* Fills the instance's poses. The first and last `margin` of them lie outside the window. */
void recording_play(clip_instance *into, const recording *self, clip_request wanted, int margin);

#endif
