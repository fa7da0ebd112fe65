/* The file that a scene's `retarget` key names, whose clip its skeleton follows. */
#ifndef IKBENCH_CHARACTERS_DONOR_H
#define IKBENCH_CHARACTERS_DONOR_H

#include "scenarios/characters/retarget.h"
#include "scenarios/characters/scene.h"

typedef struct clip_donor {
    asset *skeleton; /* NULL where the scene has no such key */
    character_scene *scene;
    retargeting mapping;
} clip_donor;

/* Makes the scene's recording a clip of that file. Call donor_free() whatever the result. */
ikb_status donor_read(character_scene *scene, const struct setting *given, const char *clip_name,
                      ikb_error *error);
void donor_free(clip_donor *self);

#endif
