/* The damped step from the dense Jacobian A: dq = A' (A A' + damping)^-1 e. Mimic joints and
 * relative goals need it, because they tie distant parts of the tree together. */
#include "solvers/core/error.h"
#include "solvers/linear/damped.h"
#include "solvers/linear/lapack.h"
#include "solvers/linear/packed.h"

/* From this many rows, LAPACK on one lane at a time beats the plain loops across all of them. */
enum { LAPACK_FROM_ROWS = LANES == 1 ? 12 : 24 + 4 * LANES };

typedef struct dense_workspace {
    int rows, columns;
    wide *matrix, *residual, *row_damping;
    wide *normal;                               /* across lanes: packed */
    real *lane_matrix, *lane_normal, *lane_rhs; /* for LAPACK: column-major */
} dense_workspace;

static dense_workspace *fill_system(damped *self) {
    dense_workspace *work = self->workspace;
    const model *m = &self->jacobian.wave->model;
    jacobian_dense(&self->jacobian, work->matrix, work->residual);
    if (self->shapes) {
        jacobian_shape_column(work->residual, m, self->shapes);
        for (int f = 0; f < work->columns; f++) {
            jacobian_shape_column(work->matrix + (size_t)f * (size_t)work->rows, m, self->shapes);
        }
    }
    for (int g = 0, row = 0; g < m->goal_count; g++) {
        for (int k = 0; k < 3 * (m->goals[g].has_position + m->goals[g].has_rotation); k++) {
            work->row_damping[row++] = self->damping[g];
        }
    }
    return work;
}

/* From the solution, which has replaced the residual. */
static void take_step(damped *self, const dense_workspace *work) {
    for (int f = 0; f < work->columns; f++) {
        const wide *column = work->matrix + (size_t)f * (size_t)work->rows;
        self->jacobian.step[f] =
            dot_rows(column, work->residual, work->rows) * wsqrt(self->jacobian.inverse_weight[f]);
    }
}

static void solve_across_lanes(damped *self) {
    dense_workspace *work = fill_system(self);
    memset(work->normal, 0, (size_t)TRIANGLE(work->rows) * sizeof(wide));
    for (int row = 0; row < work->rows; row++) {
        wide *line = work->normal + TRIANGLE(row);
        line[row] = work->row_damping[row];
        for (int f = 0; f < work->columns; f++) {
            const wide *column = work->matrix + (size_t)f * (size_t)work->rows;
            wide entry = column[row];
            for (int k = 0; k <= row; k++) {
                line[k] = madd(entry, column[k], line[k]);
            }
        }
    }
    solve_packed(work->normal, work->residual, work->rows);
    take_step(self, work);
}

#if BUILT_LAPACK
static void solve_with_lapack(damped *self) {
    dense_workspace *work = fill_system(self);
    int rows = work->rows;
    for (int lane = 0; lane < LANES; lane++) {
        for (size_t i = 0; i < (size_t)rows * (size_t)work->columns; i++) {
            work->lane_matrix[i] = lane_get(&work->matrix[i], lane);
        }
        BLAS(syrk)
        (CblasColMajor, CblasLower, CblasNoTrans, rows, work->columns, 1, work->lane_matrix, rows,
         0, work->lane_normal, rows);
        for (int row = 0; row < rows; row++) {
            work->lane_normal[(size_t)row * (size_t)(rows + 1)] +=
                lane_get(&work->row_damping[row], lane);
            work->lane_rhs[row] = lane_get(&work->residual[row], lane);
        }
        bool solved = LAPACK(posv)(LAPACK_COL_MAJOR, 'L', rows, 1, work->lane_normal, rows,
                                   work->lane_rhs, rows) == 0;
        for (int row = 0; row < rows; row++) {
            lane_set(&work->residual[row], lane, solved ? work->lane_rhs[row] : 0);
        }
    }
    take_step(self, work);
}
#endif

ikb_status damped_use_dense(damped *self, backend choice, ikb_error *error) {
    wave *w = self->jacobian.wave;
    dense_workspace *work = self->workspace = ARENA_NEW(&w->memory, dense_workspace, 1);
    if (!work) {
        return FAIL_MEMORY(error);
    }
    work->rows = jacobian_row_count(&w->model);
    work->columns = w->model.freedom_count;
    size_t rows = (size_t)work->rows;
    work->matrix = ARENA_NEW(&w->memory, wide, rows * (size_t)work->columns);
    work->residual = ARENA_NEW(&w->memory, wide, rows);
    work->row_damping = ARENA_NEW(&w->memory, wide, rows);
#if BUILT_LAPACK
    if (choice == BACKEND_LAPACK || (choice == BACKEND_AUTO && work->rows >= LAPACK_FROM_ROWS)) {
        work->lane_matrix = ARENA_NEW(&w->memory, real, rows * (size_t)work->columns);
        work->lane_normal = ARENA_NEW(&w->memory, real, rows * rows);
        work->lane_rhs = ARENA_NEW(&w->memory, real, rows);
        self->solve = solve_with_lapack;
        return IKB_OK;
    }
#endif
    if (choice == BACKEND_LAPACK) {
        return FAIL(error, IKB_UNSUPPORTED, "this build has no LAPACK");
    }
    work->normal = ARENA_NEW(&w->memory, wide, TRIANGLE(rows));
    self->solve = solve_across_lanes;
    return IKB_OK;
}
