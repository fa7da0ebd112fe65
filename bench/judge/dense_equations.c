/* Each goal adds s'K t for every two freedoms of its chains, whose motions are s and t. A freedom
 * that carries its target counts negatively, and a follower counts towards its leader. The free
 * part of that matrix is factored by Cholesky's method. */
#include "bench/judge/dense_equations.h"

/* A freedom in a goal's chains. */
typedef struct chain_entry {
    int driver;
    screw motion; /* per step of the driver */
} chain_entry;

struct dense_equations {
    const model *model;
    size_t size;
    double *whole, *factor; /* size by size; the factor has only the unknowns' rows and columns */
    int *unknowns;
    size_t unknown_count;
    const bool *held;
    double *solution;
    chain_entry *chain;
};

dense_equations *dense_equations_create(const model *of, arena *memory) {
    size_t size = (size_t)of->freedom_count;
    dense_equations *self = TRY_NEW(memory, dense_equations, 1);
    if (self) {
        *self = (dense_equations){.model = of,
                                  .size = size,
                                  .whole = TRY_NEW(memory, double, size *size),
                                  .factor = TRY_NEW(memory, double, size *size),
                                  .unknowns = TRY_NEW(memory, int, size),
                                  .solution = TRY_NEW(memory, double, size),
                                  .chain = TRY_NEW(memory, chain_entry, size)};
    }
    return self;
}

/* Gives their number. The freedoms above both ends cancel, and are left out. */
static int list_chains(dense_equations *self, const posture *at, const ikb_goal *goal) {
    const model *of = self->model;
    int ends[] = {of->bodies[goal->tip].last_freedom,
                  goal->relative_to < 0 ? -1 : of->bodies[goal->relative_to].last_freedom};
    int count = 0;
    while (ends[0] != ends[1]) {
        int side = ends[1] > ends[0];
        const freedom *each = &of->freedoms[ends[side]];
        chain_entry *entry = &self->chain[count++];
        *entry = (chain_entry){.driver = each->driver};
        screw_add(&entry->motion, &at->freedoms[ends[side]].motion,
                  side == 0 ? each->ratio : -each->ratio);
        ends[side] = model_parent_freedom(of, ends[side]);
    }
    return count;
}

static void add_goal(dense_equations *self, const posture *at, int goal) {
    int count = list_chains(self, at, ikb_task_goal(self->model->task, goal));
    for (const chain_entry *a = self->chain; a < self->chain + count; a++) {
        screw load = {{0}};
        for (int row = 0; row < 6; row++) {
            screw_add(&load, &at->goal_springs[goal].rows[row], a->motion.at[row]);
        }
        double *line = self->whole + (size_t)a->driver * self->size;
        for (const chain_entry *b = self->chain; b < self->chain + count; b++) {
            line[b->driver] += screw_dot(&load, &b->motion);
        }
    }
}

static double inner_product(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* A pivot that rounding has eaten is kept positive, so that the step still leads downhill. */
static void factor_unknowns(dense_equations *self) {
    for (size_t row = 0; row < self->unknown_count; row++) {
        const double *given = self->whole + (size_t)self->unknowns[row] * self->size;
        double *line = self->factor + row * self->size;
        for (size_t k = 0; k < row; k++) {
            const double *above = self->factor + k * self->size;
            line[k] = (given[self->unknowns[k]] - inner_product(line, above, k)) / above[k];
        }
        double diagonal = given[self->unknowns[row]];
        line[row] = sqrt(greater(diagonal - inner_product(line, line, row), 1e-14 * diagonal));
    }
}

void dense_equations_factor(dense_equations *self, const posture *at, const bool *held,
                            double per_load, double least) {
    const model *of = self->model;
    memset(self->whole, 0, self->size * self->size * sizeof *self->whole);
    for (int g = 0; g < of->goal_count; g++) {
        add_goal(self, at, g);
    }
    self->held = held;
    self->unknown_count = 0;
    for (int i = 0; i < of->freedom_count; i++) {
        const freedom *each = &of->freedoms[i];
        self->whole[(size_t)each->driver * (self->size + 1)] +=
            each->ratio * each->ratio * (per_load * at->loads[each->branch] + least);
        if (each->driver == i && !held[i]) {
            self->unknowns[self->unknown_count++] = i;
        }
    }
    factor_unknowns(self);
}

void dense_equations_solve(const dense_equations *self, double *steps, const double *slopes,
                           double scale) {
    double *x = self->solution;
    for (size_t row = 0; row < self->unknown_count; row++) {
        const double *given = self->whole + (size_t)self->unknowns[row] * self->size;
        const double *line = self->factor + row * self->size;
        double force = scale * slopes[self->unknowns[row]];
        for (size_t i = 0; i < self->size; i++) {
            force -= self->held[i] ? given[i] * steps[i] : 0;
        }
        x[row] = (force - inner_product(line, x, row)) / line[row];
    }
    for (size_t row = self->unknown_count; row-- > 0;) {
        const double *line = self->factor + row * self->size;
        steps[self->unknowns[row]] = x[row] /= line[row];
        for (size_t k = 0; k < row; k++) {
            x[k] -= line[k] * x[row];
        }
    }
    for (size_t i = 0; i < self->size; i++) {
        const freedom *each = &self->model->freedoms[i];
        steps[i] = each->ratio * steps[each->driver];
    }
}
