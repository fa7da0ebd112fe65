#include "bench/report/charts/points.h"

#include "base/csv.h"
#include "solvers/core/error.h"

static const char *category_name(const axis *along, double place) {
    int index = (int)lround(place);
    return index >= 0 && index < along->categories.count ? along->categories.items[index].name : "";
}

static void write_value(FILE *out, double value) {
    fputc(',', out);
    if (isfinite(value)) {
        fprintf(out, "%.7g", value);
    }
}

static void write_points(FILE *out, const chart *owner, const char *panel_name, const layer *self) {
    bool gap = false;
    for (int i = 0, written = 0; i < self->points.count; i++) {
        chart_point point = self->points.items[i];
        gap = gap || (isnan(point.x) && written > 0);
        if (!point_is_drawn(owner, point)) {
            continue;
        }
        fprintf(out, "%s%.7g,%.7g", gap ? "\n" : "", point.x, point.y);
        write_value(out, point.low);
        write_value(out, point.high);
        const char *names[] = {panel_name, self->name, category_name(&owner->x, point.x),
                               category_name(&owner->y, point.y), point.label};
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            fputc(',', out);
            csv_write_text(out, names[k] ? single_line(owner->memory, names[k]) : "");
        }
        fputc('\n', out);
        gap = false;
        written++;
    }
    fputs("\n\n", out);
}

void chart_write_data(FILE *out, const chart *self) {
    fputs("x,y,low,high,panel,series,column,row,label\n", out);
    for (int g = 0; g < self->groups.count; g++) {
        for (int p = 0; p < self->groups.items[g]->panels.count; p++) {
            const panel *each = self->groups.items[g]->panels.items[p];
            for (int i = 0; i < each->layers.count; i++) {
                if (layer_is_drawn(self, each->layers.items[i])) {
                    write_points(out, self, each->title, each->layers.items[i]);
                }
            }
        }
    }
}
