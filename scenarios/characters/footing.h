/* Puts motion made for flat ground onto a clip's terrain. */
#ifndef IKBENCH_CHARACTERS_FOOTING_H
#define IKBENCH_CHARACTERS_FOOTING_H

#include "scenarios/characters/clip_instance.h"

/* `soles` holds where the left and the right sole belong in each frame, and is overwritten. */
ikb_status footing_apply(clip_instance *self, frame *soles, ikb_error *error);

#endif
