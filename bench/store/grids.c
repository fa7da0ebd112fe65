#include "bench/store/grids.h"

#include "bench/store/sql.h"

#define AXIS_VALUES(along) SQL_INT((along).cells), SQL_REAL((along).first), SQL_REAL((along).step)

void store_add_grid(store *into, int64_t scenario_id, const grid_layout *grid) {
    if (grid) {
        sql_do(into, "INSERT INTO grids VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(scenario_id), AXIS_VALUES(grid->axes[0]),
                          AXIS_VALUES(grid->axes[1]), AXIS_VALUES(grid->axes[2]),
                          SQL_INT(grid->orientations), SQL_INT(grid->stride),
                          SQL_INT(grid->diagnoses), SQL_REAL(grid->metres_per_unit)));
    }
}

const grid_layout *store_read_grid(arena *memory, store *from, int64_t scenario_id) {
    sql_rows row = sql_query(from,
                             "SELECT x_cells, x_first, x_step, y_cells, y_first, y_step, z_cells,"
                             " z_first, z_step, orientations, stride, diagnosed, metres_per_unit"
                             " FROM grids WHERE scenario = ?",
                             SQL_VALUES(SQL_INT(scenario_id)));
    if (!sql_next(&row)) {
        return NULL;
    }
    grid_layout *grid = NEW(memory, grid_layout, 1);
    for (int i = 0; i < 3; i++) {
        grid->axes[i] = (grid_axis){(int)column_integer(&row, 3 * i),
                                    column_number(&row, 3 * i + 1), column_number(&row, 3 * i + 2)};
    }
    grid->orientations = (int)column_integer(&row, 9);
    grid->stride = (int)column_integer(&row, 10);
    grid->diagnoses = column_integer(&row, 11);
    grid->metres_per_unit = column_number(&row, 12);
    sql_end(&row);
    return grid;
}
