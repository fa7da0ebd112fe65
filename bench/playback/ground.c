/* The ground as heights on a grid, sampled from the terrain whatever its kind. */
#include "bench/judge/motion/drawing.h"
#include "bench/playback/figure.h"
#include "bench/playback/packing.h"

#define MARGIN 2.0 /* about the source's path */
#define FINEST_CELL 0.125
#define LEAST_RISER 0.01

enum { MOST_CELLS = 12000, MOST_LINES = 500 };

static vec3 on_line(vec3 through, vec3 axis, double along) {
    return vec3_add(vec3_across(through, axis), vec3_scale(axis, along));
}

/* A riser between two lines gets one on either side of it, so that it stands upright. */
static void add_riser(arena *memory, number_list *lines, const terrain *ground, vec3 through,
                      vec3 axis, double from, double to) {
    double before = terrain_height(ground, on_line(through, axis, from));
    double after = terrain_height(ground, on_line(through, axis, to));
    while (to - from > 1 / LENGTH_STEPS && fabs(after - before) > LEAST_RISER) {
        double middle = (from + to) / 2;
        double height = terrain_height(ground, on_line(through, axis, middle));
        if (fabs(height - before) > fabs(after - height)) {
            to = middle;
            after = height;
        } else {
            from = middle;
            before = height;
        }
    }
    if (fabs(after - before) > LEAST_RISER) {
        APPEND(memory, *lines, from);
        APPEND(memory, *lines, to);
    }
}

static number_list grid_lines(arena *memory, const terrain *ground, const vec3 corners[2],
                              vec3 axis, double cell) {
    number_list lines = {0};
    double first = floor(vec3_dot(corners[0], axis) / cell);
    int cells = (int)(ceil(vec3_dot(corners[1], axis) / cell) - first);
    for (int i = 0; i <= cells; i++) {
        APPEND(memory, lines, (first + i) * cell);
        if (i < cells) {
            add_riser(memory, &lines, ground, vec3_mix(corners[0], corners[1], 0.5), axis,
                      (first + i) * cell, (first + i + 1) * cell);
        }
    }
    return lines;
}

static json_t *lines_json(arena *memory, number_list lines) {
    int64_t *steps = NEW(memory, int64_t, lines.count);
    for (int i = 0; i < lines.count; i++) {
        steps[i] = quantised(lines.items[i] * LENGTH_STEPS);
    }
    return packed(steps, 1, lines.count);
}

static json_t *grid_json(const terrain *ground, const vec3 corners[2]) {
    vec3 size = vec3_sub(corners[1], corners[0]);
    double cell = FINEST_CELL;
    while (size.x * size.z > MOST_CELLS * cell * cell || fmax(size.x, size.z) > MOST_LINES * cell) {
        cell *= 2;
    }
    arena memory = {0};
    number_list xs = grid_lines(&memory, ground, corners, STAGE_ACROSS, cell);
    number_list zs = grid_lines(&memory, ground, corners, STAGE_FORWARD, cell);
    int64_t *heights = NEW(&memory, int64_t, xs.count * zs.count);
    bool is_level = true;
    for (int i = 0; i < xs.count * zs.count; i++) {
        vec3 at = {xs.items[i % xs.count], 0, zs.items[i / xs.count]};
        heights[i] = quantised(terrain_height(ground, at) * LENGTH_STEPS);
        is_level &= heights[i] == heights[0];
    }
    json_t *grid = is_level ? json_pack("{sf}", "level", (double)heights[0] / LENGTH_STEPS)
                            : json_pack("{si si so so so}", "columns", xs.count, "rows", zs.count,
                                        "x", lines_json(&memory, xs), "z", lines_json(&memory, zs),
                                        "heights", packed(heights, zs.count, xs.count));
    arena_free(memory);
    return grid;
}

void ground_describe(json_t *scene, const replay *played, int first_frame, int frames) {
    const clip_instance *instance = &played->instance;
    if (!replay_has_ground(played)) {
        return;
    }
    vec3 corners[2] = {{HUGE_VAL, 0, HUGE_VAL}, {-HUGE_VAL, 0, -HUGE_VAL}};
    for (int f = first_frame; f < first_frame + frames; f++) {
        vec3 at = replay_position(played, &played->source, f, replay_hips(played));
        corners[0] =
            (vec3){fmin(corners[0].x, at.x - MARGIN), 0, fmin(corners[0].z, at.z - MARGIN)};
        corners[1] =
            (vec3){fmax(corners[1].x, at.x + MARGIN), 0, fmax(corners[1].z, at.z + MARGIN)};
    }
    if (isfinite(vec3_distance(corners[0], corners[1]))) {
        json_object_set_new(scene, "ground", grid_json(&instance->ground, corners));
    }
    if (instance->has_table) {
        json_object_set_new(scene, "table",
                            json_pack("{s[fff] s[fff]}", "at", 0.0, instance->table.y - 0.045,
                                      instance->table.z + 0.19, "half", 0.6, 0.015, 0.25));
    }
}
