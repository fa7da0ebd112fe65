/* One function per motion figure. Each adds a clip to a tally, or leaves the tally alone where the
 * figure does not apply. Angles are in degrees and lengths in millimetres of the stage. */
#ifndef IKBENCH_MOTION_MEASURES_H
#define IKBENCH_MOTION_MEASURES_H

#include "bench/judge/motion/events.h"

#define MILLIMETRE 1e-3

typedef void measure(motion_tally *tally, const replay *played);

/* joints.c */
measure measure_pops, measure_jumps, measure_jitter, measure_twist_drift, measure_arcs,
    measure_joint_angles, measure_joint_positions, measure_worst_position;
/* Whether this joint pops on arriving at this frame. */
bool joint_pops(const replay *played, int frame_index, int link);

/* paths.c and manipulability.c, for robots */
measure measure_branch_jumps, measure_reconfigurations, measure_over_speed, measure_joint_travel,
    measure_least_manipulability;
/* Whether the task moves only hinges and sliders, and the motion is no character's. */
bool is_robot_path(const replay *played);
/* Draws nothing, and gives false, unless it is and has few enough joints. */
bool sketch_joints(sketch_sink *sink, void *context, const replay *played);

/* anatomy.c, for humanoids */
measure measure_foot_slide, measure_ground_penetration, measure_poles, measure_backward_bends,
    measure_body_penetration;

/* feet.c, for any creature with legs */
measure measure_slide_before, measure_slide_after, measure_foot_float;

static inline void tally_add(motion_tally *tally, double value) {
    tally->sum += value;
    tally->weight += 1;
}

static inline vec3 nearest_on_segment(vec3 point, vec3 from, vec3 to) {
    vec3 line = vec3_sub(to, from);
    double along = vec3_dot(vec3_sub(point, from), line);
    double length_squared = vec3_dot(line, line);
    return along <= 0                ? from
           : along >= length_squared ? to
                                     : vec3_mix(from, to, along / length_squared);
}

#endif
