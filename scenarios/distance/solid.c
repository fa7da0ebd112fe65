#include "scenarios/distance/solid.h"

rigid_frame rigid_frame_of(const ikb_transform *transform) {
    return (rigid_frame){matrix_at(transform->rotation), vector_at(transform->position)};
}

rigid_frame rigid_frame_on(const rigid_frame *carrier, const rigid_frame *own) {
    return (rigid_frame){product(&carrier->frame, &own->frame),
                         plus(carrier->position, apply(&carrier->frame, own->position))};
}

solid solid_of(const ikb_shape *shape) {
    solid self = {.place = rigid_frame_of(&shape->frame), .is_sphere = shape->kind == IKB_SPHERE};
    if (shape->kind == IKB_BOX) {
        self.half = vector_at(shape->half);
    } else {
        self.half.z = self.is_sphere ? 0 : shape->half[2];
        *(shape->kind == IKB_CYLINDER ? &self.disc : &self.ball) = shape->radius;
    }
    self.bound = sqrt(dot(self.half, self.half) + self.disc * self.disc) + self.ball;
    return self;
}

/* From a box about the origin. An infinite half takes that axis out of the reckoning. */
static separation box_to_point(vector half, vector point) {
    vector beyond = {fabs(point.x) - half.x, fabs(point.y) - half.y, fabs(point.z) - half.z};
    double most = greater(greater(beyond.x, beyond.y), beyond.z);
    separation found = {most, {0, 0, 1}};
    if (most > 0) {
        vector outside = {greater(beyond.x, 0), greater(beyond.y, 0), greater(beyond.z, 0)};
        found.distance = norm(outside);
        found.direction = divided(outside, found.distance);
    } else if (most == beyond.x) {
        found.direction = (vector){1, 0, 0};
    } else if (most == beyond.y) {
        found.direction = (vector){0, 1, 0};
    }
    found.direction =
        (vector){copysign(found.direction.x, point.x), copysign(found.direction.y, point.y),
                 copysign(found.direction.z, point.z)};
    return found;
}

/* A cylinder is a rectangle in the plane through its axis and the point. */
static separation cylinder_to_point(const solid *self, vector point) {
    double radial = norm((vector){point.x, point.y, 0});
    vector outwards = radial > 0 ? divided(point, radial) : (vector){1, 0, 0};
    separation flat =
        box_to_point((vector){self->disc, HUGE_VAL, self->half.z}, (vector){radial, 0, point.z});
    flat.direction =
        (vector){outwards.x * flat.direction.x, outwards.y * flat.direction.x, flat.direction.z};
    return flat;
}

separation solid_to_point(const solid *self, vector point) {
    vector local = unapply(&self->place.frame, minus(point, self->place.position));
    separation core =
        self->disc > 0 ? cylinder_to_point(self, local) : box_to_point(self->half, local);
    return (separation){core.distance - self->ball, apply(&self->place.frame, core.direction)};
}

vector solid_support(const solid *self, vector unit) {
    vector own = unapply(&self->place.frame, unit);
    vector corner = {copysign(self->half.x, own.x), copysign(self->half.y, own.y),
                     copysign(self->half.z, own.z)};
    double radial = hypot(own.x, own.y);
    vector rim = scaled((vector){own.x, own.y, 0}, radial > 0 ? self->disc / radial : 0);
    vector point = plus(plus(corner, rim), scaled(own, self->ball));
    return plus(self->place.position, apply(&self->place.frame, point));
}

/* ---- Closest points ---- */

/* Two shapes that touch, in a plane that parts them. */
typedef struct touch {
    solid shapes[2];
    rigid_frame plane;
    double extent;
    double at[2]; /* a point of the plane */
} touch;

static vector touch_point(const touch *self) {
    return plus(self->plane.position,
                apply(&self->plane.frame, (vector){self->at[0], self->at[1], 0}));
}

/* The greater distance to the two shapes is convex over the plane, and zero where they meet. This
 * minimises it over the coordinates from `axis` on, by golden sections, and leaves `at` there. */
static double settle(touch *self, int axis) {
    if (axis == 2) {
        vector point = touch_point(self);
        return greater(solid_to_point(&self->shapes[0], point).distance,
                       solid_to_point(&self->shapes[1], point).distance);
    }
    const double golden = 0.6180339887498949;
    double behind = -self->extent;
    double ahead = self->extent;
    double best_at = self->at[axis] = ahead + golden * (behind - ahead);
    double best = settle(self, axis + 1);
    for (int i = 0; i < 64; i++) {
        double probe = self->at[axis] = best_at + (1 - golden) * (ahead - best_at);
        double value = settle(self, axis + 1);
        if (value < best) {
            behind = best_at;
            best_at = probe;
            best = value;
        } else {
            ahead = behind;
            behind = probe;
        }
    }
    self->at[axis] = best_at;
    return settle(self, axis + 1);
}

void solid_closest_points(vector points[2], const solid *first, const solid *second) {
    separation apart = solid_separation(first, second, HUGE_VAL);
    vector across = scaled(apart.direction, apart.distance);
    if (first->is_sphere) {
        points[0] = plus(first->place.position, scaled(apart.direction, first->ball));
    } else if (second->is_sphere) {
        points[0] =
            minus(second->place.position, scaled(apart.direction, second->ball + apart.distance));
    } else {
        vector face = scaled(apart.direction, solid_half_width(first, apart.direction));
        touch moved = {{*first, *second},
                       {frame_around(apart.direction), plus(first->place.position, face)},
                       first->bound};
        moved.shapes[1].place.position = minus(second->place.position, across);
        settle(&moved, 0);
        points[0] = touch_point(&moved);
    }
    points[1] = plus(points[0], across);
}
