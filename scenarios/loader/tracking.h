/* The frames of a tracking scenario and their times, and how a table's rows become frames. */
#ifndef IKBENCH_LOADER_TRACKING_H
#define IKBENCH_LOADER_TRACKING_H

#include "scenarios/loader/problems.h"

struct setting;

enum { PATH_FRAME_LIMIT = 100000 };

/* Both read the scenario's `targets`. */
ikb_status tracking_read_frame_time(scenario *self, const struct setting *targets,
                                    ikb_error *error);
/* Once the scenario has its table and count. Without `frames`, the rows stay separate problems. */
ikb_status tracking_read_table(scenario *self, const struct setting *targets, ikb_error *error);

bool tracks_table(const scenario *of);
/* Whether its problems have blends. */
bool scenario_blends(const scenario *of);
/* The length of the one motion that the scenario's clips are windows of; 0 if there is none. */
int scenario_recording_frames(const scenario *of);

/* In seconds. Only differences within a clip mean anything. */
double tracking_time(const scenario *of, uint64_t problem);
/* Whether a table's times stray from `frame_time`, which is then their mean step. */
bool tracking_is_uneven(const scenario *of);
/* Puts the rows of the clip that starts at `first` a `frame_time` apart. */
void tracking_space_evenly(scenario *of, uint64_t first);
/* Gives a set of clips the time that each frame has after the one before. The move to a clip's
 * first frame may take any time. */
ikb_status tracking_add_durations(problem_set *set, const scenario *from, ikb_error *error);

#endif
