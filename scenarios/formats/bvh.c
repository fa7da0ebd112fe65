/* Reads Biovision hierarchy files. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/warnings.h"
#include "scenarios/formats/animation.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/readers.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"

/* A channel is 3 * its track_target + its axis. */
static const char *const channel_names[] = {"Xposition", "Yposition", "Zposition",
                                            "Xrotation", "Yrotation", "Zrotation",
                                            "Xscale",    "Yscale",    "Zscale"};
enum { CHANNEL_LIMIT = COUNT_OF(channel_names), TARGET_COUNT = 3, WORD_SIZE = 400 };

/* One CHANNELS line. */
typedef struct channel_group {
    int node;
    int count;
    int channels[CHANNEL_LIMIT];
    bool moves[TARGET_COUNT];
    size_t values[TARGET_COUNT]; /* where the keys of each go */
} channel_group;

typedef struct bvh_reader {
    const char *at, *end;
    long line;
    char word[WORD_SIZE]; /* the last one read; empty at the end of the file */
    animation *scene;
    LIST(channel_group) groups;
    size_t channel_count, frame_count;
    ikb_error *error;
} bvh_reader;

static void skip_blanks(bvh_reader *reader) {
    for (; *reader->at && strchr(" \t\n\f", *reader->at); reader->at++) {
        reader->line += *reader->at == '\n' && reader->at[1];
    }
}

/* A brace or a colon is a word of its own. */
static void next_word(bvh_reader *reader) {
    skip_blanks(reader);
    size_t length = strcspn(reader->at, " \t\n\f{}:");
    length += length == 0 && *reader->at;
    size_t kept = length < WORD_SIZE ? length : WORD_SIZE - 1;
    memcpy(reader->word, reader->at, kept);
    reader->word[kept] = '\0';
    if (kept < length) {
        reader->word[kept - 1] = '?'; /* what was cut must not pass for a number */
    }
    reader->at += length;
}

static bool word_is(const bvh_reader *reader, const char *word) {
    return strcasecmp(reader->word, word) == 0;
}

static ikb_status refuse_word(const bvh_reader *reader, const char *expected) {
    if (!*reader->word) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "expected %s, but the file ends; is it truncated?", expected);
    }
    return FAIL(reader->error, IKB_BAD_INPUT, "expected %s, not '%.80s'", expected, reader->word);
}

static ikb_status expect(bvh_reader *reader, const char *word) {
    next_word(reader);
    return word_is(reader, word) ? IKB_OK : refuse_word(reader, word);
}

static ikb_status read_number(double *value, bvh_reader *reader) {
    next_word(reader);
    return text_to_number_any_mark(value, reader->word) && isfinite(*value)
               ? IKB_OK
               : refuse_word(reader, "a finite number");
}

static ikb_status read_count(size_t *count, bvh_reader *reader, const char *what, int limit) {
    double value;
    TRY(read_number(&value, reader));
    if (value < 0 || value > limit || value != floor(value)) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "the count of %s must be a whole number from 0 to the limit of %d, not %.80s",
                    what, limit, reader->word);
    }
    *count = (size_t)value;
    return IKB_OK;
}

/* A name is the rest of its line, up to any brace. */
static size_t read_name(const char **name, bvh_reader *reader) {
    *name = reader->at + strspn(reader->at, " \t");
    size_t length = strcspn(*name, "{\n");
    reader->at = *name + length;
    while (length > 0 && strchr(" \t", (*name)[length - 1])) {
        length--;
    }
    return length;
}

/* Reads from a joint's name to its OFFSET, and makes it the open one. */
static ikb_status open_node(int *open, bvh_reader *reader, bool end_site) {
    const char *name;
    size_t length = read_name(&name, reader);
    char end_name[NAME_LENGTH_LIMIT + sizeof "/End"];
    if (end_site) {
        length = (size_t)snprintf(end_name, sizeof end_name, "%s/End",
                                  animation_node(reader->scene, *open)->name);
        name = end_name;
    } else if (length == 0) {
        return FAIL(reader->error, IKB_BAD_INPUT, "a joint has no name");
    }
    scene_node *node;
    TRY(animation_add_node(&node, reader->scene, name, length, reader->error));
    node->parent = *open;
    node->role = end_site ? NODE_OTHER : NODE_BONE;
    node->rigid = true;
    node->line = reader->line;
    *open = reader->scene->nodes.count - 1;
    TRY(expect(reader, "{"));
    TRY(expect(reader, "OFFSET"));
    TRY(read_number(&node->rest.translation.x, reader));
    TRY(read_number(&node->rest.translation.y, reader));
    return read_number(&node->rest.translation.z, reader);
}

static ikb_status read_channels(bvh_reader *reader, int node) {
    size_t count;
    TRY(read_count(&count, reader, "channels", CHANNEL_LIMIT));
    channel_group group = {.node = node, .count = (int)count};
    unsigned seen = 0;
    for (int i = 0; i < group.count; i++) {
        next_word(reader);
        int channel = 0;
        while (channel < CHANNEL_LIMIT && !word_is(reader, channel_names[channel])) {
            channel++;
        }
        if (channel == CHANNEL_LIMIT) {
            return refuse_word(reader,
                               "as many channels as counted, such as Xposition or Zrotation");
        }
        /* Euler angles may turn about one axis twice, as in Z, X, Z. */
        if (seen & 1U << channel && channel / 3 != TRACK_ROTATION) {
            return FAIL(reader->error, IKB_BAD_INPUT, "duplicate channel %s", reader->word);
        }
        seen |= 1U << channel;
        group.channels[i] = channel;
        group.moves[channel / 3] = true;
    }
    animation_node(reader->scene, node)->rigid = count == 0;
    reader->channel_count += count;
    return count == 0 || TRY_APPEND(NULL, reader->groups, group) ? IKB_OK
                                                                 : FAIL_MEMORY(reader->error);
}

static ikb_status read_hierarchy(bvh_reader *reader) {
    TRY(expect(reader, "HIERARCHY"));
    int open = -1;
    for (bool just_opened = false;;) {
        next_word(reader);
        bool in_bone = open >= 0 && animation_node(reader->scene, open)->role == NODE_BONE;
        bool takes_channels = in_bone && just_opened;
        just_opened = open < 0 ? word_is(reader, "ROOT") : in_bone && word_is(reader, "JOINT");
        if (just_opened) {
            TRY(open_node(&open, reader, false));
        } else if (in_bone && (word_is(reader, "End") || word_is(reader, "EndSite"))) {
            TRY(open_node(&open, reader, true));
        } else if (takes_channels && word_is(reader, "CHANNELS")) {
            TRY(read_channels(reader, open));
        } else if (open >= 0 && word_is(reader, "}")) {
            open = animation_node(reader->scene, open)->parent;
        } else if (open < 0 && word_is(reader, "MOTION")) {
            return IKB_OK;
        } else {
            return refuse_word(reader, open < 0  ? "ROOT or MOTION"
                                       : in_bone ? "JOINT, End Site or }"
                                                 : "}");
        }
    }
}

static ikb_status read_motion_header(double *frame_time, bvh_reader *reader) {
    TRY(expect(reader, "Frames"));
    TRY(expect(reader, ":"));
    TRY(read_count(&reader->frame_count, reader, "frames", FRAME_LIMIT));
    /* Each value takes two characters or more, so a false count costs no memory. */
    if (reader->frame_count * reader->channel_count > (size_t)(reader->end - reader->at) / 2) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "Frames says %zu, but the file is too short for that; is it truncated?",
                    reader->frame_count);
    }
    TRY(expect(reader, "Frame"));
    TRY(expect(reader, "Time"));
    TRY(expect(reader, ":"));
    TRY(read_number(frame_time, reader));
    if (*frame_time < 0 || (*frame_time == 0 && reader->frame_count > 1)) {
        return refuse_word(reader, "a positive Frame Time");
    }
    return IKB_OK;
}

static ikb_status add_tracks(bvh_reader *reader, double frame_time) {
    track keys = {.key_count = reader->frame_count};
    TRY(animation_add_numbers(&keys.times, reader->scene, keys.key_count, reader->error));
    for (size_t i = 0; i < keys.key_count; i++) {
        *animation_numbers(reader->scene, keys.times + i) = (double)i * frame_time;
    }
    for (int i = 0; i < reader->groups.count * TARGET_COUNT; i++) {
        channel_group *group = reader->groups.items + i / TARGET_COUNT;
        keys.node = group->node;
        keys.target = (track_target)(i % TARGET_COUNT);
        if (group->moves[keys.target]) {
            TRY(animation_add_numbers(&keys.values, reader->scene,
                                      keys.key_count * track_value_size(keys.target),
                                      reader->error));
            TRY(animation_add_track(reader->scene, keys, reader->error));
            group->values[keys.target] = keys.values;
        }
    }
    return IKB_OK;
}

/* Position channels replace OFFSET here; add_offsets may revise that. */
static ikb_status read_group(bvh_reader *reader, const channel_group *group, size_t frame_index) {
    double keys[TARGET_COUNT][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    vec3_write(keys[TRACK_TRANSLATION],
               animation_node(reader->scene, group->node)->rest.translation);
    for (int i = 0; i < group->count; i++) {
        double value;
        TRY(read_number(&value, reader));
        double *key = keys[group->channels[i] / 3];
        int axis = group->channels[i] % 3;
        if (key == keys[TRACK_ROTATION]) {
            quat turn = quat_about(coordinate_axis(axis), value * DEGREE);
            quat_write(key, quat_mul(quat_read(key), turn));
        } else {
            key[axis] = value;
        }
    }
    for (int target = 0; target < TARGET_COUNT; target++) {
        size_t size = track_value_size((track_target)target);
        if (group->moves[target]) {
            memcpy(animation_numbers(reader->scene, group->values[target] + frame_index * size),
                   keys[target], size * sizeof(double));
        }
    }
    return IKB_OK;
}

/* A frame may run over several lines, but it ends where a line does. */
static ikb_status read_frame(bvh_reader *reader, size_t frame_index) {
    skip_blanks(reader);
    if (!*reader->at) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "Frames says %zu, but the file has %zu; is it truncated?", reader->frame_count,
                    frame_index);
    }
    long first_line = reader->line;
    for (int i = 0; i < reader->groups.count; i++) {
        TRY(read_group(reader, reader->groups.items + i, frame_index));
    }
    if (!strchr("\n", reader->at[strspn(reader->at, " \t")])) {
        reader->line = first_line;
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "frame %zu does not have one value for each of the %zu channels", frame_index,
                    reader->channel_count);
    }
    return IKB_OK;
}

/* Whether position channels, taken in place of OFFSET, would leave the bones almost no length. */
static bool replacing_collapses(const bvh_reader *reader) {
    double at_rest = 0;
    double replaced = 0;
    for (int i = 0; i < reader->groups.count; i++) {
        const channel_group *group = reader->groups.items + i;
        const scene_node *node = animation_node(reader->scene, group->node);
        if (node->parent < 0 || !group->moves[TRACK_TRANSLATION]) {
            continue;
        }
        const double *keys = animation_numbers(reader->scene, group->values[TRACK_TRANSLATION]);
        double longest = 0;
        for (size_t key = 0; key < reader->frame_count; key++) {
            longest = fmax(longest, vec3_length(vec3_read(keys + 3 * key)));
        }
        at_rest += vec3_length(node->rest.translation);
        replaced += fmin(longest, vec3_length(node->rest.translation));
    }
    return replaced < at_rest / 4;
}

static void add_offsets(const bvh_reader *reader, const channel_group *group) {
    double offset[3];
    vec3_write(offset, animation_node(reader->scene, group->node)->rest.translation);
    double *keys = animation_numbers(reader->scene, group->values[TRACK_TRANSLATION]);
    for (int i = 0; i < group->count; i++) {
        size_t axis = (size_t)group->channels[i];
        for (size_t key = 0; axis < 3 && key < reader->frame_count; key++) {
            keys[3 * key + axis] += offset[axis];
        }
    }
}

static void settle_positions(const bvh_reader *reader, bvh_positions rule) {
    if (rule == BVH_GUESS && replacing_collapses(reader)) {
        rule = BVH_ADD;
        warn_user("%s: adding position channels to OFFSET, as replacing it would collapse the "
                  "bones; --bvh-positions replace|add settles this",
                  reader->scene->path);
    }
    for (int i = 0; rule == BVH_ADD && i < reader->groups.count; i++) {
        add_offsets(reader, reader->groups.items + i);
    }
}

static ikb_status read_motion(bvh_reader *reader, bvh_positions rule) {
    double frame_time;
    TRY(read_motion_header(&frame_time, reader));
    bool moves = reader->frame_count > 0 && reader->channel_count > 0;
    if (moves) {
        TRY(add_tracks(reader, frame_time));
    }
    for (size_t i = 0; moves && i < reader->frame_count; i++) {
        TRY(read_frame(reader, i));
    }
    skip_blanks(reader);
    if (*reader->at) {
        return FAIL(reader->error, IKB_BAD_INPUT, "Frames says %zu, but more values follow",
                    reader->frame_count);
    }
    if (reader->frame_count == 0) {
        return IKB_OK;
    }
    settle_positions(reader, rule);
    return animation_end_clip(reader->scene, "motion", frame_time, reader->error);
}

ikb_status bvh_read(asset *self, source *file, ikb_error *error) {
    self->format = "bvh";
    TRY(animation_create(self, file->path, error));
    self->animation->has_unique_bones = true;
    bvh_reader reader = {.at = file->bytes,
                         .end = file->bytes + file->length,
                         .line = 1,
                         .scene = self->animation,
                         .error = error};
    ikb_status status = read_hierarchy(&reader);
    status = status == IKB_OK ? read_motion(&reader, file->options.bvh_positions) : status;
    free(reader.groups.items);
    if (status != IKB_OK) {
        error_prefix(error, "%s:%ld: ", file->path, reader.line);
        return status;
    }
    return skeleton_build(self, error);
}
