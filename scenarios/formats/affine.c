#include "scenarios/formats/affine.h"

#include "scenarios/formats/rotations.h"

affine affine_from_placement(placement parts) {
    const double scales[3] = {parts.scale.x, parts.scale.y, parts.scale.z};
    affine made = {.origin = parts.translation};
    for (int i = 0; i < 3; i++) {
        made.axes[i] = vec3_scale(quat_rotate(parts.rotation, coordinate_axis(i)), scales[i]);
    }
    return made;
}

bool placement_is_finite(placement parts) {
    return isfinite(vec3_length(parts.translation) + parts.rotation.w + vec3_length(parts.scale));
}

affine affine_from_frame(frame place) {
    return affine_from_placement((placement){place.position, place.rotation, {1, 1, 1}});
}

/* Each candidate is the quaternion times one of its own components; the longest loses least. */
static quat quat_from_axes(vec3 x, vec3 y, vec3 z) {
    const quat candidates[4] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                                {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    quat best = candidates[0];
    for (int i = 1; i < 4; i++) {
        best = quat_dot(candidates[i], candidates[i]) > quat_dot(best, best) ? candidates[i] : best;
    }
    return quat_unit(best);
}

/* A scale of zero leaves a direction open, and any will do. */
static vec3 unit_or(vec3 v, vec3 otherwise) {
    return isnormal(vec3_dot(v, v)) ? vec3_unit(v) : otherwise;
}

placement affine_to_placement(affine transform) {
    const vec3 *axes = transform.axes;
    vec3 y = unit_or(axes[1], coordinate_axis(1));
    vec3 x = unit_or(vec3_cross(y, vec3_unit(axes[2])), vec3_perpendicular(y));
    vec3 z = vec3_cross(x, y);
    return (placement){transform.origin,
                       quat_from_axes(x, y, z),
                       {vec3_dot(axes[0], x), vec3_dot(axes[1], y), vec3_dot(axes[2], z)}};
}

frame affine_to_frame(affine transform) {
    return (frame){transform.origin, affine_to_placement(transform).rotation};
}

static vec3 apply_axes(const vec3 *axes, vec3 v) {
    return vec3_add(vec3_add(vec3_scale(axes[0], v.x), vec3_scale(axes[1], v.y)),
                    vec3_scale(axes[2], v.z));
}

vec3 affine_apply(affine transform, vec3 point) {
    return vec3_add(transform.origin, apply_axes(transform.axes, point));
}

affine affine_mul(affine a, affine b) {
    affine product = {.origin = affine_apply(a, b.origin)};
    for (int i = 0; i < 3; i++) {
        product.axes[i] = apply_axes(a.axes, b.axes[i]);
    }
    return product;
}

double affine_determinant(affine transform) {
    return vec3_dot(transform.axes[0], vec3_cross(transform.axes[1], transform.axes[2]));
}

affine affine_inverse(affine transform) {
    vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = vec3_scale(vec3_cross(transform.axes[(i + 1) % 3], transform.axes[(i + 2) % 3]),
                             1 / affine_determinant(transform));
    }
    affine inverse = {{{rows[0].x, rows[1].x, rows[2].x},
                       {rows[0].y, rows[1].y, rows[2].y},
                       {rows[0].z, rows[1].z, rows[2].z}}};
    inverse.origin = vec3_scale(apply_axes(inverse.axes, transform.origin), -1);
    return inverse;
}

affine affine_moved_to(affine transform, frame place) {
    frame move = frame_mul(place, frame_inverse(affine_to_frame(transform)));
    return affine_mul(affine_from_frame(move), transform);
}

affine affine_read(const double *matrix) {
    return (affine){{vec3_read(matrix), vec3_read(matrix + 4), vec3_read(matrix + 8)},
                    vec3_read(matrix + 12)};
}

void affine_write(double *matrix, affine transform) {
    for (int i = 0; i < 4; i++) {
        vec3_write(matrix + 4 * i, i < 3 ? transform.axes[i] : transform.origin);
        matrix[4 * i + 3] = i == 3;
    }
}

bool affine_is_uniform(affine transform) {
    const double tolerance = 2e-4; /* of squared lengths; well above an exporter's rounding */
    double squared = vec3_dot(transform.axes[0], transform.axes[0]);
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < 3; j++) {
            double product = vec3_dot(transform.axes[i], transform.axes[j]);
            if (!(fabs(product - (i == j ? squared : 0)) <= tolerance * squared)) {
                return false;
            }
        }
    }
    return true;
}
