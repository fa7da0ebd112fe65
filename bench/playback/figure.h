/* What the player draws of a scenario: points that move, and the bones, goals and shapes on them.
 * The first points are the links of the whole skeleton. A moving frame is three points in a row:
 * its origin, and one along each of its x and y axes. */
#ifndef IKBENCH_PLAYBACK_FIGURE_H
#define IKBENCH_PLAYBACK_FIGURE_H

#include <jansson.h>

#include "bench/judge/motion/replay.h"

typedef enum anchor_kind {
    ON_LINK,   /* of the whole skeleton */
    ON_JOINT,  /* of the task's rig, or its base for -1 */
    ON_TARGET, /* of a goal */
    ON_POLE
} anchor_kind;

typedef struct anchor {
    anchor_kind kind;
    int index;
    vec3 offset; /* in its frame, in the stage's metres */
} anchor;

typedef struct figure {
    arena *memory;
    const replay *played;
    LIST(anchor) points;
    quat upright; /* turns the stage so that Y is up, as a robot's is not */
} figure;

/* Adds its description to `scene`. `obstacles` are the clip's own, or NULL. */
figure figure_describe(json_t *scene, arena *memory, const replay *played, const scenario *from,
                       const ikb_shape *obstacles);
vec3 figure_point(const figure *self, const link_track *which, int frame_index, int point);

/* Adds to `scene` the ground about the source in some frames, if there is any, and a table. */
void ground_describe(json_t *scene, const replay *played, int first_frame, int frames);

#endif
