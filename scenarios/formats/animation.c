/* Stores a scene's nodes and keys. */
#include "scenarios/formats/animation.h"

#include <stdlib.h>

#include "scenarios/formats/bounds.h"
#include "solvers/core/error.h"

ikb_status animation_create(asset *owner, const char *path, ikb_error *error) {
    owner->animation = calloc(1, sizeof *owner->animation);
    if (!owner->animation) {
        return FAIL_MEMORY(error);
    }
    owner->animation->path = text_print(&owner->animation->memory, "%s", path);
    return owner->animation->path ? IKB_OK : FAIL_MEMORY(error);
}

void animation_destroy(animation *self) {
    if (self) {
        free(self->numbers.items);
        arena_free(self->memory);
        free(self);
    }
}

ikb_status animation_add_node(scene_node **added, animation *self, const char *name, size_t length,
                              ikb_error *error) {
    if (self->nodes.count == RIG_JOINT_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "more joints than the limit of %d", RIG_JOINT_LIMIT);
    }
    if (length > NAME_LENGTH_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "a name is longer than the limit of %d bytes",
                    NAME_LENGTH_LIMIT);
    }
    *added = LIST_EXTEND(&self->memory, self->nodes, 1);
    if (!*added) {
        return FAIL_MEMORY(error);
    }
    **added = (scene_node){.name = length > 0 ? text_print(&self->memory, "%.*s", (int)length, name)
                                              : NULL,
                           .parent = -1,
                           .role = NODE_OTHER,
                           .rest = PLACEMENT_IDENTITY,
                           .mesh_offset = PLACEMENT_IDENTITY};
    return arena_status(&self->memory, error);
}

void scene_node_set_matrix(scene_node *node, affine matrix) {
    node->has_matrix = true;
    node->matrix = matrix;
    node->rest = affine_to_placement(matrix);
}

ikb_status animation_add_numbers(size_t *offset, animation *self, size_t count, ikb_error *error) {
    *offset = (size_t)self->numbers.count;
    return LIST_EXTEND(NULL, self->numbers, count) ? IKB_OK : FAIL_MEMORY(error);
}

ikb_status animation_add_track(animation *self, track added, ikb_error *error) {
    return TRY_APPEND(&self->memory, self->tracks, added) ? IKB_OK : FAIL_MEMORY(error);
}

double fit_frame_time(const double *times, size_t count) {
    enum { SAMPLED_GAPS = 1000 };
    const double slowest = 1.0 / 30;
    const double fastest = 1.0 / 120;
    if (count < 2) {
        return slowest;
    }
    double mean = (times[count - 1] - times[0]) / (double)(count - 1);
    double closest = HUGE_VAL;
    for (size_t i = 1; i < count && i <= SAMPLED_GAPS; i++) {
        closest = fmin(closest, times[i] - times[i - 1]);
    }
    return closest > 0.99 * mean && mean > 0 ? mean : fmin(fmax(closest, fastest), slowest);
}

ikb_status animation_add_clip(animation *self, clip added, ikb_error *error) {
    if (self->clips.count == CLIP_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "more clips than the limit of %d", CLIP_LIMIT);
    }
    double frames = round(added.duration / added.frame_time) + 1;
    if (!(frames <= FRAME_LIMIT)) {
        return FAIL(error, IKB_BAD_INPUT, "a clip of %g s has more frames than the limit of %d",
                    added.duration, FRAME_LIMIT);
    }
    added.frame_count = (int)frames;
    (void)TRY_APPEND(&self->memory, self->clips, added);
    return arena_status(&self->memory, error);
}

ikb_status animation_end_clip(animation *self, const char *name, double frame_time,
                              ikb_error *error) {
    const int *ends = self->clip_ends.items;
    const track *tracks = self->tracks.items;
    const double *densest = NULL;
    size_t most_keys = 0;
    double duration = 0;
    for (int i = ends ? ends[self->clips.count - 1] : 0; i < self->tracks.count; i++) {
        const double *times = animation_numbers(self, tracks[i].times);
        duration = fmax(duration, times[tracks[i].key_count - 1]);
        if (tracks[i].key_count > most_keys) {
            most_keys = tracks[i].key_count;
            densest = times;
        }
    }
    frame_time = frame_time > 0 ? frame_time : fit_frame_time(densest, most_keys);
    clip made = {text_print(&self->memory, "%s", name), duration, frame_time};
    (void)TRY_APPEND(&self->memory, self->clip_ends, self->tracks.count);
    return animation_add_clip(self, made, error);
}
