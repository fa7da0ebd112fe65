/* A sphere whose centre lies at depth d in the link, and whose radius is r, stands out from the
 * link by at most r - d. So holding a point p of the surface costs a centre c the excess
 * |p - c| - depth(c). Each point goes to the centre with the least, and the centres descend on the
 * largest. Spheres are added one at a time, each near a point that is held worst. */
#include "bench/tools/spheres/fit.h"

enum {
    CANDIDATES = 4 * FIT_SAMPLES, /* that the samples are chosen from */
    DESCENT_STEPS = 30,
    TRIALS = 2, /* places tried for a sphere */
    SHRINK_STEPS = 6
};

/* Points whose excess is within about this share of a sphere's largest pull on its centre. */
#define PULL_WIDTH 0.12

typedef struct candidate {
    vec3 point, normal;
    double apart; /* from the samples so far */
} candidate;

/* A third each in faces, on edges and at corners, since spheres miss the last two first. */
static candidate draw_candidate(const surface *skin, random_stream *stream, int index) {
    const triangle *face = surface_draw_triangle(skin, stream);
    uint64_t corner = random_bits(stream) % 3;
    vec3 edge = vec3_sub(face->corners[(corner + 1) % 3], face->corners[corner]);
    double along = index % 3 == 1 ? random_between(stream, 0, 1) : 0;
    vec3 point = index % 3 == 0 ? triangle_draw_point(face, stream)
                                : vec3_add(face->corners[corner], vec3_scale(edge, along));
    return (candidate){point, vec3_unit(triangle_normal(face)), HUGE_VAL};
}

/* Shrinks a ball that touches the surface at `point` until no other part of it is inside. */
static vec3 touching_centre(const surface *skin, vec3 point, vec3 direction, double least) {
    double radius = distance_between(skin->lower, skin->upper) / 2;
    for (int i = 0; i < SHRINK_STEPS; i++) {
        vec3 centre = vec3_add(point, vec3_scale(direction, radius));
        vec3 chord = vec3_sub(surface_nearest(skin, centre), point);
        double ahead = vec3_dot(chord, direction);
        if (ahead <= 0 || vec3_length(chord) < least) {
            break;
        }
        radius = fmin(radius, vec3_dot(chord, chord) / (2 * ahead));
    }
    return vec3_add(point, vec3_scale(direction, radius));
}

static vec3 inward_centre(const surface *skin, candidate at) {
    double least = 1e-3 * distance_between(skin->lower, skin->upper);
    for (int sign = -1; sign <= 1; sign += 2) {
        vec3 centre = touching_centre(skin, at.point, vec3_scale(at.normal, sign), least);
        if (surface_encloses(skin, centre)) {
            return centre;
        }
    }
    return at.point;
}

/* Each sample is the candidate that is farthest from those before it. */
static void choose_samples(sphere_fit *self) {
    candidate *candidates = NEW(NULL, candidate, CANDIDATES);
    random_stream stream = random_start(1, 0);
    for (int i = 0; i < CANDIDATES; i++) {
        candidates[i] = draw_candidate(self->skin, &stream, i);
    }
    const candidate *next = candidates;
    for (int s = 0; s < FIT_SAMPLES; s++) {
        self->samples[s] = next->point;
        self->inward[s] = inward_centre(self->skin, *next);
        next = candidates;
        for (candidate *each = candidates; each < candidates + CANDIDATES; each++) {
            vec3 offset = vec3_sub(each->point, self->samples[s]);
            double square = vec3_dot(offset, offset);
            each->apart = square < each->apart ? square : each->apart;
            next = each->apart > next->apart ? each : next;
        }
    }
    free(candidates);
}

/* Which sphere holds each sample, and at what excess. */
typedef struct holding {
    double depths[LINK_SPHERE_LIMIT];
    vec3 deeper[LINK_SPHERE_LIMIT]; /* the gradient of the depth */
    double largest[LINK_SPHERE_LIMIT];
    int holders[FIT_SAMPLES];
    double excesses[FIT_SAMPLES];
    double bulge;
} holding;

static void assign(holding *out, const sphere_fit *self, const vec3 *centres) {
    for (int k = 0; k < self->count; k++) {
        vec3 away = vec3_sub(centres[k], surface_nearest(self->skin, centres[k]));
        double sign = surface_encloses(self->skin, centres[k]) ? 1 : -1;
        out->depths[k] = sign * vec3_length(away);
        out->deeper[k] = vec3_scale(vec3_unit(away), sign);
    }
    memset(out->largest, 0, sizeof out->largest);
    out->bulge = 0;
    for (int s = 0; s < FIT_SAMPLES; s++) {
        double least = HUGE_VAL;
        int holder = 0;
        for (int k = 0; k < self->count; k++) {
            double excess = distance_between(self->samples[s], centres[k]) - out->depths[k];
            holder = excess < least ? k : holder;
            least = excess < least ? excess : least;
        }
        out->holders[s] = holder;
        out->excesses[s] = least;
        out->largest[holder] = least > out->largest[holder] ? least : out->largest[holder];
        out->bulge = least > out->bulge ? least : out->bulge;
    }
}

static void step_centres(vec3 *centres, const sphere_fit *self, const holding *now, double step) {
    vec3 pulls[LINK_SPHERE_LIMIT] = {{0}};
    double weights[LINK_SPHERE_LIMIT] = {0};
    for (int s = 0; s < FIT_SAMPLES; s++) {
        int k = now->holders[s];
        double lag = (now->largest[k] - now->excesses[s]) / (PULL_WIDTH * now->bulge);
        if (lag < 5) {
            vec3 towards = vec3_unit(vec3_sub(self->samples[s], centres[k]));
            pulls[k] = vec3_add(pulls[k], vec3_scale(towards, exp(-lag)));
            weights[k] += exp(-lag);
        }
    }
    for (int k = 0; k < self->count; k++) {
        if (weights[k] > 0) {
            vec3 descent = vec3_add(vec3_scale(pulls[k], 1 / weights[k]), now->deeper[k]);
            centres[k] = vec3_add(centres[k], vec3_scale(descent, step));
        }
    }
}

/* Keeps the best centres that it passes, if they beat the fit's own. */
static void descend(sphere_fit *self, vec3 *centres) {
    holding now;
    for (int i = 0; i <= DESCENT_STEPS; i++) {
        assign(&now, self, centres);
        if (now.bulge < self->bulge) {
            self->bulge = now.bulge;
            memcpy(self->centres, centres, (size_t)self->count * sizeof *centres);
        }
        step_centres(centres, self, &now, 0.6 * now.bulge * pow(0.04, (double)i / DESCENT_STEPS));
    }
}

sphere_fit *fit_start(arena *memory, const surface *skin) {
    sphere_fit *self = NEW(memory, sphere_fit, 1);
    self->skin = skin;
    self->count = 1;
    self->bulge = HUGE_VAL;
    choose_samples(self);
    vec3 centres[LINK_SPHERE_LIMIT] = {vec3_scale(vec3_add(skin->lower, skin->upper), 0.5)};
    descend(self, centres);
    return self;
}

/* Tries one sphere at the worst sample, and again once those near earlier trials are marked down.
 */
static void try_places(sphere_fit *self, int moved, holding *before) {
    vec3 old[LINK_SPHERE_LIMIT];
    memcpy(old, self->centres, sizeof old);
    for (int trial = 0; trial < TRIALS; trial++) {
        int worst = 0;
        for (int s = 1; s < FIT_SAMPLES; s++) {
            worst = before->excesses[s] > before->excesses[worst] ? s : worst;
        }
        vec3 centres[LINK_SPHERE_LIMIT];
        memcpy(centres, old, sizeof old);
        /* No ball inside touches a hole's rim, so there the holder is split. */
        vec3 towards = vec3_sub(self->samples[worst], old[before->holders[worst]]);
        bool has_inward = distance_between(self->inward[worst], self->samples[worst]) > 0;
        centres[moved] = has_inward || moved == before->holders[worst]
                             ? self->inward[worst]
                             : vec3_add(old[before->holders[worst]], vec3_scale(towards, 0.2));
        descend(self, centres);
        for (int s = 0; s < FIT_SAMPLES; s++) {
            before->excesses[s] = fmin(
                before->excesses[s], distance_between(self->samples[s], self->samples[worst]) / 3);
        }
    }
}

/* The sphere without which the largest excess would be least. */
static int least_needed(const sphere_fit *self, const holding *now) {
    double without[LINK_SPHERE_LIMIT] = {0};
    for (int s = 0; s < FIT_SAMPLES; s++) {
        double second = HUGE_VAL;
        for (int k = 0; k < self->count; k++) {
            double excess = distance_between(self->samples[s], self->centres[k]) - now->depths[k];
            second = k != now->holders[s] && excess < second ? excess : second;
        }
        without[now->holders[s]] = fmax(without[now->holders[s]], second);
    }
    int least = 0;
    for (int k = 1; k < self->count; k++) {
        least = without[k] < without[least] ? k : least;
    }
    return least;
}

/* A new sphere can leave an old one idle, which then gets another place. */
void fit_add_sphere(sphere_fit *self) {
    holding now;
    assign(&now, self, self->centres);
    self->bulge = HUGE_VAL;
    try_places(self, self->count++, &now);
    assign(&now, self, self->centres);
    try_places(self, least_needed(self, &now), &now);
}

typedef struct cover {
    ball *spheres;
    const double *depths;
    int count;
    double finest; /* the edge below which a triangle is not split */
} cover;

static double farthest_corner(const triangle *face, vec3 from) {
    return fmax(
        distance_between(face->corners[0], from),
        fmax(distance_between(face->corners[1], from), distance_between(face->corners[2], from)));
}

/* A sphere that holds a triangle's corners holds all of it. One that no sphere holds is halved,
 * and once it is small, the sphere with the least excess grows to hold it. */
static void cover_triangle(const cover *self, triangle face) {
    ball *best = self->spheres;
    double least = HUGE_VAL;
    for (int k = 0; k < self->count; k++) {
        double needed = farthest_corner(&face, self->spheres[k].centre);
        if (needed <= self->spheres[k].radius) {
            return;
        }
        best = needed - self->depths[k] < least ? &self->spheres[k] : best;
        least = fmin(least, needed - self->depths[k]);
    }
    int from = 0;
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        double length = distance_between(face.corners[i], face.corners[(i + 1) % 3]);
        from = length > longest ? i : from;
        longest = fmax(longest, length);
    }
    if (longest <= self->finest) {
        best->radius = farthest_corner(&face, best->centre);
        return;
    }
    for (int end = 0; end < 2; end++) {
        triangle half = face;
        half.corners[(from + end) % 3] =
            vec3_scale(vec3_add(face.corners[from], face.corners[(from + 1) % 3]), 0.5);
        cover_triangle(self, half);
    }
}

ball_list fit_finish(const sphere_fit *self, arena *memory, double step) {
    vec3 centres[LINK_SPHERE_LIMIT] = {{0}};
    for (int k = 0; k < self->count; k++) {
        vec3 steps = vec3_scale(self->centres[k], 1 / step);
        centres[k] = vec3_scale((vec3){round(steps.x), round(steps.y), round(steps.z)}, step);
    }
    holding held;
    assign(&held, self, centres);
    ball *spheres = NEW(memory, ball, self->count);
    for (int k = 0; k < self->count; k++) {
        spheres[k] = (ball){centres[k], held.largest[k] > 0 ? held.depths[k] + held.largest[k] : 0};
    }
    const surface *skin = self->skin;
    cover work = {spheres, held.depths, self->count,
                  distance_between(skin->lower, skin->upper) / 300};
    for (int i = 0; i < skin->triangles.count; i++) {
        cover_triangle(&work, skin->triangles.items[i]);
    }
    int kept = 0;
    for (int k = 0; k < self->count; k++) {
        if (spheres[k].radius > 0) {
            spheres[kept++] = (ball){spheres[k].centre, ceil(spheres[k].radius / step) * step};
        }
    }
    return (ball_list){spheres, kept};
}
