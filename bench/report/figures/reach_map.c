#include "bench/report/figures/reach_map.h"

#include "bench/report/figures/parts.h"
#include "solvers/core/error.h"

/* More than these would make a page slow, and show no more on it. */
enum { MOST_SOLVERS = 3, MOST_SLICES = 12, MOST_TILES = 24000 };

static const char *const axis_names[] = {"x", "y", "z"};

/* Which slices of the grid a figure shows. */
typedef struct map_view {
    const reach_map *map;
    int across, up, through; /* axes */
    int block;               /* a tile pools this many cells each way */
    LIST(int) slices;
} map_view;

static const char *unit_name(const grid_layout *grid) {
    static const struct {
        double metres;
        const char *name;
    } units[] = {{1, "m"}, {0.01, "cm"}, {0.001, "mm"}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (fabs(grid->metres_per_unit / units[i].metres - 1) < 1e-9) {
            return units[i].name;
        }
    }
    return "rig units";
}

/* An axis of one cell takes its width from another. */
static double cell_width(const map_view *view, int which) {
    const grid_axis *axes = view->map->grid->axes;
    double other = fmax(axes[view->across].step, axes[view->up].step);
    return axes[which].step > 0 ? axes[which].step
           : other > 0          ? other
                                : view->map->ranks->scenario->stored.reach / 10;
}

static axis length_axis(const map_view *view, int which) {
    const grid_layout *grid = view->map->grid;
    grid_axis along = grid->axes[which];
    double half = cell_width(view, which) / 2;
    return (axis){formatted(view->map->ranks->scenario->run->memory, "%s (%s)", axis_names[which],
                            unit_name(grid)),
                  QUANTITY_NUMBER, .least = along.first - half,
                  .most = grid_coordinate(along, along.cells - 1) + half};
}

static cell_tally pool_block(const map_view *view, const cell_tally *cells, int slice, int column,
                             int row) {
    const grid_axis *axes = view->map->grid->axes;
    const int strides[] = {1, axes[0].cells, axes[0].cells * axes[1].cells};
    cell_tally sum = {0};
    for (int j = row; j < row + view->block && j < axes[view->up].cells; j++) {
        for (int i = column; i < column + view->block && i < axes[view->across].cells; i++) {
            cell_tally each = cells[slice * strides[view->through] + j * strides[view->up] +
                                    i * strides[view->across]];
            sum.poses += each.poses;
            sum.reached += each.reached;
            sum.unreachable += each.unreachable;
        }
    }
    return sum;
}

static bool is_coloured(cell_tally cell) {
    return cell.unreachable < cell.poses;
}

static void draw_slice(chart *self, const map_view *view, int solver, int slice) {
    const grid_layout *grid = view->map->grid;
    grid_axis across = grid->axes[view->across];
    grid_axis up = grid->axes[view->up];
    chart_add_panel(self,
                    formatted(self->memory, "%s = %.4g %s", axis_names[view->through],
                              grid_coordinate(grid->axes[view->through], slice), unit_name(grid)));
    layer *tiles =
        chart_add_layer(self, MARK_TILES, (look){INK}, view->map->ranks->shown.items[solver]->name);
    tiles->tile_width = view->block * cell_width(view, view->across);
    tiles->tile_height = view->block * cell_width(view, view->up);
    double middle = (view->block - 1) / 2.0;
    for (int row = 0; row < up.cells; row += view->block) {
        for (int column = 0; column < across.cells; column += view->block) {
            cell_tally sum = pool_block(view, view->map->cells[solver], slice, column, row);
            if (is_coloured(sum)) {
                APPEND(self->memory, tiles->points,
                       (chart_point){grid_coordinate(across, column + middle),
                                     grid_coordinate(up, row + middle),
                                     (double)sum.reached / sum.poses, NAN});
            }
        }
    }
}

static bool is_reached(cell_tally cell) {
    return cell.reached > 0;
}

/* Evenly spaced over the slices that have such a cell, for a solver that is drawn. */
static bool choose_slices(map_view *view, int most, bool (*wanted)(cell_tally)) {
    const reach_map *map = view->map;
    arena *memory = map->ranks->scenario->run->memory;
    int count = map->grid->axes[view->through].cells;
    bool *has_one = NEW(memory, bool, count);
    for (int solver = 0; solver < map->ranks->shown.count && solver < MOST_SOLVERS; solver++) {
        for (int cell = 0; cell < grid_cell_count(map->grid); cell++) {
            has_one[grid_index(map->grid, cell, view->through)] |= wanted(map->cells[solver][cell]);
        }
    }
    LIST(int) found = {0};
    for (int slice = 0; slice < count; slice++) {
        if (has_one[slice]) {
            APPEND(memory, found, slice);
        }
    }
    int last = found.count - 1;
    int gap = last < 0 ? 1 : last / most + 1;
    for (int i = last % gap / 2; i <= last; i += gap) {
        APPEND(memory, view->slices, found.items[i]);
    }
    return found.count > 0;
}

static void add_footnotes(chart *self, const map_view *view) {
    const ranking *ranks = view->map->ranks;
    const grid_layout *grid = view->map->grid;
    double all = (double)grid_cell_count(grid) * grid->orientations;
    bool is_partial = false;
    text_list left_out = {0};
    for (int i = 0; i < ranks->shown.count; i++) {
        is_partial = is_partial || ranks->shown.items[i]->quality.problems < all;
        if (i >= MOST_SOLVERS) {
            APPEND(self->memory, left_out, ranks->shown.items[i]->name);
        }
    }
    APPEND(self->memory, self->footnotes,
           formatted(
               self->memory,
               "%d of %s of %d × %d × %d cells, with %s%s in each cell%s. Blank: every target "
               "%s. Elsewhere a miss may be the solver's.",
               view->slices.count, counted(self->memory, grid->axes[view->through].cells, "slice"),
               grid->axes[0].cells, grid->axes[1].cells, grid->axes[2].cells,
               is_partial ? "up to " : "", counted(self->memory, grid->orientations, "target"),
               view->block > 1 ? formatted(self->memory, ", drawn in blocks of %d × %d",
                                           view->block, view->block)
                               : "",
               is_partial ? "that was tried, if any, is proved unreachable"
                          : "is proved unreachable"));
    note_collision_model(self, ranks->scenario);
    note_lacking(self, "but in the table of cells", left_out);
}

static chart *slices_chart(map_view view, const char *title, int most_slices) {
    const ranking *ranks = view.map->ranks;
    const grid_axis *axes = view.map->grid->axes;
    chart *self = chart_create(
        ranks->scenario->run->memory, title,
        "The share of each cell's targets that the solver reached, as the judge confirmed. It is a "
        "lower bound on the share that the rig can reach.");
    if (!choose_slices(&view, most_slices, is_reached)) {
        choose_slices(&view, most_slices, is_coloured);
    }
    view.block = 1;
    while (ceil((double)axes[view.across].cells / view.block) *
               ceil((double)axes[view.up].cells / view.block) * view.slices.count >
           MOST_TILES) {
        view.block++;
    }
    self->x = length_axis(&view, view.across);
    self->y = length_axis(&view, view.up);
    self->colour = (axis){"Share reached", QUANTITY_RATE, .least = 0, .most = 1};
    self->panel_width = 84;
    self->aspect = 1;
    self->equal_scale = true;
    for (int solver = 0; solver < ranks->shown.count && solver < MOST_SOLVERS; solver++) {
        chart_add_group(self, ranks->shown.items[solver]->name);
        for (int i = 0; i < view.slices.count; i++) {
            draw_slice(self, &view, solver, view.slices.items[i]);
        }
    }
    add_footnotes(self, &view);
    return self;
}

void section_add_reach_map(section *into, const ranking *ranks) {
    const reach_map *map = reach_map_read(ranks);
    if (!map) {
        return;
    }
    const map_view from_above = {map, 0, 1, 2};
    const map_view from_the_side = {map, 0, 2, 1};
    const map_view from_the_front = {map, 1, 2, 0};
    const grid_axis *axes = map->grid->axes;
    bool is_upright = axes[2].cells > 1 && (axes[0].cells == 1 || axes[1].cells == 1);
    map_view main_view = !is_upright          ? from_above
                         : axes[1].cells == 1 ? from_the_side
                                              : from_the_front;
    into->tab = "Reach map";
    section_add_chart(into, "reach", slices_chart(main_view, "Reach map", MOST_SLICES));
    if (!is_upright && axes[2].cells > 1) {
        section_add_chart(into, "reach-side", slices_chart(from_the_side, "From the side", 1));
    }
    const char *name = section_attach_csv(into, "cells", reach_map_write_csv, map);
    section_add_text(into, BLOCK_REMARK,
                     formatted(into->document->memory, "Every cell is in tables/%s.csv.", name));
}

const char *undiagnosed_remark(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    const variant_result *best = ranks->shown.items[0];
    for (int i = 1; i < ranks->shown.count; i++) {
        const variant_result *each = ranks->shown.items[i];
        best = each->quality.solved.value > best->quality.solved.value ? each : best;
    }
    double reached = best->quality.outcomes[OUTCOME_SOLVED];
    return formatted(memory,
                     "%s reached %s. It missed %s not proved unreachable, where no solution may "
                     "exist. On a map the judge seeks neither a solution nor the cause of a miss, "
                     "so there is no local-minima rate.",
                     best->name, counted(memory, reached, "target"),
                     counted(memory, best->quality.attainable - reached, "target"));
}
