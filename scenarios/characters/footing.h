/* Puts motion made for flat ground onto a clip's terrain. */
#ifndef IKBENCH_CHARACTERS_FOOTING_H
#define IKBENCH_CHARACTERS_FOOTING_H

#include "scenarios/characters/clip_instance.h"
#include "scenarios/characters/options.h"

/* `soles` holds where the sole of each leg belongs in each frame, and is overwritten. Fills the
 * instance's `animation` and `foot_targets`, where it has them. */
ikb_status footing_place(clip_instance *self, frame *soles, const feet_options *how,
                         ikb_error *error);
/* The same, with no foot pinned and every foot within reach. */
ikb_status footing_apply(clip_instance *self, frame *soles, ikb_error *error);

#endif
