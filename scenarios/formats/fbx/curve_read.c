/* Reads a curve's keys, and works out the tangents that the file leaves to its reader.
 *
 * Runs of keys share their flags and four attributes. Those are the slope out of the key, the slope
 * into the next, and two 16-bit weights; or else tension, continuity and bias. Autodesk publishes
 * no rule for automatic tangents, so these are the ones that the ufbx project observed. */
#include <math.h>

#include "scenarios/formats/fbx/curve.h"

enum { TIMES, VALUES, FLAGS, ATTRIBUTES, RUN_LENGTHS, ARRAY_COUNT };

/* The slopes of the straight lines to a key's neighbours, and the seconds to them; 0 at an end. */
typedef struct chords {
    double before, after;
    double gap_before, gap_after;
} chords;

static chords chords_at(const fbx_curve *curve, size_t index) {
    size_t earlier = index - (index > 0);
    size_t later = index + (index + 1 < curve->count);
    const fbx_key *keys = curve->keys;
    double before = curve->times[index] - curve->times[earlier];
    double after = curve->times[later] - curve->times[index];
    return (chords){before > 0 ? (keys[index].value - keys[earlier].value) / before : 0,
                    after > 0 ? (keys[later].value - keys[index].value) / after : 0, before, after};
}

/* Kochanek and Bartels' spline. */
static void set_tcb_slopes(fbx_key *key, chords near, const float *attributes) {
    double share = (near.gap_before > 0 && near.gap_after > 0 ? 0.5 : 1) * (1.0 - attributes[0]);
    double continuity = attributes[1];
    double before = share * (1.0 + attributes[2]) * near.before;
    double after = share * (1.0 - attributes[2]) * near.after;
    key->in.slope = (float)((1 - continuity) * before + (1 + continuity) * after);
    key->out.slope = (float)((1 + continuity) * before + (1 - continuity) * after);
}

/* A bias, in percent, leans the slope toward one chord. Past 500 it also adds to it outright. */
static double lean_slope(double slope, chords near, double bias) {
    double pull = (bias > 0 ? near.after : near.before) - slope;
    double share = fabs(bias) / 100;
    double excess = fmax(share - 5, 0);
    return slope + share * pull + copysign(40 * excess * excess, fabs(pull) > 1e-5 ? pull : bias);
}

static float automatic_slope(const fbx_key *key, chords near, double bias) {
    bool is_end = !(near.gap_before > 0 && near.gap_after > 0);
    if (is_end) {
        near.before = near.after = near.before + near.after;
    }
    double span = near.gap_before + near.gap_after;
    if (span == 0 || (key->flags & KEY_FLAT_IF_LEVEL && near.before * near.after == 0) ||
        (key->flags & KEY_NEVER_OVERSHOOTS && (is_end || near.before * near.after <= 0))) {
        return 0;
    }
    double slope = (near.before * near.gap_before + near.after * near.gap_after) / span;
    if (!(key->flags & KEY_IGNORES_SPACING)) {
        slope = lean_slope((near.before + near.after) / 2, near, bias);
    }
    if (key->flags & KEY_NEVER_OVERSHOOTS) {
        double most = fmin(fabs(near.before) / key->in.weight, fabs(near.after) / key->out.weight);
        slope = slope * near.after > 0 ? copysign(fmin(fabs(slope), most), slope) : 0;
    }
    return (float)slope;
}

/* The key before has already set this one's `in`. */
static void set_tangents(fbx_curve *curve, size_t index, const float *attributes) {
    fbx_key *key = &curve->keys[index];
    chords near = chords_at(curve, index);
    float straight = key->flags & KEY_STEPPED ? 0 : (float)near.after;
    fbx_tangent next = key->out = (fbx_tangent){straight, PLAIN_WEIGHT};
    if ((key->flags & (KEY_CUBIC | KEY_STEPPED)) == KEY_CUBIC) {
        uint16_t weights[2];
        memcpy(weights, &attributes[2], sizeof weights);
        key->out.slope = attributes[0];
        next.slope = attributes[1];
        key->out.weight = key->flags & KEY_WEIGHS_OUT ? 1e-4F * (float)weights[0] : PLAIN_WEIGHT;
        next.weight = key->flags & KEY_WEIGHS_NEXT_IN ? 1e-4F * (float)weights[1] : PLAIN_WEIGHT;
        if (key->flags & KEY_TCB) {
            set_tcb_slopes(key, near, attributes);
            next = (fbx_tangent){0, PLAIN_WEIGHT};
        } else if (!(key->flags & KEY_STORES_SLOPES)) { /* it stores biases in their place */
            key->in.slope = automatic_slope(key, near, -key->in.slope);
            key->out.slope = automatic_slope(key, near, key->out.slope);
        }
    }
    if (index + 1 < curve->count) {
        key[1].in = next;
    }
}

static bool fits_32_bits(double number) {
    return number == floor(number) && number >= INT32_MIN && number <= UINT32_MAX;
}

/* From version 7.2, text has the bits of each attribute as a whole number. */
static float read_attribute(const fbx_tree *tree, double number) {
    float attribute = (float)number;
    if (!tree->is_binary && tree->version >= 7200 && fits_32_bits(number)) {
        uint32_t bits = (uint32_t)(int64_t)number;
        memcpy(&attribute, &bits, sizeof attribute);
    }
    return attribute;
}

/* Keys that no run covers are linear. False if a slope is not finite. */
static bool shape_keys(fbx_curve *curve, const fbx_tree *tree, const number_list *arrays) {
    size_t runs = least_of((size_t)arrays[FLAGS].count, (size_t)arrays[RUN_LENGTHS].count);
    size_t index = 0;
    for (size_t run = 0; run <= runs; run++) {
        double flags = run < runs ? arrays[FLAGS].items[run] : 0;
        double left = run < runs ? arrays[RUN_LENGTHS].items[run] : HUGE_VAL;
        float attributes[4] = {0};
        for (size_t i = 0; i < 4 && 4 * run + i < (size_t)arrays[ATTRIBUTES].count; i++) {
            attributes[i] = read_attribute(tree, arrays[ATTRIBUTES].items[4 * run + i]);
        }
        for (size_t first = index; index < curve->count && (double)(index - first) < left;
             index++) {
            fbx_key *key = &curve->keys[index];
            key->flags = fits_32_bits(flags) ? (uint32_t)(int64_t)flags : 0;
            set_tangents(curve, index, attributes);
            if (!isfinite(key->in.slope) || !isfinite(key->out.slope)) {
                return false;
            }
        }
    }
    return true;
}

static fbx_extrapolation read_extrapolation(const fbx_tree *tree, const fbx_record *record) {
    fbx_value type = fbx_value_at(tree, fbx_find(record, "Type"), 0);
    fbx_value count = fbx_value_at(tree, fbx_find(record, "Repetition"), 0);
    int64_t letter = type.kind == FBX_TEXT && type.bytes.length ? *type.bytes.start : type.integer;
    double repeats = count.kind == FBX_NUMBER && count.number >= 0 ? count.number : HUGE_VAL;
    bool cycles = (letter == 'R' || letter == 'M' || letter == 'A') && repeats >= 1;
    return (fbx_extrapolation){(char)(cycles || letter == 'K' ? letter : 'C'), repeats};
}

static ikb_status fill_curve(fbx_curve *curve, const fbx_document *document,
                             const fbx_record *record, const number_list *arrays) {
    const fbx_tree *tree = &document->tree;
    for (size_t i = 0; i < curve->count; i++) {
        curve->times[i] = arrays[TIMES].items[i] / document->ticks_per_second;
        curve->keys[i].value = arrays[VALUES].items[i];
        if (!isfinite(curve->times[i] + curve->keys[i].value) ||
            (i > 0 && curve->times[i] < curve->times[i - 1])) {
            return fbx_refuse(tree, record->name.start,
                              "key %zu of a curve is not finite, or is out of order", i);
        }
    }
    curve->before = read_extrapolation(tree, fbx_find(record, "Pre-Extrapolation"));
    curve->after = read_extrapolation(tree, fbx_find(record, "Post-Extrapolation"));
    return shape_keys(curve, tree, arrays)
               ? IKB_OK
               : fbx_refuse(tree, record->name.start, "a curve's slope is not finite");
}

static ikb_status read_keys(fbx_object *object, arena *memory, fbx_document *document,
                            number_list *arrays) {
    static const char *const names[ARRAY_COUNT] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                                   "KeyAttrDataFloat", "KeyAttrRefCount"};
    fbx_tree *tree = &document->tree;
    for (int i = 0; i < ARRAY_COUNT; i++) {
        TRY(fbx_read_array(&arrays[i], tree, fbx_find(object->record, names[i])));
    }
    int count = arrays[TIMES].count;
    if (count != arrays[VALUES].count) {
        return fbx_refuse(tree, object->record->name.start, "a curve has %d times but %d values",
                          count, arrays[VALUES].count);
    }
    if (count == 0) {
        return IKB_OK;
    }
    fbx_curve *curve = TRY_NEW(memory, fbx_curve, 1);
    double *times = TRY_NEW(memory, double, count);
    fbx_key *keys = TRY_NEW(memory, fbx_key, count);
    if (!curve || !times || !keys) {
        return FAIL_MEMORY(tree->error);
    }
    *curve = (fbx_curve){(size_t)count, times, keys};
    object->curve = curve;
    return fill_curve(curve, document, object->record, arrays);
}

ikb_status fbx_read_curve(fbx_object *object, arena *memory, fbx_document *document) {
    number_list arrays[ARRAY_COUNT] = {0};
    ikb_status status = object->curve ? IKB_OK : read_keys(object, memory, document, arrays);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        free(arrays[i].items);
    }
    return status;
}
