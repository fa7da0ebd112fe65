#include "bench/tools/spheres/surface.h"

enum { LEAF_TRIANGLES = 4, ENCLOSED_ESCAPES = SURFACE_RAYS / 4 };

typedef struct surface_node {
    vec3 lower, upper;
    int first, count;
    int second_child; /* the first comes next in the list; 0 in a leaf */
} surface_node;

vec3 triangle_normal(const triangle *self) {
    const vec3 *p = self->corners;
    return vec3_scale(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])), 0.5);
}

static vec3 triangle_centre(const triangle *self) {
    const vec3 *p = self->corners;
    return vec3_scale(vec3_add(vec3_add(p[0], p[1]), p[2]), 1.0 / 3);
}

static int compare_along(const void *one, const void *other, void *direction) {
    double ahead =
        vec3_dot(vec3_sub(triangle_centre(one), triangle_centre(other)), *(vec3 *)direction);
    return (ahead > 0) - (ahead < 0);
}

static surface_node bound_triangles(const triangle *triangles, int first, int count) {
    vec3 start = triangles[first].corners[0];
    surface_node node = {.lower = start, .upper = start, .first = first, .count = count};
    for (const triangle *each = triangles + first; each < triangles + first + count; each++) {
        for (const vec3 *p = each->corners; p < each->corners + 3; p++) {
            node.lower = (vec3){fmin(node.lower.x, p->x), fmin(node.lower.y, p->y),
                                fmin(node.lower.z, p->z)};
            node.upper = (vec3){fmax(node.upper.x, p->x), fmax(node.upper.y, p->y),
                                fmax(node.upper.z, p->z)};
        }
    }
    return node;
}

static void add_nodes(surface *self, arena *memory, int first, int count) {
    int index = self->nodes.count;
    surface_node node = bound_triangles(self->triangles.items, first, count);
    APPEND(memory, self->nodes, node);
    if (count <= LEAF_TRIANGLES) {
        return;
    }
    vec3 size = vec3_sub(node.upper, node.lower);
    double longest = fmax(size.x, fmax(size.y, size.z));
    vec3 direction = {size.x == longest, size.y == longest, size.z == longest};
    qsort_r(self->triangles.items + first, (size_t)count, sizeof(triangle), compare_along,
            &direction);
    add_nodes(self, memory, first, count / 2);
    self->nodes.items[index].second_child = self->nodes.count;
    add_nodes(self, memory, first + count / 2, count - count / 2);
}

/* A large triangle is also tried near each corner. */
static bool lies_buried(const surface *self, const triangle *face) {
    vec3 centre = triangle_centre(face);
    bool is_large = vec3_length(triangle_normal(face)) > surface_area(self) / 2000;
    for (int i = 0; is_large && i < 3; i++) {
        if (!surface_encloses(
                self, vec3_add(centre, vec3_scale(vec3_sub(face->corners[i], centre), 0.7)))) {
            return false;
        }
    }
    return surface_encloses(self, centre);
}

vec3 spread_direction(int index, int count) {
    double height = 1 - (2 * index + 1.0) / count;
    double angle = (index + 0.5) * PI * (3 - sqrt(5));
    double across = sqrt(1 - height * height);
    return (vec3){across * cos(angle), across * sin(angle), height};
}

surface surface_create(arena *memory, triangle_list triangles) {
    surface self = {.triangles = triangles, .areas = NEW(memory, double, triangles.count)};
    add_nodes(&self, memory, 0, triangles.count);
    self.lower = self.nodes.items[0].lower;
    self.upper = self.nodes.items[0].upper;
    double sum = 0;
    for (int i = 0; i < triangles.count; i++) {
        self.areas[i] = sum += vec3_length(triangle_normal(&triangles.items[i]));
    }
    /* Out of order, so that the first few rays already go every way. */
    for (int i = 0; i < SURFACE_RAYS; i++) {
        self.rays[i] = spread_direction(i * 11 % SURFACE_RAYS, SURFACE_RAYS);
    }
    self.is_buried = NEW(memory, bool, triangles.count);
    for (int i = 0; i < triangles.count; i++) {
        self.is_buried[i] = lies_buried(&self, &triangles.items[i]);
    }
    return self;
}

typedef struct nearest_search {
    vec3 point, best;
    double least_square;
} nearest_search;

static void offer(nearest_search *search, vec3 candidate) {
    vec3 apart = vec3_sub(candidate, search->point);
    if (vec3_dot(apart, apart) < search->least_square) {
        search->least_square = vec3_dot(apart, apart);
        search->best = candidate;
    }
}

/* The nearest point is on an edge that the point lies beyond, or else straight below it. */
static void search_triangle(nearest_search *search, const triangle *self) {
    vec3 normal = triangle_normal(self);
    bool is_above = true;
    for (int i = 0; i < 3; i++) {
        vec3 edge = vec3_sub(self->corners[(i + 1) % 3], self->corners[i]);
        vec3 offset = vec3_sub(search->point, self->corners[i]);
        if (vec3_dot(vec3_cross(edge, offset), normal) <= 0) {
            double along = vec3_dot(offset, edge);
            double share = along <= 0 ? 0 : along / fmax(along, vec3_dot(edge, edge));
            offer(search, vec3_add(self->corners[i], vec3_scale(edge, share)));
            is_above = false;
        }
    }
    if (is_above) {
        double height = vec3_dot(vec3_sub(search->point, self->corners[0]), normal);
        offer(search,
              vec3_sub(search->point, vec3_scale(normal, height / vec3_dot(normal, normal))));
    }
}

static double beyond(double value, double lower, double upper) {
    return value < lower ? lower - value : value > upper ? value - upper : 0;
}

static double square_to_box(const surface_node *node, vec3 point) {
    vec3 gap = {beyond(point.x, node->lower.x, node->upper.x),
                beyond(point.y, node->lower.y, node->upper.y),
                beyond(point.z, node->lower.z, node->upper.z)};
    return vec3_dot(gap, gap);
}

static void search_node(nearest_search *search, const surface *self, const surface_node *node) {
    if (node->second_child == 0) {
        for (int i = node->first; i < node->first + node->count; i++) {
            if (!self->is_buried[i]) {
                search_triangle(search, &self->triangles.items[i]);
            }
        }
        return;
    }
    const surface_node *children[] = {node + 1, &self->nodes.items[node->second_child]};
    double squares[] = {square_to_box(children[0], search->point),
                        square_to_box(children[1], search->point)};
    for (int turn = 0; turn < 2; turn++) {
        int child = turn ^ (squares[1] < squares[0]);
        if (squares[child] < search->least_square) {
            search_node(search, self, children[child]);
        }
    }
}

vec3 surface_nearest(const surface *self, vec3 point) {
    nearest_search search = {point, point, HUGE_VAL};
    search_node(&search, self, self->nodes.items);
    return search.best;
}

typedef struct ray {
    vec3 origin, direction;
    vec3 inverse; /* of each of the direction's components */
} ray;

/* It does when it passes each edge on the same side, and the triangle's plane lies ahead. */
static bool ray_hits_triangle(const ray *line, const triangle *face) {
    vec3 a = vec3_sub(face->corners[0], line->origin);
    vec3 b = vec3_sub(face->corners[1], line->origin);
    vec3 c = vec3_sub(face->corners[2], line->origin);
    vec3 across = vec3_cross(b, c);
    double volume = vec3_dot(a, across);
    return volume != 0 && volume * vec3_dot(line->direction, across) >= 0 &&
           volume * vec3_dot(line->direction, vec3_cross(c, a)) >= 0 &&
           volume * vec3_dot(line->direction, vec3_cross(a, b)) >= 0;
}

static void narrow_span(double span[2], double one, double other) {
    double enters = one < other ? one : other;
    double leaves = one < other ? other : one;
    span[0] = enters > span[0] ? enters : span[0];
    span[1] = leaves < span[1] ? leaves : span[1];
}

static bool ray_hits(const ray *line, const surface *self, const surface_node *node) {
    vec3 lower = vec3_sub(node->lower, line->origin);
    vec3 upper = vec3_sub(node->upper, line->origin);
    double span[] = {0, HUGE_VAL};
    narrow_span(span, lower.x * line->inverse.x, upper.x * line->inverse.x);
    narrow_span(span, lower.y * line->inverse.y, upper.y * line->inverse.y);
    narrow_span(span, lower.z * line->inverse.z, upper.z * line->inverse.z);
    if (span[0] > span[1]) {
        return false;
    }
    if (node->second_child > 0) {
        return ray_hits(line, self, node + 1) ||
               ray_hits(line, self, &self->nodes.items[node->second_child]);
    }
    for (int i = node->first; i < node->first + node->count; i++) {
        if (ray_hits_triangle(line, &self->triangles.items[i])) {
            return true;
        }
    }
    return false;
}

/* Each ray starts just off the point, which may lie on a triangle. */
bool surface_encloses(const surface *self, vec3 point) {
    double lead = 1e-5 * distance_between(self->lower, self->upper);
    int escapes = square_to_box(self->nodes.items, point) > 0 ? SURFACE_RAYS : 0;
    for (int i = 0; i < SURFACE_RAYS && escapes <= ENCLOSED_ESCAPES; i++) {
        vec3 way = self->rays[i];
        ray line = {vec3_add(point, vec3_scale(way, lead)), way, {1 / way.x, 1 / way.y, 1 / way.z}};
        escapes += !ray_hits(&line, self, self->nodes.items);
    }
    return escapes <= ENCLOSED_ESCAPES;
}

const triangle *surface_draw_triangle(const surface *self, random_stream *stream) {
    double area = random_between(stream, 0, surface_area(self));
    int lower = 0;
    for (int upper = self->triangles.count - 1; lower < upper;) {
        int middle = (lower + upper) / 2;
        if (self->areas[middle] > area) {
            upper = middle;
        } else {
            lower = middle + 1;
        }
    }
    return &self->triangles.items[lower];
}

vec3 triangle_draw_point(const triangle *self, random_stream *stream) {
    const vec3 *p = self->corners;
    double outward = sqrt(random_between(stream, 0, 1));
    vec3 far = vec3_add(p[1], vec3_scale(vec3_sub(p[2], p[1]), random_between(stream, 0, 1)));
    return vec3_add(p[0], vec3_scale(vec3_sub(far, p[0]), outward));
}
