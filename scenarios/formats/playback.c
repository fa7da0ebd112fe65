/* Plays an asset's clips. Interpolation is glTF's, which covers BVH too. */
#include <stdlib.h>

#include "scenarios/formats/animation.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

key_span find_key_span(const double *times, size_t count, double seconds) {
    /* Files keep times in single precision, and an instant this close to a key means that key. */
    double slack = 2e-7 * fabs(seconds);
    size_t key = 0;
    for (size_t end = count; end - key > 1;) {
        size_t middle = key + (end - key) / 2;
        *(times[middle] <= seconds + slack ? &key : &end) = middle;
    }
    if (key + 1 == count || !(seconds - times[key] > slack)) {
        return (key_span){key, 0, 0};
    }
    double length = times[key + 1] - times[key];
    return (key_span){key, (seconds - times[key]) / length, length};
}

/* Hermite's spline from the value at `from`, whose out-tangent and the next key follow it. */
static void blend_cubic(double *out, const double *from, size_t size, key_span span) {
    double t = span.share;
    double u = 1 - t;
    for (size_t i = 0; i < size; i++) {
        double tangents = u * from[size + i] - t * from[2 * size + i];
        out[i] = u * u * (1 + 2 * t) * from[i] + t * t * (1 + 2 * u) * from[3 * size + i] +
                 span.length * t * u * tangents;
    }
}

static quat rotation_of(const double *values) {
    return quat_is_usable(quat_read(values)) ? quat_unit(quat_read(values)) : QUAT_IDENTITY;
}

static void apply_track(placement *local, const animation *self, const track *keys,
                        double seconds) {
    size_t size = track_value_size(keys->target);
    key_span span = find_key_span(animation_numbers(self, keys->times), keys->key_count, seconds);
    size_t index = keys->interpolation == KEYS_CUBIC ? 3 * span.key + 1 : span.key;
    const double *from = animation_numbers(self, keys->values + index * size);
    double value[4] = {0};
    if (span.share == 0 || keys->interpolation == KEYS_STEP) {
        memcpy(value, from, size * sizeof *from);
    } else if (keys->interpolation == KEYS_CUBIC) {
        blend_cubic(value, from, size, span);
    } else if (keys->target == TRACK_ROTATION) {
        quat_write(value, quat_slerp(rotation_of(from), rotation_of(from + size), span.share));
    } else {
        for (size_t i = 0; i < size; i++) {
            value[i] = from[i] + span.share * (from[size + i] - from[i]);
        }
    }
    if (keys->target == TRACK_ROTATION) {
        local->rotation = rotation_of(value);
    } else {
        *(keys->target == TRACK_SCALE ? &local->scale : &local->translation) = vec3_read(value);
    }
}

typedef struct node_state {
    placement local;
    bool moved;
} node_state;

static void apply_clip(node_state *states, const animation *self, int clip_index, double seconds) {
    const int *ends = self->clip_ends.items;
    for (int i = clip_index > 0 ? ends[clip_index - 1] : 0; i < ends[clip_index]; i++) {
        const track *keys = &self->tracks.items[i];
        node_state *state = &states[keys->node];
        if (!state->moved) {
            *state = (node_state){animation_node(self, keys->node)->rest, true};
        }
        apply_track(&state->local, self, keys, seconds);
    }
}

static bool play_tracks(affine *world, const animation *self, int clip_index, double seconds) {
    node_state *states = TRY_NEW(NULL, node_state, self->nodes.count);
    if (!states) {
        return false;
    }
    if (clip_index >= 0) {
        apply_clip(states, self, clip_index, seconds);
    }
    for (int i = 0; i < self->nodes.count; i++) {
        int index = self->order[i];
        const scene_node *node = animation_node(self, index);
        affine local = states[index].moved ? affine_from_placement(states[index].local)
                       : node->has_matrix  ? node->matrix
                                           : affine_from_placement(node->rest);
        world[index] = node->parent < 0 ? local : affine_mul(world[node->parent], local);
    }
    free(states);
    return true;
}

affine *animation_sample(const animation *self, int clip_index, double seconds) {
    affine *world = TRY_NEW(NULL, affine, self->nodes.count);
    if (world && !(self->player ? self->player : play_tracks)(world, self, clip_index, seconds)) {
        free(world);
        return NULL;
    }
    return world;
}

static bool fit_tracks(placement *values, const animation *self, const frame *links, int clip_index,
                       double seconds) {
    affine *played = animation_sample(self, clip_index, seconds);
    affine *world = played ? animation_sample(self, -1, 0) : NULL;
    for (int i = 0; world && i < self->joint_count; i++) {
        int index = self->joint_nodes[i];
        const scene_node *node = animation_node(self, index);
        affine parent = node->parent < 0 ? affine_from_frame(FRAME_IDENTITY) : world[node->parent];
        placement local = affine_to_placement(
            affine_mul(affine_inverse(parent), affine_moved_to(played[index], links[i])));
        values[i] = placement_is_finite(local) ? local : node->rest; /* under a scale of zero */
        world[index] = affine_mul(parent, affine_from_placement(values[i]));
    }
    bool is_done = world != NULL;
    free(played);
    free(world);
    return is_done;
}

bool animation_fit(placement *values, const animation *self, const frame *links, int clip_index,
                   double seconds) {
    return (self->fitter ? self->fitter : fit_tracks)(values, self, links, clip_index, seconds);
}

/* NaN if the sample could not be taken. */
static frame joint_frame(const affine *world, const animation *self, int joint) {
    if (joint < 0) {
        return FRAME_IDENTITY;
    }
    return world ? affine_to_frame(world[self->joint_nodes[joint]])
                 : (frame){{NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}};
}

void asset_sample_frames(ikb_transform *frames, const asset *self, int clip_index, double seconds) {
    affine *world = animation_sample(self->animation, clip_index, seconds);
    for (int i = 0; i < ikb_rig_joint_count(self->rig); i++) {
        frame_write(&frames[i], joint_frame(world, self->animation, i));
    }
    free(world);
}

ikb_status asset_find_clip(int *clip_index, const asset *self, const char *name, ikb_error *error) {
    if (self->clip_count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s has no clips",
                    self->animation ? self->animation->path : "the rig");
    }
    suggestion nearest = {.typed = name};
    for (*clip_index = 0; *clip_index < self->clip_count; ++*clip_index) {
        const char *each = self->clips[*clip_index].name;
        if (strcmp(each, name) == 0) {
            return IKB_OK;
        }
        if (*each) {
            suggestion_offer(&nearest, each);
        }
    }
    char *end;
    long index = strtol(name, &end, 10);
    if (end != name && !*end && index >= 0 && index < self->clip_count) {
        *clip_index = (int)index;
        return IKB_OK;
    }
    error_set(error, "%s has no clip '%s' (its clips are numbered 0 to %d)", self->animation->path,
              name, self->clip_count - 1);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}
