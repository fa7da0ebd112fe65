/* The frames that the motion figures count, each with its joint. The measures note them as they
 * go, so a mark on the player's timeline and a figure in a table cannot disagree. */
#ifndef IKBENCH_MOTION_EVENTS_H
#define IKBENCH_MOTION_EVENTS_H

#include "bench/judge/motion/motion.h"
#include "bench/judge/motion/replay.h"

typedef enum event_kind {
    EVENT_POP,             /* degrees beyond the source's swerve; infinite for a broken answer */
    EVENT_JUMP,            /* degrees beyond the source's step */
    EVENT_BACKWARD_BEND,   /* degrees */
    EVENT_SLIDE,           /* millimetres a second, of any size */
    EVENT_BRANCH_JUMP,     /* degrees */
    EVENT_RECONFIGURATION, /* the step, over the most that the joint may make */
    EVENT_KINDS
} event_kind;

typedef struct event_description {
    const char *name, *unit;
    void (*noted_by)(motion_tally *tally, const replay *played);
    double least_marked; /* a timeline leaves out smaller ones */
} event_description;

extern const event_description event_descriptions[EVENT_KINDS];

/* The largest of its kind in one frame. */
typedef struct motion_event {
    double size; /* 0 if there is none */
    int link;    /* of the whole skeleton, or -1 */
} motion_event;

static inline motion_event *replay_event(const replay *self, event_kind kind, int frame_index) {
    return &self->events[frame_index * EVENT_KINDS + kind];
}

/* Gives whether this is one: whether it has a size. */
static inline bool replay_note(const replay *self, event_kind kind, int frame_index, int link,
                               double size) {
    if (size > replay_event(self, kind, frame_index)->size) {
        *replay_event(self, kind, frame_index) = (motion_event){size, link};
    }
    return size > 0;
}

static inline bool replay_is_marked(const replay *self, event_kind kind, int frame_index) {
    return replay_event(self, kind, frame_index)->size > event_descriptions[kind].least_marked;
}

/* Runs only the measures that note events. */
void replay_find_events(const replay *self);
/* How bad some frames are, once the events are noted: their largest pop in degrees, which is over
 * 3, or without one how densely they are marked, from 0 to 1. */
double replay_severity(const replay *self, int first_frame, int frames);

#endif
