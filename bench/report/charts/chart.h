/* A figure, as data: groups of panels that share two axes, each panel holding layers of points.
 * charts_write() lays it out and has gnuplot draw it. Lengths are in points, 72 to the inch. */
#ifndef IKBENCH_REPORT_CHART_H
#define IKBENCH_REPORT_CHART_H

#include <ikbench/ikbench.h>

#include "bench/report/format.h"

#define INK "#22262B"
#define SOFT_INK "#5F6670"
#define PALE_INK "#9AA1AA"

/* gnuplot's point types. Adding 1 to an open shape fills it. */
enum { SQUARE = 4, CIRCLE = 6, TRIANGLE = 8, WEDGE = 10, DIAMOND = 12, PENTAGON = 14 };
enum { PLUS = 1, CROSS = 2, STAR = 3, FILLED = 1 };

typedef struct look {
    const char *colour;
    int dash;    /* 0 is solid */
    int shape;   /* 0 is none */
    int pattern; /* of a bar; 0 is solid */
    double size; /* scales lines and points, or is a band's opacity; 0 stands for 1 */
} look;

/* The colours are safe for colour blindness, and dash and shape tell them apart in grey. */
look numbered_look(int index);

extern const look guide_look;

typedef enum mark {
    MARK_LINE,  /* with a shape at each point, if the look has one */
    MARK_CURVE, /* a line of many points, with a shape at a few */
    MARK_STEPS, /* level, then up */
    MARK_POINTS,
    MARK_BAND,  /* filled from low to high in y */
    MARK_SPAN,  /* a level line from low to high in x */
    MARK_BAR,   /* a level bar from low to high in x */
    MARK_TILES, /* a rectangle of the layer's size, coloured by low on a fixed colour axis */
    MARK_CELLS  /* a unit square, coloured by low on the colour axis */
} mark;

/* A NaN in x breaks a line. Points that a logarithmic axis cannot hold are left out. */
typedef struct chart_point {
    double x, y, low, high;
    const char *label; /* for the data file, or NULL; a cell shows it where there is room */
} chart_point;

typedef struct layer {
    mark mark;
    look look;
    const char *name;
    LIST(chart_point) points;
    double tile_width, tile_height;
} layer;

typedef struct panel {
    const char *title; /* or NULL */
    LIST(layer *) layers;
} panel;

typedef struct legend_entry {
    mark mark;
    look look;
    const char *name;
} legend_entry;

typedef struct panel_group {
    const char *title; /* or NULL */
    LIST(panel *) panels;
    LIST(legend_entry) legend;
} panel_group;

typedef struct category {
    const char *name;
    const char *note; /* of a row: written at its right; or NULL */
    bool heading;
} category;

typedef struct axis {
    const char *label;
    quantity kind;
    bool log, hidden;
    double least, most;        /* equal, to fit the data */
    LIST(category) categories; /* at 0, 1, ...; those of y run downward */
    number_list ticks;         /* empty, to choose round ones */
    double guide;              /* a dotted line across the axis, if it has a label */
    const char *guide_label;
} axis;

typedef struct chart {
    arena *memory;
    const char *name; /* of its files: a-z, 0-9 and '-' */
    const char *title, *caption;
    text_list footnotes; /* drawn under it: what it rests on, and whom it lacks */
    axis x, y, colour;
    const char *notes_heading;
    double panel_width; /* the least, so that several stand side by side; 0 for one to a row */
    double aspect;      /* a panel's height over its width; 0 for the usual */
    bool equal_scale;
    bool ruled; /* every other row is shaded */
    LIST(panel_group *) groups;
} chart;

typedef LIST(chart *) chart_list;

chart *chart_create(arena *memory, const char *title, const char *caption);
panel_group *chart_add_group(chart *self, const char *title);
/* To the last group, which is made if there is none. */
panel *chart_add_panel(chart *self, const char *title);
/* To the last panel, likewise. */
layer *chart_add_layer(chart *self, mark kind, look style, const char *name);
/* As chart_add_layer(), with an entry in the group's legend. */
layer *chart_add_series(chart *self, mark kind, look style, const char *name);
/* To the last group's legend, unless that has the name. */
void chart_add_legend(chart *self, mark kind, look style, const char *name);
void chart_add_point(chart *self, layer *to, double x, double y);
/* Gives the row's place on the y axis. */
int chart_add_row(chart *self, category row);

bool point_is_drawn(const chart *self, chart_point point);
bool layer_is_drawn(const chart *owner, const layer *self);
bool chart_is_empty(const chart *self);

enum { IMAGE_SVG = 1, IMAGE_PDF = 2, IMAGE_PNG = 4 };
#define USUAL_CHART_WIDTH 504.0

/* Writes NAME.csv and NAME.gp for each chart, and draws it in each of the IMAGE_ `formats`.
 * IKB_UNSUPPORTED means that gnuplot is missing, and that only those two were written. */
ikb_status charts_write(chart_list charts, const char *folder, int formats, double width,
                        ikb_error *error);

#endif
