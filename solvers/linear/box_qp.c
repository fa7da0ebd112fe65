/* The primal active-set method. Starting from x = 0, which is feasible, each pass
 *
 *   1. finds the minimum over the free variables, with the others held on their bounds;
 *   2. moves towards it, and holds the first variable that meets a bound on the way;
 *   3. having arrived, frees the held variable that is pulled hardest into the box.
 *
 * When none is pulled inwards, x meets the Karush-Kuhn-Tucker conditions. The objective never
 * rises, and x never leaves the box. Every lane has its own held set: a held variable's row and
 * column become those of the identity, so that all lanes factor a matrix of the same size. */
#include "solvers/linear/box_qp.h"

#include "solvers/linear/packed.h"

void box_qp_init(box_qp *self, int size, arena *memory) {
    *self = (box_qp){.size = size,
                     .hessian = ARENA_NEW(memory, wide, TRIANGLE(size)),
                     .reduced = ARENA_NEW(memory, wide, TRIANGLE(size))};
    wide **vectors[] = {&self->gradient, &self->lower, &self->upper,    &self->x,
                        &self->side,     &self->slope, &self->direction};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        *vectors[i] = ARENA_NEW(memory, wide, size);
    }
}

LANE_INLINE mask is_free(const box_qp *self, int i) {
    return less(wabs(self->side[i]), splat(1));
}

/* slope = g - Hx, the direction in which the objective falls. */
static void find_slope(box_qp *self) {
    for (int i = 0; i < self->size; i++) {
        const wide *line = self->hessian + TRIANGLE(i);
        self->slope[i] = self->gradient[i] - dot_rows(line, self->x, i + 1);
        for (int k = 0; k < i; k++) {
            self->slope[k] = nmadd(line[k], self->x[i], self->slope[k]);
        }
    }
}

static void find_direction(box_qp *self) {
    for (int i = 0; i < self->size; i++) {
        mask row_is_free = is_free(self, i);
        for (int k = 0; k <= i; k++) {
            self->reduced[LOWER(i, k)] =
                pick(row_is_free & is_free(self, k), self->hessian[LOWER(i, k)], splat(k == i));
        }
        self->direction[i] = pick(row_is_free, self->slope[i], splat(0));
    }
    solve_packed(self->reduced, self->direction, self->size);
}

LANE_INLINE wide bound_ahead(const box_qp *self, int i) {
    return pick(less(self->direction[i], splat(0)), self->lower[i], self->upper[i]);
}

LANE_INLINE mask is_index(wide index, int i) {
    return less(wabs(index - (real)i), splat(1));
}

/* Gives the lanes that a bound has stopped. */
static mask move(box_qp *self, mask lanes) {
    wide share = splat(1);
    wide stopper = splat(-1);
    for (int i = 0; i < self->size; i++) {
        wide room = wabs(bound_ahead(self, i) - self->x[i]);
        wide length = wabs(self->direction[i]);
        mask stops = less(room, share * length);
        share = pick(stops, room / length, share);
        stopper = pick(stops, splat((real)i), stopper);
    }
    for (int i = 0; i < self->size; i++) {
        mask stops = lanes & is_index(stopper, i);
        wide moved =
            wclamp(madd(self->direction[i], share, self->x[i]), self->lower[i], self->upper[i]);
        self->x[i] = pick(stops, bound_ahead(self, i), pick(lanes, moved, self->x[i]));
        self->side[i] = pick(stops, times_sign(splat(1), self->direction[i]), self->side[i]);
    }
    return lanes & less(splat(-1), stopper);
}

/* Gives the lanes that have freed a variable. A pull within the rounding of g is none. */
static mask release(box_qp *self, mask lanes) {
    wide hardest = splat(0);
    wide freed = splat(-1);
    for (int i = 0; i < self->size; i++) {
        wide pull =
            nmadd(self->side[i], self->slope[i], wabs(self->gradient[i]) * (-16 * REAL_EPSILON));
        mask is_harder = less(hardest, pull) & less(self->lower[i], self->upper[i]);
        hardest = pick(is_harder, pull, hardest);
        freed = pick(is_harder, splat((real)i), freed);
    }
    for (int i = 0; i < self->size; i++) {
        self->side[i] = pick(lanes & is_index(freed, i), splat(0), self->side[i]);
    }
    return lanes & less(splat(-1), freed);
}

void box_qp_solve(box_qp *self, mask wanted) {
    for (int i = 0; i < self->size; i++) {
        self->x[i] = self->side[i] = splat(0);
        self->slope[i] = self->gradient[i];
    }
    /* Only rounding could keep a lane going for so long. */
    int most_passes = 8 + 6 * self->size;
    for (int pass = 0; pass < most_passes && any(wanted); pass++) {
        find_direction(self);
        mask stopped = move(self, wanted);
        find_slope(self);
        wanted = stopped | release(self, wanted & unless(stopped));
    }
}
