#include "scenarios/characters/foot_track.h"

static double uprightness(const foot_track *foot, int f) {
    return quat_rotate(track_sole(foot, f).rotation, STAGE_UP).y;
}

int track_flattest(const foot_track *foot, int first, int last) {
    int flattest = first;
    for (int f = first; f <= last; f++) {
        flattest = uprightness(foot, f) > uprightness(foot, flattest) ? f : flattest;
    }
    return flattest;
}

/* The last frame of the stance that starts at `first`, across brief interruptions. */
static int stance_end(const foot_track *foot, const foot_rules *rules, int first) {
    int last = first;
    int patience = frames_in(foot->instance, SHORTEST_PHASE);
    for (int f = first + 1; f < foot->instance->frames && f <= last + patience; f++) {
        last = rules->is_planted(foot, f) ? f : last;
    }
    return last;
}

void foot_track_correct(const foot_track *foot, const foot_rules *rules) {
    int frames = foot->instance->frames;
    int settled = -1; /* the last frame of the stance before */
    for (int first = 0; first < frames; first++) {
        int last = rules->is_planted(foot, first) ? stance_end(foot, rules, first) : first;
        if (last - first < frames_in(foot->instance, SHORTEST_PHASE)) {
            continue;
        }
        rules->correct_stance(foot, first, last);
        if (settled >= 0) {
            rules->correct_swing(foot, settled, first);
        }
        for (int f = 0; settled < 0 && f < first; f++) {
            *track_correction(foot, f) = *track_correction(foot, first);
        }
        first = settled = last;
    }
    for (int f = settled + 1; settled >= 0 && f < frames; f++) {
        *track_correction(foot, f) = *track_correction(foot, settled);
    }
}
