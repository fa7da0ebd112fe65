/* Where each part of a chart goes. Places are in points from the top left corner. */
#ifndef IKBENCH_REPORT_LAYOUT_H
#define IKBENCH_REPORT_LAYOUT_H

#include "bench/report/charts/scale.h"
#include "bench/report/charts/text_metrics.h"

#define SAMPLE_WIDTH 24.0 /* of a line in a legend */

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

typedef struct placed_text {
    const char *text;
    double x, y; /* y is that of its middle */
    alignment align;
    bool bold, soft, upright;
} placed_text;

typedef struct placed_sample {
    legend_entry entry;
    double x, y, width;
} placed_sample;

typedef struct placed_panel {
    const panel *panel;
    double left, top;
    bool first_column;
} placed_panel;

typedef struct layout {
    const chart *chart;
    double width, height, panel_width, panel_height;
    scale x, y, colour;
    LIST(placed_panel) panels;
    LIST(placed_text) texts;
    LIST(placed_sample) samples;
} layout;

layout chart_lay_out(const chart *self, double width);

#endif
