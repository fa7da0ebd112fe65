/* The chain to a tip, reduced to the points that its joints turn about.
 *
 * Any point on a hinge's axis is fixed in both links that the hinge joins, so neighbouring pivots
 * keep their distance in every pose, but for sliders. Each is moved along its axis to shorten the
 * path through them, whose length bounds how far the tip can get. */
#ifndef IKBENCH_LOADER_PIVOTS_H
#define IKBENCH_LOADER_PIVOTS_H

#include "base/memory.h"
#include "scenarios/characters/stage.h"
#include "solvers/core/joint.h"

/* In the base's frame, at the survey's pose. */
typedef struct pivot {
    int joint;
    vec3 point;
    bool is_hinge;
    vec3 axis;    /* of a hinge, or of a ball's twist */
    double turn;  /* how far a hinge may turn, or a ball swing, either way; at most pi */
    double slide; /* how far sliders may move it, relative to the pivot before or the base */
} pivot;

typedef struct chain_survey {
    arena memory;
    const ikb_task *task;
    double *pose; /* moving joints mid-range, and the others as they start */
    ikb_transform *frames;

    /* The chain last traced. */
    pivot *pivots; /* `count` moving joints, and then the end point */
    int count;
    vec3 rail;      /* half the travel of a slider that carries the first pivot */
    int floating;   /* the first pivot's joint if it floats, or -1 */
    bool has_mimic; /* its joints may then not be independent */
} chain_survey;

ikb_status survey_create(chain_survey *survey, const ikb_task *task, ikb_error *error);
void survey_free(chain_survey *survey);
void survey_set_start(chain_survey *survey, const double *start);
/* Traces the chain to a point that is fixed in the frame of the link `tip`. */
void survey_trace(chain_survey *survey, int tip, vec3 point_local);

/* Copies the values of the joints that the task may not move. */
void pose_hold_still(double *pose, const double *start, const ikb_task *task);
bool task_holds_joints_still(const ikb_task *task);

static inline double vec3_angle(vec3 a, vec3 b) {
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

/* The point of a hinge's axis that is nearest to `point`. */
static inline vec3 pivot_foot(const pivot *hinge, vec3 point) {
    double along = vec3_dot(vec3_sub(point, hinge->point), hinge->axis);
    return vec3_add(hinge->point, vec3_scale(hinge->axis, along));
}

#endif
