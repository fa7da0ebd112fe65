/* A clip is a stack with one layer. That has a curve node for each keyed property of a model, and
 * each of those has a curve for X, Y and Z. */
#include "scenarios/formats/writers/fbx_clip.h"

const char *const fbx_clip_classes[FBX_CLIP_CLASS_COUNT] = {"AnimationStack", "AnimationLayer",
                                                            "AnimationCurveNode", "AnimationCurve"};
static const char *const axis_names[] = {"d|X", "d|Y", "d|Z"};
static const fbx_part parts[] = {[TRACK_TRANSLATION] = PART_TRANSLATION,
                                 [TRACK_ROTATION] = PART_ROTATION,
                                 [TRACK_SCALE] = PART_SCALING};

static const fbx_node *node_of(const fbx_clip *self, int joint) {
    const animation *scene = self->keys->source;
    return &self->nodes[scene ? scene->joint_nodes[joint] : joint];
}

static int64_t layer_id(const fbx_clip *self) {
    return self->first_id + 1;
}

/* Its three curves have the next. */
static int64_t curve_node_id(const fbx_clip *self, int joint, int target) {
    return layer_id(self) + 1 + 4 * ((int64_t)joint * TRACK_TARGET_COUNT + target);
}

static int64_t ticks_at(const fbx_clip *self, int frame_index) {
    return llround(frame_index * self->keys->frame_time * self->ticks_per_second);
}

static int64_t last_tick(const fbx_clip *self) {
    return ticks_at(self, self->keys->frame_count - 1);
}

int fbx_clip_count(const fbx_clip *self, int class_index) {
    int keyed = 0;
    for (int joint = 0; joint < self->keys->joint_count; joint++) {
        for (int target = 0; target < TRACK_TARGET_COUNT; target++) {
            keyed += self->keys->is_keyed[joint][target];
        }
    }
    return (const int[]){1, 1, keyed, 3 * keyed}[class_index];
}

static void put_time(fbx_output *output, const char *name, int64_t ticks) {
    fbx_put(output, "P", "SSSSL", name, "KTime", "Time", "", ticks);
}

void fbx_clip_put_timing(fbx_output *output, const fbx_clip *self) {
    double rate = 1 / self->keys->frame_time;
    int mode = FBX_CUSTOM_TIME_MODE;
    for (int i = FBX_TIME_MODE_COUNT - 1; i > 0; i--) {
        mode = fabs(fbx_frame_rates[i] / rate - 1) < 1e-5 ? i : mode;
    }
    fbx_put(output, "P", "SSSSI", "TimeMode", "enum", "", "", mode);
    fbx_put(output, "P", "SSSSD", "CustomFrameRate", "double", "Number", "",
            mode == FBX_CUSTOM_TIME_MODE ? rate : fbx_frame_rates[mode]);
    put_time(output, "TimeSpanStart", 0);
    put_time(output, "TimeSpanStop", last_tick(self));
}

/* Fills `curves` with all the keys of X, then of Y and of Z. */
static void list_values(double *curves, const fbx_clip *self, int joint, int target) {
    const fbx_node *node = node_of(self, joint);
    size_t count = (size_t)self->keys->frame_count;
    double value[3];
    memcpy(value, node->parts[PART_ROTATION], sizeof value);
    for (size_t f = 0; f < count; f++) {
        const placement *key = key_at(self->keys, (int)f, joint);
        if (target == TRACK_ROTATION) {
            euler_follow(value, key->rotation, node->order);
        } else {
            vec3_write(value, target == TRACK_SCALE ? key->scale
                                                    : vec3_scale(key->translation, self->units));
        }
        for (size_t axis = 0; axis < 3; axis++) {
            curves[axis * count + f] = value[axis];
        }
    }
}

static void put_curve(fbx_output *output, int64_t id, const double *times, const double *values,
                      int count) {
    enum { KEY_VERSION = 4009 };
    fbx_open_object(output, "AnimationCurve", id, "", "AnimCurve", "");
    fbx_put(output, "Default", "D", values[0]);
    fbx_put(output, "KeyVer", "I", KEY_VERSION);
    fbx_put_array(output, "KeyTime", 'l', times, count);
    fbx_put_array(output, "KeyValueFloat", 'f', values, count);
    fbx_put_array(output, "KeyAttrFlags", 'i', &(double){KEY_LINEAR | KEY_STORES_SLOPES}, 1);
    fbx_put_array(output, "KeyAttrDataFloat", 'f', (const double[4]){0}, 4);
    fbx_put_array(output, "KeyAttrRefCount", 'i', &(double){count}, 1);
    fbx_close(output);
}

static void put_channel(fbx_output *output, const fbx_clip *self, int joint, int target,
                        const double *times, double *curves) {
    static const char *const names[] = {
        [TRACK_TRANSLATION] = "T", [TRACK_ROTATION] = "R", [TRACK_SCALE] = "S"};
    int count = self->keys->frame_count;
    int64_t id = curve_node_id(self, joint, target);
    list_values(curves, self, joint, target);
    fbx_open_object(output, "AnimationCurveNode", id, names[target], "AnimCurveNode", "");
    fbx_open(output, "Properties70", "");
    for (int axis = 0; axis < 3; axis++) {
        fbx_put(output, "P", "SSSSD", axis_names[axis], "Number", "", "A", curves[axis * count]);
    }
    fbx_close(output);
    fbx_close(output);
    for (int axis = 0; axis < 3; axis++) {
        put_curve(output, id + 1 + axis, times, curves + axis * count, count);
    }
}

void fbx_clip_put_objects(fbx_output *output, const fbx_clip *self) {
    const motion_keys *keys = self->keys;
    fbx_open_object(output, "AnimationStack", self->first_id, keys->name, "AnimStack", "");
    fbx_open(output, "Properties70", "");
    put_time(output, "LocalStart", 0);
    put_time(output, "LocalStop", last_tick(self));
    put_time(output, "ReferenceStart", 0);
    put_time(output, "ReferenceStop", last_tick(self));
    fbx_close(output);
    fbx_close(output);
    fbx_open_object(output, "AnimationLayer", layer_id(self), "BaseLayer", "AnimLayer", "");
    fbx_close(output);
    double *times = TRY_NEW(NULL, double, 4 * keys->frame_count); /* and three curves */
    output->failed |= !times;
    for (int f = 0; times && f < keys->frame_count; f++) {
        times[f] = (double)ticks_at(self, f);
    }
    for (int joint = 0; times && joint < keys->joint_count; joint++) {
        for (int target = 0; target < TRACK_TARGET_COUNT; target++) {
            if (keys->is_keyed[joint][target]) {
                put_channel(output, self, joint, target, times, times + keys->frame_count);
            }
        }
    }
    free(times);
}

void fbx_clip_put_connections(fbx_output *output, const fbx_clip *self) {
    fbx_connect(output, layer_id(self), self->first_id, NULL);
    for (int joint = 0; joint < self->keys->joint_count; joint++) {
        for (int target = 0; target < TRACK_TARGET_COUNT; target++) {
            if (!self->keys->is_keyed[joint][target]) {
                continue;
            }
            int64_t id = curve_node_id(self, joint, target);
            fbx_connect(output, id, layer_id(self), NULL);
            fbx_connect(output, id, node_of(self, joint)->id, fbx_part_names[parts[target]]);
            for (int axis = 0; axis < 3; axis++) {
                fbx_connect(output, id + 1 + axis, id, axis_names[axis]);
            }
        }
    }
}

void fbx_clip_put_take(fbx_output *output, const fbx_clip *self) {
    fbx_put(output, "Current", "S", self->keys->name);
    fbx_open(output, "Take", "S", self->keys->name);
    fbx_put(output, "FileName", "S", "");
    fbx_put(output, "LocalTime", "LL", (int64_t)0, last_tick(self));
    fbx_put(output, "ReferenceTime", "LL", (int64_t)0, last_tick(self));
    fbx_close(output);
}

void fbx_clip_put_choice(fbx_output *output, const fbx_clip *self) {
    fbx_put(output, "P", "SSSSS", "ActiveAnimStackName", "KString", "", "", self->keys->name);
}
