#include "bench/playback/kept.h"

#include "bench/judge/motion/events.h"
#include "bench/playback/excerpt.h"
#include "bench/playback/packing.h"

/* As many as a scenario has kinds of ground in turn. */
enum { OPENING_CLIPS = 3, MOST_OPENING_FRAMES = 600 };

typedef struct keeper {
    kept_excerpt_list *kept;
    arena *memory;
    const scenario *of;
    const problem_set *set;
    const judged_answers *answers;
} keeper;

/* The windows of a recording only repeat it. */
static bool is_opening(const scenario *of, uint64_t clip_number) {
    return clip_number == 0 || (clip_number < OPENING_CLIPS && !character_recording_frames(of) &&
                                of->frames * OPENING_CLIPS <= MOST_OPENING_FRAMES);
}

/* The first frame of the worst stretch, of those that the clip divides into. */
static int worst_stretch(const replay *played, int length) {
    int worst = 0;
    for (int first = length; first < played->frames; first += length) {
        if (replay_severity(played, first, length) > replay_severity(played, worst, length)) {
            worst = first;
        }
    }
    return worst;
}

static void keep_stretch(const keeper *self, const replay *played, size_t row, kept_excerpt kept) {
    arena scratch = {0};
    outcome *outcomes = NEW(&scratch, outcome, played->frames);
    for (int f = 0; f < played->frames; f++) {
        outcomes[f] = self->answers->verdicts[row + (size_t)f].outcome;
    }
    excerpt made =
        excerpt_of_clip(&scratch, played, self->of, problem_obstacles(self->set, self->of, row),
                        outcomes, kept.first_frame);
    kept.frames = made.frames;
    kept.scene = released_as_text(self->memory, made.scene);
    kept.track = released_as_text(self->memory, made.track);
    APPEND(self->memory, *self->kept, kept);
    arena_free(scratch);
}

static ikb_status keep_clip(const keeper *self, size_t index, bool is_worst, ikb_error *error) {
    size_t frames = (size_t)self->of->frames;
    uint64_t number = self->set->first / frames + index;
    kept_excerpt kept = {(int64_t)number, .is_opening = is_opening(self->of, number),
                         .severity = self->answers->severities[index]};
    if (!kept.is_opening && !is_worst) {
        return IKB_OK;
    }
    replay played;
    ikb_status status =
        replay_create(&played, self->of, self->set, self->answers->poses, index * frames, error);
    if (status == IKB_OK) {
        replay_find_events(&played);
    }
    if (status == IKB_OK && kept.is_opening) {
        keep_stretch(self, &played, index * frames, kept);
    }
    if (status == IKB_OK && is_worst) {
        kept.first_frame = worst_stretch(&played, excerpt_frame_limit(&played, self->of));
        if (!kept.is_opening || kept.first_frame > 0) {
            kept.is_opening = false;
            keep_stretch(self, &played, index * frames, kept);
        }
    }
    replay_free(&played);
    return status;
}

ikb_status excerpts_to_keep(kept_excerpt_list *kept, arena *memory, const scenario *of,
                            const problem_set *set, const judged_answers *answers,
                            ikb_error *error) {
    size_t clips = of->frames > 1 ? set->count / (size_t)of->frames : 0;
    const double *severities = answers->severities;
    size_t worst = 0;
    for (size_t i = 0; i < clips; i++) {
        worst = severities[i] > severities[worst] ? i : worst;
    }
    for (size_t i = 0; i < clips; i++) {
        TRY(keep_clip(&(keeper){kept, memory, of, set, answers}, i, i == worst && severities[i] > 0,
                      error));
    }
    return IKB_OK;
}
