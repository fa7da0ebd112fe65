#include "scenarios/characters/landscape.h"

#include "scenarios/formats/readers.h"

#define LARGEST_SIDE 1e6 /* metres of the stage */
#define SEAM 1e-9        /* by which triangles overlap, as a share of their size */

/* The grid is made coarser until long triangles no longer fill it. */
enum { MOST_CELLS_ACROSS = 1024, CELLS_PER_TRIANGLE = 16 };

/* Where a coordinate lies between two bounds, from 0 to `cells`. */
static double grid_place(double value, double lower, double upper, int cells) {
    return clamp_between((value - lower) / (upper - lower), 0, 1) * cells;
}

static int cell_along(double value, double lower, double upper, int cells) {
    return (int)fmin(grid_place(value, lower, upper, cells), cells - 1);
}

static double map_height(const landscape *self, vec3 at) {
    const height_map *map = &self->map;
    int column = cell_along(at.x, self->lower.x, self->upper.x, map->columns - 1);
    int row = cell_along(at.z, self->lower.z, self->upper.z, map->rows - 1);
    double across = grid_place(at.x, self->lower.x, self->upper.x, map->columns - 1) - column;
    double down = grid_place(at.z, self->lower.z, self->upper.z, map->rows - 1) - row;
    const uint16_t *above = map->samples + row * map->columns + column;
    const uint16_t *below = above + map->columns;
    return mix(mix(above[0], above[1], across), mix(below[0], below[1], across), down) *
           self->upper.y / HEIGHT_MAP_WHITE;
}

/* Twice the signed area of three points, seen from above. */
static double level_area(vec3 a, vec3 b, vec3 c) {
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a)).y;
}

/* Minus infinity beside the triangle. */
static double triangle_height(const triangle *face, vec3 at) {
    const vec3 *corners = face->corners;
    double whole = level_area(corners[0], corners[1], corners[2]);
    double height = 0;
    for (int i = 0; i < 3; i++) {
        double share = level_area(at, corners[(i + 1) % 3], corners[(i + 2) % 3]) / whole;
        if (share < -SEAM) {
            return -HUGE_VAL;
        }
        height += share * corners[i].y;
    }
    return height;
}

static double mesh_height(const landscape *self, vec3 at) {
    at.x = clamp_between(at.x, self->lower.x, self->upper.x);
    at.z = clamp_between(at.z, self->lower.z, self->upper.z);
    int cell = cell_along(at.z, self->lower.z, self->upper.z, self->side) * self->side +
               cell_along(at.x, self->lower.x, self->upper.x, self->side);
    double height = self->lower.y;
    for (int i = self->cell_starts[cell]; i < self->cell_starts[cell + 1]; i++) {
        height = fmax(height, triangle_height(&self->triangles.items[self->cell_members[i]], at));
    }
    return height;
}

double landscape_height(const landscape *self, vec3 point) {
    vec3 at = frame_apply(self->from_stage, point);
    return (self->map.samples ? map_height : mesh_height)(self, at) - self->from_stage.position.y;
}

bool landscape_spans(const landscape *self, vec3 point) {
    vec3 at = frame_apply(self->from_stage, point);
    return at.x >= self->lower.x && at.x <= self->upper.x && at.z >= self->lower.z &&
           at.z <= self->upper.z;
}

static void bounds_include(vec3 *lower, vec3 *upper, const triangle *face) {
    for (int i = 0; i < 3; i++) {
        vec3 at = face->corners[i];
        *lower = (vec3){fmin(lower->x, at.x), fmin(lower->y, at.y), fmin(lower->z, at.z)};
        *upper = (vec3){fmax(upper->x, at.x), fmax(upper->y, at.y), fmax(upper->z, at.z)};
    }
}

typedef struct cell_block {
    int first_column, first_row, columns, count;
} cell_block;

static cell_block cells_under(const landscape *self, int face) {
    vec3 lower = self->upper;
    vec3 upper = self->lower;
    bounds_include(&lower, &upper, &self->triangles.items[face]);
    int column = cell_along(lower.x, self->lower.x, self->upper.x, self->side);
    int row = cell_along(lower.z, self->lower.z, self->upper.z, self->side);
    int columns = cell_along(upper.x, self->lower.x, self->upper.x, self->side) - column + 1;
    int rows = cell_along(upper.z, self->lower.z, self->upper.z, self->side) - row + 1;
    return (cell_block){column, row, columns, columns * rows};
}

static int *cell_start(const landscape *self, cell_block block, int index) {
    return self->cell_starts + (block.first_row + index / block.columns) * self->side +
           block.first_column + index % block.columns;
}

static size_t count_members(const landscape *self) {
    size_t count = 0;
    for (int face = 0; face < self->triangles.count; face++) {
        count += (size_t)cells_under(self, face).count;
    }
    return count;
}

/* A counting sort of the triangles by cell. */
static ikb_status index_triangles(landscape *self, ikb_error *error) {
    self->side = (int)fmin(sqrt(self->triangles.count), MOST_CELLS_ACROSS);
    while (count_members(self) > (size_t)self->triangles.count * CELLS_PER_TRIANGLE) {
        self->side /= 2;
    }
    int cells = self->side * self->side;
    self->cell_members = TRY_NEW(&self->memory, int, count_members(self));
    self->cell_starts = TRY_NEW(&self->memory, int, cells + 1);
    TRY(arena_status(&self->memory, error));
    for (int face = 0; face < self->triangles.count; face++) {
        cell_block block = cells_under(self, face);
        for (int i = 0; i < block.count; i++) {
            ++*cell_start(self, block, i);
        }
    }
    for (int cell = 1; cell <= cells; cell++) {
        self->cell_starts[cell] += self->cell_starts[cell - 1];
    }
    for (int face = 0; face < self->triangles.count; face++) {
        cell_block block = cells_under(self, face);
        for (int i = 0; i < block.count; i++) {
            self->cell_members[--*cell_start(self, block, i)] = face;
        }
    }
    return IKB_OK;
}

static bool is_wall(const triangle *face) {
    const vec3 *corners = face->corners;
    vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return !(fabs(normal.y) > 1e-6 * vec3_length(normal));
}

/* Brings the triangles into the landscape's space, and drops those that nothing can stand on. */
static void take_triangles(landscape *self, quat turn, double scale) {
    int kept = 0;
    self->lower = (vec3){HUGE_VAL, HUGE_VAL, HUGE_VAL};
    self->upper = vec3_scale(self->lower, -1);
    for (int i = 0; i < self->triangles.count; i++) {
        triangle face = self->triangles.items[i];
        for (int k = 0; k < 3; k++) {
            face.corners[k] = vec3_scale(quat_rotate(turn, face.corners[k]), scale);
        }
        if (!is_wall(&face)) {
            bounds_include(&self->lower, &self->upper, &face);
            self->triangles.items[kept++] = face;
        }
    }
    self->triangles.count = kept;
}

/* A `terrain` key, while it is read. */
typedef struct terrain_request {
    const setting *keys; /* NULL where it is only a path */
    const setting *file;
    const stage *space;
    length_units units;
} terrain_request;

static ikb_status refuse_key(const terrain_request *wanted, const char *key, const char *kind,
                             ikb_error *error) {
    const setting *value = setting_get(wanted->keys, key);
    return value ? SETTING_FAIL(value, error, "does not apply to %s", kind) : IKB_OK;
}

typedef struct mesh_space {
    double metres_per_unit, up[3];
} mesh_space;

/* Leaves alone what the file does not say. Assimp applies a COLLADA file's unit, but not an FBX's.
 */
static ikb_status read_stated_space(mesh_space *space, const char *path, ikb_error *error) {
    bool is_gltf = path_ends_with(path, ".glb") || path_ends_with(path, ".gltf");
    if (is_gltf) {
        vec3_write(space->up, STAGE_UP);
    }
    if (is_gltf || path_ends_with(path, ".dae")) {
        space->metres_per_unit = 1;
    }
    if (path_ends_with(path, ".fbx")) {
        asset *file = NULL;
        TRY(asset_read(&file, path, NULL, error));
        space->metres_per_unit =
            file->metres_per_unit > 0 ? file->metres_per_unit : space->metres_per_unit;
        vec3_write(space->up, quat_rotate(quat_inverse(quat_read(file->to_y_up)), STAGE_UP));
        asset_destroy(file);
    }
    return IKB_OK;
}

static ikb_status read_mesh(landscape *self, const terrain_request *wanted, ikb_error *error) {
    static const double metres[] = {1, 0.01, 0.001};
    const char *path = wanted->file->text;
    quat axes = wanted->space->world.rotation;
    vec3 rig_up = quat_rotate(axes, STAGE_UP);
    mesh_space own = {wanted->units.metres_per_unit, {rig_up.x, rig_up.y, rig_up.z}};
    int unit = -1;
    TRY(refuse_key(wanted, "size", "a mesh, which has a size of its own", error));
    SETTING_TRY(wanted->file, error, read_stated_space(&own, path, error));
    TRY(setting_choice(&unit, setting_get(wanted->keys, "unit"), WORDS("m", "cm", "mm"), error));
    TRY(setting_direction(own.up, setting_get(wanted->keys, "up"), error));
    SETTING_TRY(wanted->file, error, mesh_read(&self->triangles, &self->memory, path, error));
    double scale = (unit < 0 ? own.metres_per_unit : metres[unit]) / wanted->units.metres_per_unit;
    take_triangles(self,
                   quat_mul(quat_inverse(axes), quat_between(vec3_unit(vec3_read(own.up)), rig_up)),
                   scale / wanted->space->units_per_metre);
    if (self->triangles.count == 0) {
        return SETTING_FAIL(wanted->file, error,
                            "%s: every face is upright; say which axis of the mesh is up, as in "
                            "terrain: {file: FILE, up: z}",
                            path);
    }
    return index_triangles(self, error);
}

static ikb_status read_map(landscape *self, const terrain_request *wanted, ikb_error *error) {
    const setting *given = setting_get(wanted->keys, "size");
    TRY(refuse_key(wanted, "unit", "a height map, whose 'size' takes units", error));
    TRY(refuse_key(wanted, "up", "a height map, which lies under the figure", error));
    SETTING_TRY(wanted->file, error,
                height_map_read(&self->map, &self->memory, wanted->file->text, error));
    if (!given || given->kind != SETTING_LIST || given->count != 3) {
        return SETTING_FAIL(given ? given : wanted->file, error,
                            "a height map needs its width, its depth and the height of white, as "
                            "in --terrain-size 20m,20m,2m or size: [20m, 20m, 2m]");
    }
    double size[3];
    TRY(setting_point(size, given, wanted->units, error));
    vec3 sides = vec3_scale(vec3_read(size), 1 / wanted->space->units_per_metre);
    if (!(fmin(sides.x, fmin(sides.y, sides.z)) > 0 && vec3_length(sides) < LARGEST_SIDE)) {
        return SETTING_FAIL(given, error, "each length must be above 0, and under 1000 km");
    }
    self->lower = (vec3){-sides.x / 2, 0, -sides.y / 2};
    self->upper = (vec3){sides.x / 2, sides.z, sides.y / 2};
    return IKB_OK;
}

ikb_status landscape_read(landscape *self, const setting *given, const stage *space,
                          double metres_per_unit, ikb_error *error) {
    terrain_request wanted = {given->kind == SETTING_TEXT ? NULL : given, given, space,
                              (length_units){metres_per_unit}};
    double position[3] = {0};
    double turn = 0;
    *self = (landscape){0};
    TRY(setting_keys(wanted.keys, WORDS("file", "size", "unit", "up", "position", "turn"), error));
    TRY(wanted.keys ? setting_require(&wanted.file, given, "file", error) : IKB_OK);
    TRY(setting_expect(wanted.file, SETTING_TEXT, error));
    TRY(setting_point(position, setting_get(wanted.keys, "position"), wanted.units, error));
    TRY(setting_angle(&turn, setting_get(wanted.keys, "turn"), error));
    vec3 origin = stage_from_world(space, frame_shift(vec3_read(position))).position;
    self->from_stage = frame_inverse((frame){origin, quat_about(STAGE_UP, turn)});
    return (path_is_height_map(wanted.file->text) ? read_map : read_mesh)(self, &wanted, error);
}

void landscape_free(landscape *self) {
    arena_free(self->memory);
    *self = (landscape){0};
}
