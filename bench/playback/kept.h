/* Which excerpts a run keeps of a solver's answers. The choice rests on that solver alone, so it is
 * the same however the run is split, and whichever solvers are added to it later. */
#ifndef IKBENCH_PLAYBACK_KEPT_H
#define IKBENCH_PLAYBACK_KEPT_H

#include "bench/execute/judged_answers.h"

/* The clip's number for a recording that was solved from end to end. */
enum { WHOLE_RECORDING = -1 };

typedef struct kept_excerpt {
    int64_t clip;
    int first_frame, frames;
    bool is_opening; /* kept of every solver; the others as its worst */
    double severity; /* of its whole clip */
    const char *scene, *track;
} kept_excerpt;

typedef LIST(kept_excerpt) kept_excerpt_list;

/* Appends the openings among the clips of `set`, and the worst stretch of its worst clip. */
ikb_status excerpts_to_keep(kept_excerpt_list *kept, arena *memory, const scenario *of,
                            const problem_set *set, const judged_answers *answers,
                            ikb_error *error);

#endif
