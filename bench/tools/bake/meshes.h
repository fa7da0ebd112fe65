/* Takes a character's meshes along into a file of another format, and says what is left behind. */
#ifndef IKBENCH_BAKE_MESHES_H
#define IKBENCH_BAKE_MESHES_H

#include "bench/tools/bake/conversion.h"

bool asset_has_meshes(const asset *file);
/* For the new file at `path`. Where it cannot be done, `meshes` is left empty, with a warning. */
ikb_status meshes_carry(figure *meshes, arena *memory, motion_source from, int frame_count,
                        conversion change, const char *path, ikb_error *error);

#endif
