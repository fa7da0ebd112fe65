/* Transforms with scale, as scene files have them, and the rigid frames that stand for them. */
#ifndef IKBENCH_FORMATS_AFFINE_H
#define IKBENCH_FORMATS_AFFINE_H

#include "solvers/core/geometry.h"

/* Scale, then rotate, then translate. */
typedef struct placement {
    vec3 translation;
    quat rotation;
    vec3 scale;
} placement;

#define PLACEMENT_IDENTITY ((placement){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct affine {
    vec3 axes[3];
    vec3 origin;
} affine;

affine affine_from_placement(placement parts);
bool placement_is_finite(placement parts);
/* Leaves out any shear. A mirror becomes a negative scale in X. */
placement affine_to_placement(affine transform);
frame affine_to_frame(affine transform);
affine affine_from_frame(frame place);
affine affine_mul(affine a, affine b);
/* Not finite if it flattens space. */
affine affine_inverse(affine transform);
vec3 affine_apply(affine transform, vec3 point);
/* Negative for a mirror. */
double affine_determinant(affine transform);
/* The transform of the same scale whose rigid frame is `place`. */
affine affine_moved_to(affine transform, frame place);
/* As 16 numbers, column by column. */
affine affine_read(const double *matrix);
void affine_write(double *matrix, affine transform);
/* Whether it keeps shapes: it may turn and mirror them, and scale them alike in every direction. */
bool affine_is_uniform(affine transform);

#endif
