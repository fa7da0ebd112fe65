/* Mesh files, as triangles. */
#ifndef IKBENCH_FORMATS_MESH_H
#define IKBENCH_FORMATS_MESH_H

#include "base/list.h"
#include "solvers/core/geometry.h"

enum { TRIANGLE_LIMIT = 2000000 }; /* of one link, or of a terrain */

typedef struct triangle {
    vec3 corners[3];
} triangle;

typedef LIST(triangle) triangle_list;

/* Appends a file's triangles, in its own frame and after any unit that a COLLADA file states. */
ikb_status mesh_read(triangle_list *triangles, arena *memory, const char *path, ikb_error *error);

#endif
