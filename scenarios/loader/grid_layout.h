/* Where a reach map's problems lie. Stored with the run, so that a report needs nothing else. */
#ifndef IKBENCH_LOADER_GRID_LAYOUT_H
#define IKBENCH_LOADER_GRID_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum { GRID_CELL_LIMIT = 10000000, GRID_ORIENTATION_LIMIT = 100000 };

typedef struct grid_axis {
    int cells;
    double first, step; /* of the cells' centres */
} grid_axis;

/* Cells are numbered along x, then y, then z. */
typedef struct grid_layout {
    grid_axis axes[3];
    int orientations; /* the problems in each cell */
    /* From one problem's cell to the next's. It has no factor in common with the count of cells,
     * and is large: the first problems, which are the ones timed, then sample the whole grid. */
    int stride;
    bool diagnoses;         /* the judge says why each miss missed, and searches for a pose */
    double metres_per_unit; /* 0 if unknown */
} grid_layout;

static inline int grid_cell_count(const grid_layout *grid) {
    return grid->axes[0].cells * grid->axes[1].cells * grid->axes[2].cells;
}

static inline int grid_cell_of(const grid_layout *grid, uint64_t problem) {
    uint64_t cells = (uint64_t)grid_cell_count(grid);
    return (int)(problem % cells * (uint64_t)grid->stride % cells);
}

/* How far along an axis a cell is, in cells. */
static inline int grid_index(const grid_layout *grid, int cell, int which) {
    for (int i = 0; i < which; i++) {
        cell /= grid->axes[i].cells;
    }
    return cell % grid->axes[which].cells;
}

/* What only rounding keeps from zero is zero. */
static inline double grid_coordinate(grid_axis along, double index) {
    double place = along.first + index * along.step;
    return place > -1e-9 * along.step && place < 1e-9 * along.step ? 0 : place;
}

#endif
