#include "bench/judge/motion/measures.h"

#define BROKEN_SEVERITY 360.0 /* beyond any pop of a finite answer */

/* Slide is a mean with no threshold of its own, and rounding alone gives every frame some. */
const event_description event_descriptions[EVENT_KINDS] = {
    [EVENT_POP] = {"pop", "°", measure_pops},
    [EVENT_JUMP] = {"jump", "°", measure_jumps},
    [EVENT_BACKWARD_BEND] = {"backward bend", "°", measure_backward_bends},
    [EVENT_SLIDE] = {"slide", " mm/s", measure_foot_slide, .least_marked = 20},
    [EVENT_BRANCH_JUMP] = {"branch jump", "°", measure_branch_jumps},
    [EVENT_RECONFIGURATION] = {"reconfiguration", "× the allowed step", measure_reconfigurations}};

void replay_find_events(const replay *self) {
    for (event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        event_descriptions[kind].noted_by(&(motion_tally){0}, self);
    }
}

double replay_severity(const replay *self, int first_frame, int frames) {
    double largest_pop = 0;
    int marked = 0;
    for (int f = first_frame; f < first_frame + frames && f < self->frames; f++) {
        largest_pop = fmax(largest_pop, replay_event(self, EVENT_POP, f)->size);
        for (event_kind kind = 0; kind < EVENT_KINDS; kind++) {
            marked += replay_is_marked(self, kind, f);
        }
    }
    return largest_pop > 0 ? fmin(largest_pop, BROKEN_SEVERITY)
                           : (double)marked / frames / EVENT_KINDS;
}
