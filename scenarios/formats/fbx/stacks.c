/* Reads an FBX file's clips. An animation stack has layers; a layer has curve nodes; and a curve
 * node ties up to three curves to one property of a model. */
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/fbx/scene.h"

typedef struct stack_reader {
    fbx_document *document;
    arena *memory;
    size_t links_followed; /* in all stacks, which may share layers */

    /* Of the stack being read. */
    bool keys_a_shape;
    double first_key, last_key;
    bool goes_on;             /* past its last key */
    const fbx_curve *densest; /* NULL if it keys no node */
} stack_reader;

static ikb_status follow(stack_reader *reader, const fbx_link *link) {
    if (++reader->links_followed > FBX_ITEM_LIMIT) {
        return fbx_refuse(&reader->document->tree, link->object->record->name.start,
                          "the clips have more connections than the limit of %d", FBX_ITEM_LIMIT);
    }
    return IKB_OK;
}

static void note_curve(stack_reader *reader, const fbx_curve *curve) {
    reader->first_key = fmin(reader->first_key, curve->times[0]);
    reader->last_key = fmax(reader->last_key, curve->times[curve->count - 1]);
    reader->goes_on = reader->goes_on || curve->after.mode != 'C';
    if (!reader->densest || curve->count > reader->densest->count) {
        reader->densest = curve;
    }
}

/* `name` is one of a curve node's numbers, such as "d|X". Some files leave out the "d|". */
static ikb_status read_signal(fbx_signal *signal, stack_reader *reader,
                              const fbx_object *curve_node, const char *name) {
    fbx_document *document = reader->document;
    const char *bare = name + strlen("d|");
    TRY(fbx_read_property(&signal->constant, 1, document, curve_node, bare));
    TRY(fbx_read_property(&signal->constant, 1, document, curve_node, name));
    for (const fbx_link *link = curve_node->members; link; link = link->next) {
        TRY(follow(reader, link));
        if ((fbx_span_is(link->property, name) || fbx_span_is(link->property, bare)) &&
            fbx_is(document, link->object, "AnimationCurve", NULL)) {
            TRY(fbx_read_curve(link->object, reader->memory, document));
            signal->curve = link->object->curve;
        }
    }
    if (signal->curve) {
        note_curve(reader, signal->curve);
    }
    return IKB_OK;
}

static ikb_status read_channel(fbx_layer *layer, stack_reader *reader, const fbx_object *curve_node,
                               int node, fbx_part part) {
    static const char *const names[] = {"d|X", "d|Y", "d|Z"};
    fbx_channel channel = {node, part};
    for (int i = 0; i < 3; i++) {
        channel.axes[i].constant = NAN;
        TRY(read_signal(&channel.axes[i], reader, curve_node, names[i]));
    }
    return TRY_APPEND(reader->memory, layer->channels, channel)
               ? IKB_OK
               : FAIL_MEMORY(reader->document->tree.error);
}

static ikb_status read_curve_node(fbx_layer *layer, stack_reader *reader,
                                  const fbx_object *layer_object, const fbx_object *curve_node) {
    for (const fbx_link *link = curve_node->owners; link; link = link->next) {
        TRY(follow(reader, link));
        reader->keys_a_shape = reader->keys_a_shape || fbx_span_is(link->property, "DeformPercent");
        if (link->object == layer_object && fbx_span_is(link->property, "Weight")) {
            TRY(read_signal(&layer->weight, reader, curve_node, "d|Weight"));
        }
        for (fbx_part part = 0; part < PART_COUNT && link->object->node >= 0; part++) {
            if (fbx_span_is(link->property, fbx_part_names[part])) {
                TRY(read_channel(layer, reader, curve_node, link->object->node, part));
            }
        }
    }
    return IKB_OK;
}

/* The base layer has nothing to blend with. */
static ikb_status read_layer(fbx_layer *layer, stack_reader *reader, const fbx_object *object,
                             bool is_base) {
    const fbx_document *document = reader->document;
    double blend = BLEND_ADD;
    double rotation_mode = 0;
    double scale_mode = 0;
    layer->weight.constant = NAN;
    TRY(fbx_read_property(&layer->weight.constant, 1, document, object, "Weight"));
    TRY(fbx_read_property(&blend, 1, document, object, "BlendMode"));
    TRY(fbx_read_property(&rotation_mode, 1, document, object, "RotationAccumulationMode"));
    TRY(fbx_read_property(&scale_mode, 1, document, object, "ScaleAccumulationMode"));
    if (blend != BLEND_ADD && blend != BLEND_REPLACE && blend != BLEND_MIX) {
        return fbx_refuse(&document->tree, object->record->name.start,
                          "a layer's BlendMode of %g is not read", blend);
    }
    layer->blend = is_base ? BLEND_REPLACE : (fbx_blend)blend;
    layer->composes_rotation = rotation_mode == 0;
    layer->multiplies_scale = scale_mode == 0;
    for (const fbx_link *link = object->members; link; link = link->next) {
        TRY(follow(reader, link));
        if (fbx_is(document, link->object, "AnimationCurveNode", NULL)) {
            TRY(read_curve_node(layer, reader, object, link->object));
        }
    }
    return IKB_OK;
}

/* A muted layer does not play. Where some are solo, only they and the base layer do. */
static ikb_status read_layers(fbx_stack *stack, stack_reader *reader, const fbx_object *object) {
    const fbx_document *document = reader->document;
    bool has_solo = false;
    for (const fbx_link *link = object->members; link; link = link->next) {
        double solo = 0;
        TRY(fbx_read_property(&solo, 1, document, link->object, "Solo"));
        has_solo = has_solo || solo != 0;
    }
    int index = 0;
    for (const fbx_link *link = object->members; link; link = link->next) {
        if (!fbx_is(document, link->object, "AnimationLayer", NULL)) {
            continue;
        }
        bool is_base = index++ == 0;
        double solo = 0;
        double mute = 0;
        fbx_layer layer = {0};
        TRY(fbx_read_property(&solo, 1, document, link->object, "Solo"));
        TRY(fbx_read_property(&mute, 1, document, link->object, "Mute"));
        TRY(read_layer(&layer, reader, link->object, is_base));
        if (mute == 0 && (is_base || !has_solo || solo != 0)) {
            (void)TRY_APPEND(reader->memory, stack->layers, layer);
        }
    }
    return arena_status(reader->memory, document->tree.error);
}

/* A clip is the stack's take, less any still time after its last key. With no take, it is the span
 * of its keys. */
static ikb_status find_span(double *start, double *duration, const stack_reader *reader,
                            const fbx_object *object) {
    const fbx_document *document = reader->document;
    double stop = 0;
    TRY(fbx_read_property(start, 1, document, object, "LocalStart"));
    TRY(fbx_read_property(&stop, 1, document, object, "LocalStop"));
    if (stop > *start) {
        *start /= document->ticks_per_second;
        stop =
            fmin(stop / document->ticks_per_second, reader->goes_on ? HUGE_VAL : reader->last_key);
    } else {
        *start = reader->densest ? reader->first_key : 0;
        stop = reader->last_key;
    }
    *duration = fmax(stop - *start, 0);
    return IKB_OK;
}

const double fbx_frame_rates[FBX_TIME_MODE_COUNT] = {
    0,  120, 100,  60,     50, 48, 30, 30,    29.9700262, 29.9700262,
    25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};

/* Gives 0 where the file states no rate. */
static ikb_status read_frame_time(double *frame_time, const fbx_document *document) {
    double mode = 0;
    TRY(fbx_read_property(&mode, 1, document, &document->settings, "TimeMode"));
    double rate = mode >= 0 && mode < FBX_TIME_MODE_COUNT ? fbx_frame_rates[(int)mode] : 0;
    if (mode == FBX_CUSTOM_TIME_MODE) {
        TRY(fbx_read_property(&rate, 1, document, &document->settings, "CustomFrameRate"));
    }
    *frame_time = rate > 1 ? 1 / rate : 0;
    return IKB_OK;
}

static ikb_status read_stack(fbx_scene *scene, animation *owner, stack_reader *reader,
                             const fbx_object *object) {
    const fbx_tree *tree = &reader->document->tree;
    fbx_stack stack = {0};
    TRY(read_layers(&stack, reader, object));
    if (!reader->densest && !reader->keys_a_shape) {
        return IKB_OK;
    }
    clip made = {0};
    TRY(fbx_copy_name(&made.name, reader->memory, reader->document, object));
    TRY(find_span(&stack.start, &made.duration, reader, object));
    TRY(read_frame_time(&made.frame_time, reader->document));
    if (made.frame_time == 0) {
        const fbx_curve *densest = reader->densest;
        made.frame_time =
            fit_frame_time(densest ? densest->times : NULL, densest ? densest->count : 0);
    }
    ikb_status status = TRY_APPEND(reader->memory, scene->stacks, stack)
                            ? animation_add_clip(owner, made, tree->error)
                            : FAIL_MEMORY(tree->error);
    if (status != IKB_OK) {
        error_prefix(tree->error, "%s: ", owner->path);
    }
    return status;
}

ikb_status fbx_read_stacks(fbx_scene *scene, animation *owner, fbx_document *document) {
    stack_reader reader = {0};
    for (int i = 0; i < document->object_count; i++) {
        if (fbx_is(document, &document->objects[i], "AnimationStack", NULL)) {
            reader = (stack_reader){document, &owner->memory, reader.links_followed,
                                    .first_key = HUGE_VAL, .last_key = -HUGE_VAL};
            TRY(read_stack(scene, owner, &reader, &document->objects[i]));
        }
    }
    return IKB_OK;
}
