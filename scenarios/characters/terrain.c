#include "scenarios/characters/terrain.h"

#include "scenarios/characters/landscape.h"

#define TOE_LENGTH 0.08
#define LEAST_ROOM 0.16    /* for a sole, each way from the middle of a tread */
#define FOOTHOLD_STEP 0.01 /* between the places that are tried for a sole */
#define ROUGHNESS_COST 20  /* how far a sole moves, for each length that it would stick up or in */
#define EDGE_ROOM 0.02     /* that it leaves before its toes and behind its heel */

enum { FOOTHOLD_STEPS = 18, SOLE_SAMPLES = 16 };

terrain terrain_create(terrain_kind kind, double step, random_stream *stream) {
    terrain self = {.kind = kind};
    double size = random_between(stream, 0, 1);
    double steepness = random_between(stream, 0, 1);
    self.phase = random_between(stream, 0, 2 * PI);
    if (terrain_has_steps(&self)) {
        self.tread = fmax(step, mix(0.36, 0.42, size));
        self.rise = kind == TERRAIN_UP ? mix(0.11, 0.17, steepness) : -mix(0.09, 0.14, steepness);
    } else if (kind == TERRAIN_UNEVEN) {
        self.tread = mix(2.2, 3.2, size);
        self.rise = mix(0.05, 0.08, steepness);
    }
    return self;
}

bool terrain_has_steps(const terrain *self) {
    return self->kind == TERRAIN_UP || self->kind == TERRAIN_DOWN;
}

double terrain_height(const terrain *self, vec3 point) {
    if (self->own) {
        return landscape_height(self->own, point);
    }
    if (terrain_has_steps(self)) {
        return self->rise * round(point.z / self->tread);
    }
    if (self->kind == TERRAIN_FLAT) {
        return 0;
    }
    double along = 2 * PI * point.z / self->tread + self->phase;
    double across = 2 * PI * point.x / self->tread;
    return self->rise * (sin(along) + 0.5 * sin(0.6 * along + 1.7 * across));
}

static double slope_between(const terrain *self, vec3 from, vec3 to) {
    return (terrain_height(self, to) - terrain_height(self, from)) / vec3_distance(from, to);
}

/* How far the ground between two points strays from a straight line. */
static double roughness(const terrain *self, vec3 from, vec3 to) {
    double first = terrain_height(self, from);
    double last = terrain_height(self, to);
    double most = 0;
    for (int i = 1; i < SOLE_SAMPLES; i++) {
        double share = (double)i / SOLE_SAMPLES;
        most = fmax(
            most, fabs(terrain_height(self, vec3_mix(from, to, share)) - mix(first, last, share)));
    }
    return most;
}

/* A user's terrain may have edges anywhere, so a sole moves along its own length to be off them. */
static vec3 smoothest_place(const terrain *self, vec3 point, vec3 heel, vec3 ball) {
    vec3 forward = vec3_unit(vec3_sub(ball, heel));
    vec3 back = vec3_sub(heel, vec3_scale(forward, EDGE_ROOM));
    vec3 front = vec3_add(ball, vec3_scale(forward, TOE_LENGTH + EDGE_ROOM));
    vec3 best = point;
    double least = HUGE_VAL;
    for (int step = -FOOTHOLD_STEPS; step <= FOOTHOLD_STEPS; step++) {
        vec3 tried = vec3_add(point, vec3_scale(forward, step * FOOTHOLD_STEP));
        double cost =
            fabs(step * FOOTHOLD_STEP) +
            ROUGHNESS_COST * roughness(self, vec3_add(tried, back), vec3_add(tried, front));
        best = cost < least ? tried : best;
        least = fmin(least, cost);
    }
    return best;
}

/* Beside an edge, the side that is nearer to level counts. */
static double camber_at(const terrain *self, vec3 point, vec3 side) {
    if (!self->own) {
        return slope_between(self, vec3_sub(point, side), vec3_add(point, side));
    }
    double before = slope_between(self, vec3_sub(point, side), point);
    double after = slope_between(self, point, vec3_add(point, side));
    return fabs(before) < fabs(after) ? before : after;
}

frame terrain_foothold(const terrain *self, vec3 point, vec3 heel, vec3 ball) {
    if (terrain_has_steps(self)) {
        double toe = ball.z + TOE_LENGTH * vec3_unit(ball).z;
        double middle = self->tread * round((point.z + (heel.z + toe) / 2) / self->tread);
        /* A deep tread has room to spare, which keeps a low swing clear of the risers. */
        double room = LEAST_ROOM + (self->tread / 2 - LEAST_ROOM) / 4;
        point.z = clamp_between(point.z, middle - room - fmin(heel.z, toe),
                                middle + room - fmax(heel.z, toe));
        point.y = terrain_height(self, point);
        return frame_shift(point);
    }
    point = self->own ? smoothest_place(self, point, heel, ball) : point;
    /* The plane through the ground under the heel and the ball, tilted with the ground between. */
    vec3 forward = vec3_unit(vec3_sub(ball, heel));
    vec3 side = vec3_scale(vec3_cross(STAGE_UP, forward), 0.04);
    double climb = slope_between(self, vec3_add(point, heel), vec3_add(point, ball));
    double camber = camber_at(self, point, side);
    vec3 uphill = vec3_add(vec3_scale(forward, climb), vec3_scale(vec3_unit(side), camber));
    point.y = terrain_height(self, vec3_add(point, heel)) + climb * vec3_length(heel);
    return (frame){point, quat_between(STAGE_UP, vec3_unit(vec3_sub(STAGE_UP, uphill)))};
}
