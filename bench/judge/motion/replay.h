/* One clip as a solver answered it and as its source moved, ready to be measured or drawn. */
#ifndef IKBENCH_MOTION_REPLAY_H
#define IKBENCH_MOTION_REPLAY_H

#include "scenarios/characters/binding.h"
#include "scenarios/characters/clip_instance.h"
#include "scenarios/loader/problems.h"

typedef struct link_track {
    frame *links; /* of the whole skeleton, on the stage */
} link_track;

typedef struct replay {
    arena memory;
    const ikb_task *task;
    const ikb_target *targets;
    int frames;
    double frame_time;
    const double *durations; /* of the move to each frame */
    bool is_uneven;          /* they differ from `frame_time` */
    const double **poses;    /* per frame: the answer, or what stands in for it */
    clip_instance instance;  /* with no body and no poses where the scenario is not a character's */
    binding binding;         /* there, from the task's rig to itself */
    bool has_source;         /* if not, `source` holds the first answer throughout */
    link_track answer, source;
    /* Where the feet belong. It is `source`, but for targets that were not read from that, as a
     * table's, planned steps and placed feet are not: their links, and all below, are where the
     * targets ask. */
    link_track intended;
    bool *is_carried; /* per link: the solver moves it, or something that it hangs from */
    /* What pops, jumps and jitter are counted beyond: the source, or where feet are placed the
     * animation, since there the source has the pops of an exact solver. */
    link_track smooth;
    bool *broken; /* per frame: the answer was not finite, and the one before stands in for it */

    struct motion_event *events; /* per frame and kind, as the measures note them; see events.h */

    /* Scratch for the measures: a pose of the task's rig, and the links of three. */
    double *spare_pose;
    ikb_transform *spare_links;
} replay;

/* The clip of `set` that starts at `first_row`. Call replay_free() whatever the result. */
ikb_status replay_create(replay *self, const scenario *from, const problem_set *set,
                         const double *answers, size_t first_row, ikb_error *error);
/* Moves the links of one frame to another finite answer, for drawing. */
void replay_set_answer(replay *self, int frame_index, const double *pose);
void replay_free(replay *self);

static inline const frame *replay_links(const replay *self, const link_track *which,
                                        int frame_index) {
    return which->links + (size_t)frame_index * (size_t)ikb_rig_joint_count(self->binding.whole);
}

static inline vec3 replay_position(const replay *self, const link_track *which, int frame_index,
                                   int link) {
    return replay_links(self, which, frame_index)[link].position;
}

/* A link's orientation in its parent's frame. */
quat replay_joint_rotation(const replay *self, const link_track *which, int frame_index, int link);
/* Whether the solver places this link, as it does those between the base and the tips. */
static inline bool replay_solves(const replay *self, int link) {
    return self->binding.task_joints[link] >= 0;
}

/* Whether the link counts in a mean over the body: it is solved, or a solved link carries it, as a
 * pelvis does the legs. Of a humanoid, fingers and such are left out, which would swamp the rest.
 */
bool replay_shows(const replay *self, int link);

frame replay_base(const replay *self, int frame_index);
/* A point of a goal's target, from the base's frame onto the stage. */
vec3 replay_target_point(const replay *self, int frame_index, const double *point);
const ikb_target *replay_target(const replay *self, int frame_index, int goal);
/* A humanoid's legs are its sides. */
static inline int replay_leg_count(const replay *self) {
    return self->instance.legs ? self->instance.legs->count : 0;
}
/* A leg that is not solved still swings with the pelvis. */
bool replay_moves_foot(const replay *self, int leg);
frame replay_sole(const replay *self, const link_track *which, int frame_index, int leg);
/* How far an elbow or knee is bent about its natural axis; negative when that is the wrong way. */
double replay_flexion(const replay *self, const link_track *which, int frame_index,
                      const body_limb *limb);

#endif
