#include "scenarios/loader/tracking.h"

#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/loader/problem_config.h"

enum { LONGEST_FRAME = 3600 }; /* seconds */

ikb_status tracking_read_frame_time(scenario *self, const setting *targets, ikb_error *error) {
    const setting *frame_time = setting_get(targets, "frame_time");
    self->frame_time = 1.0 / 60;
    TRY(setting_duration(&self->frame_time, frame_time, error));
    if (self->frame_time <= 0 || self->frame_time > LONGEST_FRAME) {
        return SETTING_FAIL(frame_time, error, "must be above 0 and at most an hour");
    }
    return IKB_OK;
}

/* How many rows from `first` on have its clip number. */
static size_t clip_length(const target_table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->count && table->stamps[end].clip == table->stamps[first].clip) {
        end++;
    }
    return end - first;
}

static ikb_status check_clips(const target_table *table, size_t frames, const char *path,
                              ikb_error *error) {
    if (!table->has_clips && table->count % frames != 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s: its %zu rows are not whole clips of %zu frames",
                    path, table->count, frames);
    }
    for (size_t first = 0; table->has_clips && first < table->count; first += frames) {
        if (clip_length(table, first) != frames) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s:%zu: clip %g has %zu rows, not %zu; the clips of one table must be "
                        "equally long, so give paths of other lengths a scenario each",
                        path, table->stamps[first].line, table->stamps[first].clip,
                        clip_length(table, first), frames);
        }
    }
    return IKB_OK;
}

static ikb_status check_times(const target_table *table, size_t frames, const char *path,
                              ikb_error *error) {
    for (size_t row = 1; table->has_times && row < table->count; row++) {
        const frame_stamp *now = &table->stamps[row];
        double step = now->time - now[-1].time;
        if (row % frames == 0 || (step > 0 && step <= LONGEST_FRAME)) {
            continue;
        }
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: the time goes from %.15g s to %.15g s; %s", path,
                    now->line, now[-1].time, now->time,
                    step > 0 ? "that is over an hour, so name the column 'time (ms)' or "
                               "'time (ns)' if it is not in seconds"
                             : "times must rise, and a column 'clip' tells several paths apart");
    }
    return IKB_OK;
}

/* Clips are paths of their own where the table numbers them, or starts the time again for each. */
static bool is_one_path(const target_table *table, size_t frames) {
    bool goes_on = false;
    for (size_t row = frames; row < table->count && !table->has_clips; row += frames) {
        goes_on |= !table->has_times || table->stamps[row].time > table->stamps[row - 1].time;
    }
    return goes_on;
}

static ikb_status read_frames(scenario *self, const setting *frames, const char *path,
                              ikb_error *error) {
    const target_table *table = &self->config->table;
    size_t length = table->count > 0 ? clip_length(table, 0) : 0;
    if (!setting_is(frames, "all")) {
        TRY(setting_integer(&self->frames, frames, 2, PATH_FRAME_LIMIT, error));
        length = (size_t)self->frames;
    }
    /* A count that ends within a table's only clip cuts it short. */
    size_t used = length == table->count ? self->count : length;
    if (length < 2 || used < 2 || used > PATH_FRAME_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "%s: a path needs 2 to %d rows, and this has %zu", path,
                    PATH_FRAME_LIMIT, used);
    }
    TRY(check_clips(table, length, path, error));
    TRY(check_times(table, length, path, error));
    self->config->has_windows = is_one_path(table, length);
    self->frames = (int)used;
    self->count = (self->count + used - 1) / used * used;
    return IKB_OK;
}

static double mean_step(const scenario *self) {
    uint64_t frames = (uint64_t)self->frames;
    double seconds = 0;
    double steps = 0;
    for (uint64_t first = 0; first < self->count; first += frames) {
        seconds += tracking_time(self, first + frames - 1) - tracking_time(self, first);
        steps += (double)(frames - 1);
    }
    return seconds / steps;
}

static bool has_speed_limits(const ikb_rig *rig) {
    bool found = false;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        found |= isfinite(ikb_rig_joint(rig, i)->max_speed);
    }
    return found;
}

ikb_status tracking_read_table(scenario *self, const setting *targets, ikb_error *error) {
    const setting *frames = setting_get(targets, "frames");
    const setting *frame_time = setting_get(targets, "frame_time");
    const char *path = setting_get(targets, "file")->text;
    bool has_times = self->config->table.has_times;
    if (frame_time && (!frames || has_times)) {
        return SETTING_FAIL(frame_time, error, "%s",
                            frames ? "the table has times of its own"
                                   : "applies only to a table that is tracked; add 'frames: all'");
    }
    if (!frames) {
        return IKB_OK;
    }
    TRY(read_frames(self, frames, path, error));
    if (has_times) {
        self->frame_time = mean_step(self);
        return IKB_OK;
    }
    if (!frame_time && has_speed_limits(ikb_task_rig(self->task))) {
        warn_user("%s has no column 'time', so speed limits take its rows as 1/60 s apart", path);
    }
    return tracking_read_frame_time(self, targets, error);
}

bool tracks_table(const scenario *of) {
    return of->config->source == FROM_FILE && of->frames > 1;
}

bool scenario_blends(const scenario *of) {
    return of->config->has_blend || (of->character && of->character->options.blend_count > 0);
}

int scenario_recording_frames(const scenario *of) {
    bool has_windows = of->config->has_windows && of->count > (uint64_t)of->frames;
    return has_windows ? (int)of->count : character_recording_frames(of);
}

double tracking_time(const scenario *of, uint64_t problem) {
    const target_table *table = &of->config->table;
    uint64_t steps = of->config->has_windows ? problem : problem % (uint64_t)of->frames;
    return table->has_times ? table->stamps[problem].time : (double)steps * of->frame_time;
}

static double duration_of(const scenario *of, uint64_t problem) {
    if (problem % (uint64_t)of->frames == 0) {
        return HUGE_VAL;
    }
    return of->config->table.has_times ? tracking_time(of, problem) - tracking_time(of, problem - 1)
                                       : of->frame_time;
}

bool tracking_is_uneven(const scenario *of) {
    for (uint64_t problem = 0; of->config->table.has_times && problem < of->count; problem++) {
        double duration = duration_of(of, problem);
        if (isfinite(duration) && fabs(duration / of->frame_time - 1) > 0.01) {
            return true;
        }
    }
    return false;
}

void tracking_space_evenly(scenario *of, uint64_t first) {
    frame_stamp *stamps = of->config->table.stamps + first;
    for (int f = 1; f < of->frames; f++) {
        stamps[f].time = stamps[0].time + f * of->frame_time;
    }
}

ikb_status tracking_add_durations(problem_set *set, const scenario *from, ikb_error *error) {
    if (from->frames == 1) {
        return IKB_OK;
    }
    set->durations = calloc(set->count, sizeof *set->durations);
    for (size_t i = 0; set->durations && i < set->count; i++) {
        set->durations[i] = duration_of(from, set->first + i);
    }
    return set->durations ? IKB_OK : FAIL_MEMORY(error);
}
