#include "bench/report/data/reach.h"

#include "base/csv.h"
#include "bench/store/verdict_cursor.h"

static cell_tally *tally_cells(const grid_layout *grid, const variant_result *result) {
    cell_tally *cells = NEW(result->run->memory, cell_tally, grid_cell_count(grid));
    verdict_cursor at = verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
    while (verdict_cursor_next(&at)) {
        cell_tally *cell = &cells[grid_cell_of(grid, (uint64_t)at.problem)];
        cell->poses++;
        cell->reached += at.verdict.outcome == OUTCOME_SOLVED;
        cell->unreachable += verdict_proved_unreachable(&at.verdict);
    }
    return cells;
}

const reach_map *reach_map_read(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    const grid_layout *grid = ranks->scenario->stored.grid;
    if (!grid || ranks->shown.count == 0) {
        return NULL;
    }
    reach_map *map = NEW(memory, reach_map, 1);
    *map = (reach_map){ranks, grid, NEW(memory, cell_tally *, ranks->shown.count)};
    for (int i = 0; i < ranks->shown.count; i++) {
        map->cells[i] = tally_cells(grid, ranks->shown.items[i]);
    }
    return map;
}

static const char **coordinate_texts(arena *memory, grid_axis along) {
    const char **texts = NEW(memory, const char *, along.cells);
    for (int i = 0; i < along.cells; i++) {
        texts[i] = formatted(memory, "%.10g", grid_coordinate(along, i));
    }
    return texts;
}

void reach_map_write_csv(FILE *out, const void *map) {
    const reach_map *self = map;
    const grid_layout *grid = self->grid;
    arena scratch = {0};
    const char **places[3];
    for (int i = 0; i < 3; i++) {
        places[i] = coordinate_texts(&scratch, grid->axes[i]);
    }
    fputs("solver,label,x,y,z,poses,reached,proved_unreachable,share\n", out);
    for (int i = 0; i < self->ranks->shown.count; i++) {
        const variant_result *result = self->ranks->shown.items[i];
        for (int cell = 0; cell < grid_cell_count(grid); cell++) {
            cell_tally each = self->cells[i][cell];
            csv_write_text(out, result->spec);
            fputc(',', out);
            csv_write_text(out, result->name);
            fprintf(out, ",%s,%s,%s,%d,%d,%d,", places[0][grid_index(grid, cell, 0)],
                    places[1][grid_index(grid, cell, 1)], places[2][grid_index(grid, cell, 2)],
                    each.poses, each.reached, each.unreachable);
            if (each.poses > 0) {
                fprintf(out, "%.6g", (double)each.reached / each.poses);
            }
            fputc('\n', out);
        }
    }
    arena_free(scratch);
}
