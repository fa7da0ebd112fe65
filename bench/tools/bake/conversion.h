/* From a rig's own units and axes to those of a new file: metres, with Y up. */
#ifndef IKBENCH_BAKE_CONVERSION_H
#define IKBENCH_BAKE_CONVERSION_H

#include "bench/tools/bake/baking.h"

typedef struct conversion {
    double scale;
    quat turn; /* of the world; the links' own axes stay as they are */
} conversion;

/* Warns where it has to guess. */
conversion conversion_choose(const bake_request *request, const scenario *from);
/* To frames in the world. */
void conversion_apply(frame *places, conversion change, size_t count);
void conversion_apply_to_figure(figure *meshes, conversion change, int joint_count);
ikb_status conversion_make_rig(ikb_rig **out, conversion change, const ikb_rig *rig,
                               ikb_error *error);

#endif
