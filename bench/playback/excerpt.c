#include "bench/playback/excerpt.h"

#include "bench/judge/motion/events.h"
#include "bench/playback/packing.h"

#define TIME_STEPS 1e5 /* in a second */

enum { MOST_FRAMES = 3600, FEWEST_FRAMES = 2, MOST_POINT_FRAMES = 80000 };

int excerpt_frame_limit(const replay *played, const scenario *from) {
    arena memory = {0};
    json_t *scene = json_object();
    int points = figure_describe(scene, &memory, played, from, NULL).points.count;
    json_decref(scene);
    arena_free(memory);
    return (int)clamp_between(floor((double)MOST_POINT_FRAMES / points), FEWEST_FRAMES,
                              MOST_FRAMES);
}

excerpt excerpt_begin(arena *memory, const replay *played, const scenario *from,
                      const ikb_shape *obstacles, int frames) {
    excerpt self = {json_pack("{si}", "frames", frames), json_pack("{s{}}", "marks"),
                    .frames = frames};
    self.drawn = figure_describe(self.scene, memory, played, from, obstacles);
    size_t values = 3 * (size_t)self.drawn.points.count * (size_t)frames;
    self.source = NEW(memory, int64_t, values);
    self.departures = NEW(memory, int64_t, values);
    self.outcomes = NEW(memory, int64_t, frames);
    return self;
}

/* A track holds what differs from the source, which is nothing for most of a body. */
void excerpt_add(excerpt *self, int frame_index, outcome found) {
    const replay *played = self->drawn.played;
    for (int point = 0; point < self->drawn.points.count; point++) {
        double source[3] = {0};
        double answer[3];
        if (played->has_source) {
            vec3_write(source, figure_point(&self->drawn, &played->smooth, frame_index, point));
        }
        vec3_write(answer, figure_point(&self->drawn, &played->answer, frame_index, point));
        for (int axis = 0; axis < 3; axis++) {
            int at = (3 * point + axis) * self->frames + self->added;
            self->source[at] = quantised(source[axis] * LENGTH_STEPS);
            self->departures[at] = quantised((answer[axis] - source[axis]) * LENGTH_STEPS);
        }
    }
    self->outcomes[self->added++] = found;
}

void excerpt_end(excerpt *self) {
    int series = 3 * self->drawn.points.count;
    if (self->drawn.played->has_source) {
        json_object_set_new(self->scene, "source", packed(self->source, series, self->frames));
    }
    json_object_set_new(self->track, "moves", packed(self->departures, series, self->frames));
    json_object_set_new(self->track, "outcomes", packed(self->outcomes, 1, self->frames));
}

void excerpt_mark(excerpt *self, const char *kind, const char *unit, int frame_index, int link,
                  double size) {
    json_t *marks = json_object_get(self->track, "marks");
    if (!json_object_get(marks, kind)) {
        json_object_set_new(marks, kind, json_pack("{ss s[]}", "unit", unit, "at"));
    }
    json_array_append_new(
        json_object_get(json_object_get(marks, kind), "at"),
        json_pack("[iio]", frame_index, link, isfinite(size) ? json_real(size) : json_null()));
}

static void mark_events(excerpt *self, int first) {
    for (event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        const event_description *described = &event_descriptions[kind];
        for (int f = 0; f < self->frames; f++) {
            const motion_event *event = replay_event(self->drawn.played, kind, first + f);
            if (replay_is_marked(self->drawn.played, kind, first + f)) {
                excerpt_mark(self, described->name, described->unit, f, event->link, event->size);
            }
        }
    }
}

static json_t *times_json(arena *memory, const replay *played, int first, int frames) {
    int64_t *times = NEW(memory, int64_t, frames);
    double seconds = 0;
    for (int f = 1; f < first + frames; f++) {
        seconds += played->durations[f];
        if (f >= first) {
            times[f - first] = quantised(seconds * TIME_STEPS);
        }
    }
    return packed(times, 1, frames);
}

excerpt excerpt_of_clip(arena *memory, const replay *played, const scenario *from,
                        const ikb_shape *obstacles, const outcome *outcomes, int first) {
    int frames = (int)fmin(excerpt_frame_limit(played, from), played->frames - first);
    excerpt self = excerpt_begin(memory, played, from, obstacles, frames);
    for (int f = first; f < first + frames; f++) {
        excerpt_add(&self, f, outcomes[f]);
    }
    excerpt_end(&self);
    mark_events(&self, first);
    ground_describe(self.scene, played, first, frames);
    json_object_set_new(self.scene, "first", json_integer(first));
    json_object_set_new(self.scene, "times", times_json(memory, played, first, frames));
    return self;
}
