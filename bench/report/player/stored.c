/* A scenario's player, from the excerpts that its run kept. */
#include <inttypes.h>
#include <stdlib.h>

#include "bench/report/player/player.h"
#include "bench/store/excerpts.h"

enum { MOST_SOLVERS = 12, PAGE_MEGABYTES = 12 };

/* The excerpts of several solvers that have one scene. */
typedef struct showing {
    kept_excerpt first;
    store *from;
    const char *tracks[MOST_SOLVERS];
    text_list worst_of; /* the solvers that have no worse clip */
    size_t bytes;
    bool fits;
} showing;

typedef LIST(showing) showing_list;

static showing *showing_of(arena *memory, showing_list *all, const kept_excerpt *kept,
                           store *from) {
    for (int i = 0; i < all->count; i++) {
        const kept_excerpt *other = &all->items[i].first;
        if (other->clip == kept->clip && strcmp(other->scene, kept->scene) == 0) {
            return &all->items[i];
        }
    }
    APPEND(memory, *all, (showing){*kept, from, .bytes = strlen(kept->scene)});
    return &all->items[all->count - 1];
}

/* Where a clip has two excerpts, the later is its worst stretch. */
static void gather(arena *memory, showing_list *all, const variant_result *result, int place) {
    store *from = &result->run->store;
    kept_excerpt_list kept = store_read_excerpts(memory, from, result->variant.quality_from);
    const kept_excerpt *worst = NULL;
    for (int i = 0; i < kept.count; i++) {
        const kept_excerpt *each = &kept.items[i];
        showing *into = showing_of(memory, all, each, from);
        into->tracks[place] = each->track;
        into->bytes += strlen(each->track);
        bool is_worse = each->severity > (worst ? worst->severity : 0);
        if (each->clip != WHOLE_RECORDING && (is_worse || (worst && worst->clip == each->clip))) {
            worst = each;
        }
    }
    if (worst) {
        showing *into = showing_of(memory, all, worst, from);
        APPEND(memory, into->worst_of, result->name);
    }
}

/* The first clip matters most, then the worst, and then the other openings. */
static int urgency(const showing *self) {
    return !self->first.is_opening ? 1 : self->first.clip <= 0 ? 0 : 2;
}

static int choose_fitting(showing_list all, size_t room) {
    int left_out = 0;
    for (int turn = 0; turn < 3; turn++) {
        for (int i = 0; i < all.count; i++) {
            showing *each = &all.items[i];
            if (urgency(each) == turn) {
                each->fits = each->bytes <= room;
                room -= each->fits ? each->bytes : 0;
                left_out += !each->fits;
            }
        }
    }
    return left_out;
}

static int by_clip(const void *one, const void *other) {
    const kept_excerpt *a = &((const showing *)one)->first;
    const kept_excerpt *b = &((const showing *)other)->first;
    return a->clip != b->clip                 ? (a->clip > b->clip) - (a->clip < b->clip)
           : a->first_frame != b->first_frame ? (a->first_frame > b->first_frame ? 1 : -1)
                                              : strcmp(a->scene, b->scene);
}

static const char *title_of(arena *memory, const showing *self, const stored_scenario *of) {
    const kept_excerpt *kept = &self->first;
    bool is_recording = kept->clip == WHOLE_RECORDING;
    const char *title =
        is_recording ? "Whole recording" : formatted(memory, "Clip %" PRId64, kept->clip);
    if (kept->frames < (is_recording ? of->recording_frames : of->frames)) {
        title = formatted(memory, "%s, frames %d to %.0f", title, kept->first_frame,
                          (double)kept->first_frame + kept->frames - 1);
    }
    return self->worst_of.count > 0
               ? formatted(memory, "%s: the worst of %s", title, listed(memory, self->worst_of, 3))
               : title;
}

static json_t *parsed(store *from, const char *text) {
    json_t *value = text ? json_loads(text, 0, NULL) : json_null();
    if (!value) {
        store_fail(from, IKB_BAD_INPUT,
                   "%s/results.db: the file is damaged: an excerpt is not JSON", from->folder);
    }
    return value ? value : json_null();
}

static size_t share_of_page(const results *all) {
    size_t tracking = 0;
    for (int i = 0; i < all->scenarios.count; i++) {
        tracking += all->scenarios.items[i]->stored.frames > 1;
    }
    return PAGE_MEGABYTES * (size_t)1000000 / most_of(tracking, 1);
}

void section_add_stored_player(section *self, const results *all, const ranking *ranks) {
    arena scratch = {0};
    showing_list showings = {0};
    json_t *player = player_create();
    int solvers = (int)least_of((size_t)ranks->shown.count, MOST_SOLVERS);
    for (int i = 0; i < solvers; i++) {
        player_add_solver(player, ranks->shown.items[i]->name, ranks->shown.items[i]->look);
        gather(&scratch, &showings, ranks->shown.items[i], i);
    }
    int left_out = choose_fitting(showings, share_of_page(all));
    if (showings.count > 0) {
        qsort(showings.items, (size_t)showings.count, sizeof *showings.items, by_clip);
    }
    for (int s = 0; s < showings.count; s++) {
        const showing *each = &showings.items[s];
        if (each->fits) {
            json_t *tracks = json_array();
            for (int i = 0; i < solvers; i++) {
                json_array_append_new(tracks,
                                      parsed(&ranks->shown.items[i]->run->store, each->tracks[i]));
            }
            player_add_excerpt(player, title_of(&scratch, each, &ranks->scenario->stored),
                               parsed(each->from, each->first.scene), tracks);
        }
    }
    section_add_player(self, player);
    if (left_out > 0) {
        section_add_text(self, BLOCK_REMARK,
                         formatted(all->memory,
                                   "To keep the page small, the player leaves out %d of %d clips. "
                                   "A report with --scenario or --solver has more room.",
                                   left_out, showings.count));
    }
    if (showings.count > 0 && solvers < ranks->shown.count) {
        section_add_text(self, BLOCK_REMARK,
                         formatted(all->memory,
                                   "The player has the first %d solvers; choose others with "
                                   "report --solver.",
                                   solvers));
    }
    arena_free(scratch);
}
