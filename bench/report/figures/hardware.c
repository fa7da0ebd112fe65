/* How solvers use the machine: threads, batch sizes, caches, and the arithmetic peak. */
#include "bench/report/data/query.h"
#include "bench/report/figures/parts.h"

/* The median round of each setting of the variant ?1, on the first machine that has any. */
#define SETTINGS                                                                                   \
    "WITH rounds AS (SELECT *, ROW_NUMBER() OVER setting AS place, COUNT(*) OVER (setting ROWS "   \
    "BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS total FROM throughput_points "        \
    "WHERE variant = ?1 AND machine = (SELECT MIN(machine) FROM throughput_points) "               \
    "WINDOW setting AS (PARTITION BY threads, pinned, batch, cache ORDER BY ns_per_solve)), "      \
    "settings AS (SELECT threads, pinned, batch, cache, 1e9 / AVG(ns_per_solve) AS rate "          \
    "FROM rounds WHERE 2 * place BETWEEN total AND total + 2 GROUP BY 1, 2, 3, 4) "

typedef struct throughput_line {
    const variant_result *variant;
    const char *name;
    int side;
    LIST(chart_point) points;
} throughput_line;

typedef LIST(throughput_line) line_list;

/* `sql` gives the panel (0 or 1), x and the rate. */
static void read_lines(line_list *lines, variant_list variants, const char *sql) {
    for (int i = 0; i < variants.count; i++) {
        const variant_result *variant = variants.items[i];
        arena *memory = variant->run->memory;
        throughput_line *line = NULL;
        query rows = query_start(variant->run, sql, variant->id);
        while (query_next(&rows)) {
            if (!line || line->side != query_integer(&rows, 0)) {
                APPEND(memory, *lines,
                       (throughput_line){variant,
                                         formatted(memory, "%s, %s %s", variant->name, variant->isa,
                                                   variant->precision),
                                         (int)query_integer(&rows, 0)});
                line = &lines->items[lines->count - 1];
            }
            APPEND(memory, line->points,
                   (chart_point){query_number(&rows, 1), query_number(&rows, 2), NAN, NAN});
        }
    }
}

static void add_tick(chart *self, double place) {
    for (int i = 0; i < self->x.ticks.count; i++) {
        if (self->x.ticks.items[i] == place) {
            return;
        }
    }
    APPEND(self->memory, self->x.ticks, place);
    sort_numbers(self->x.ticks.items, self->x.ticks.count);
}

static void draw_lines(chart *self, const scenario_result *scenario, const char *sql,
                       const char *const sides[2]) {
    line_list lines = {0};
    read_lines(&lines, scenario->variants, sql);
    read_lines(&lines, scenario->absent, sql);
    self->y = (axis){"Solves per second", QUANTITY_COUNT, .log = true};
    self->panel_width = 150;
    text_list builds = {0};
    text_list names = {0};
    for (int side = 0; side < 2; side++) {
        const panel *drawn = NULL;
        for (int i = 0; i < lines.count; i++) {
            const throughput_line *each = &lines.items[i];
            if (each->side != side || each->points.count < 2) {
                continue;
            }
            drawn = drawn ? drawn : chart_add_panel(self, sides[side]);
            look style =
                build_look(self->memory, &builds, each->variant->isa, each->variant->precision, 1);
            style.colour = solver_look(each->variant).colour;
            style.dash = numbered_look(text_intern(self->memory, &names, each->name)).dash;
            layer *line = chart_add_series(self, MARK_LINE, style, each->name);
            for (int k = 0; k < each->points.count; k++) {
                APPEND(self->memory, line->points, each->points.items[k]);
                add_tick(self, each->points.items[k].x);
            }
        }
    }
}

chart *threads_chart(const scenario_result *scenario) {
    chart *self = chart_create(scenario->run->memory, "Threads",
                               "Throughput against threads, with warm caches and the largest batch "
                               "size. Each point is the median round.");
    self->x = (axis){"Threads", QUANTITY_COUNT, .log = true};
    draw_lines(self, scenario,
               SETTINGS "SELECT pinned != 0, threads, MAX(rate) FROM settings WHERE cache = 'warm' "
                        "AND batch = (SELECT MAX(batch) FROM settings) GROUP BY 1, 2 ORDER BY 1, 2",
               (const char *const[]){"Free to move", "Pinned to cores"});
    return self;
}

chart *batch_chart(const scenario_result *scenario) {
    chart *self = chart_create(scenario->run->memory, "Batch size",
                               "Throughput against the problems in a batch, on the fewest threads "
                               "that were tried at several sizes. Each point is the median round.");
    self->x = (axis){"Problems in a batch", QUANTITY_COUNT, .log = true};
    draw_lines(self, scenario,
               SETTINGS "SELECT cache = 'cold', batch, MAX(rate) FROM settings WHERE threads = "
                        "(SELECT threads FROM settings GROUP BY 1 HAVING COUNT(DISTINCT batch) > 1 "
                        "ORDER BY 1 LIMIT 1) GROUP BY 1, 2 ORDER BY 1, 2",
               (const char *const[]){"Warm caches", "Cold caches"});
    return self;
}

chart *kernels_chart(const results *all) {
    chart *self = chart_create(all->memory, "Kernels",
                               "Each kernel's rate of floating-point operations, as a share of the "
                               "peak measured for the same instruction set and precision.");
    self->x = (axis){"Share of the arithmetic peak", QUANTITY_RATE, .most = 1};
    self->ruled = true;
    text_list builds = {0};
    for (int r = 0; r < all->runs.count && self->y.categories.count == 0; r++) {
        text_list kernels = {0};
        query rows = query_start(all->runs.items[r],
                                 "SELECT name, isa, precision, flops / ns / peak_flops_per_ns FROM "
                                 "kernels WHERE machine = (SELECT MIN(machine) FROM kernels)",
                                 0);
        while (query_next(&rows)) {
            int row = text_intern(all->memory, &kernels, query_text(&rows, 0, ""));
            if (row == self->y.categories.count) {
                chart_add_row(self, (category){kernels.items[row]});
            }
            const char *isa = query_text(&rows, 1, "");
            const char *precision = query_text(&rows, 2, "");
            layer *dot = chart_add_series(self, MARK_POINTS,
                                          build_look(all->memory, &builds, isa, precision, 1),
                                          formatted(all->memory, "%s %s", isa, precision));
            chart_add_point(self, dot, query_number(&rows, 3),
                            row + (dot->look.shape & FILLED ? -0.19 : 0.19));
            self->x.most = fmax(self->x.most, query_number(&rows, 3));
        }
    }
    return self;
}
