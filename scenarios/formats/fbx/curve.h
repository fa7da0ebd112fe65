/* One number over time: keys joined by steps, lines or Bézier arcs. */
#ifndef IKBENCH_FORMATS_FBX_CURVE_H
#define IKBENCH_FORMATS_FBX_CURVE_H

#include "scenarios/formats/fbx/objects.h"

typedef struct fbx_tangent {
    float slope;  /* per second */
    float weight; /* the share of the time to the neighbouring key that its handle spans */
} fbx_tangent;

typedef struct fbx_key {
    double value;
    fbx_tangent in, out;
    uint32_t flags; /* as in the file */
} fbx_key;

/* What a curve does beyond its first or last key. */
typedef struct fbx_extrapolation {
    char mode;      /* C holds, K keeps the slope, R repeats, M mirrors, A repeats and adds up */
    double repeats; /* may be infinite */
} fbx_extrapolation;

typedef struct fbx_curve {
    size_t count; /* at least 1 */
    double *times;
    fbx_key *keys;
    fbx_extrapolation before, after;
} fbx_curve;

/* Sets `object->curve`, in `memory`, unless it has no keys. */
ikb_status fbx_read_curve(fbx_object *object, arena *memory, fbx_document *document);
double fbx_curve_at(const fbx_curve *curve, double seconds);

enum {
    KEY_STEPPED = 0x2,
    KEY_LINEAR = 0x4,
    KEY_CUBIC = 0x8,
    KEY_STEPS_AT_ONCE = 0x100, /* to the next key's value */
    KEY_TCB = 0x200,
    KEY_STORES_SLOPES = 0x400,
    KEY_FLAT_IF_LEVEL = 0x1000,
    KEY_IGNORES_SPACING = 0x2000,
    KEY_NEVER_OVERSHOOTS = 0x4000,
    KEY_WEIGHS_OUT = 0x1000000,
    KEY_WEIGHS_NEXT_IN = 0x2000000
};

#define PLAIN_WEIGHT (1.0F / 3)

#endif
