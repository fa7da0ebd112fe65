/* How solvers use the machine: threads, batch sizes, caches, and the arithmetic peak. */
#include "bench/report/figures/parts.h"
#include "solvers/core/registry.h"

typedef struct throughput_line {
    const variant_result *result;
    const char *name;
    int side;
    LIST(chart_point) points;
} throughput_line;

typedef LIST(throughput_line) line_list;

typedef throughput_rate_list rate_reader(arena *memory, store *from, int64_t variant_id);

/* A line for each variant and condition, which is the side that it is drawn on. */
static void read_lines(line_list *lines, variant_result_list variants, rate_reader *read_rates) {
    for (int i = 0; i < variants.count; i++) {
        const variant_result *result = variants.items[i];
        arena *memory = result->run->memory;
        throughput_line *line = NULL;
        throughput_rate_list rates = read_rates(memory, &result->run->store, result->variant.id);
        for (int k = 0; k < rates.count; k++) {
            throughput_rate rate = rates.items[k];
            if (!line || line->side != rate.condition) {
                APPEND(memory, *lines,
                       (throughput_line){result,
                                         formatted(memory, "%s, %s %s", result->name,
                                                   variant_isa_name(&result->variant),
                                                   precision_name(result->variant.precision)),
                                         rate.condition});
                line = &lines->items[lines->count - 1];
            }
            APPEND(memory, line->points, (chart_point){rate.setting, rate.per_second, NAN, NAN});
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

static void draw_lines(chart *self, const scenario_result *scenario, rate_reader *read_rates,
                       const char *const sides[2]) {
    line_list lines = {0};
    read_lines(&lines, scenario->variants, read_rates);
    read_lines(&lines, scenario->absent, read_rates);
    self->y = (axis){"Solves per second", QUANTITY_COUNT, .log = true};
    self->panel_width = 150;
    APPEND(self->memory, self->footnotes,
           "Measured by 'ikbench tune', on the problems of the tuning.");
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
            look style = build_look(self->memory, &builds, variant_isa_name(&each->result->variant),
                                    precision_name(each->result->variant.precision), 1);
            style.colour = solver_look(each->result).colour;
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
    draw_lines(self, scenario, store_read_rates_by_threads,
               (const char *const[]){"Free to move", "Pinned to cores"});
    return self;
}

chart *batch_chart(const scenario_result *scenario) {
    chart *self = chart_create(scenario->run->memory, "Batch size",
                               "Throughput against the problems in a batch, on the fewest threads "
                               "that were tried at several sizes. Each point is the median round.");
    self->x = (axis){"Problems in a batch", QUANTITY_COUNT, .log = true};
    draw_lines(self, scenario, store_read_rates_by_batch,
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
        stored_kernel_list timed = store_read_kernels(all->memory, &all->runs.items[r]->store);
        for (int i = 0; i < timed.count && timed.items[i].machine_id == timed.items[0].machine_id;
             i++) {
            const stored_kernel *each = &timed.items[i];
            int row = text_intern(all->memory, &kernels, each->name);
            if (row == self->y.categories.count) {
                chart_add_row(self, (category){kernels.items[row]});
            }
            layer *dot = chart_add_series(
                self, MARK_POINTS, build_look(all->memory, &builds, each->isa, each->precision, 1),
                formatted(all->memory, "%s %s", each->isa, each->precision));
            chart_add_point(self, dot, each->share_of_peak,
                            row + (dot->look.shape & FILLED ? -0.19 : 0.19));
            self->x.most = fmax(self->x.most, each->share_of_peak);
        }
    }
    return self;
}
