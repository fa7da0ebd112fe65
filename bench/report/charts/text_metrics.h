/* How much room text takes, and how a long name is broken into lines. */
#ifndef IKBENCH_REPORT_TEXT_METRICS_H
#define IKBENCH_REPORT_TEXT_METRICS_H

#include "bench/report/format.h"

#define FONT_SIZE 7.5
#define LINE_HEIGHT 9.5

/* In points, for the widest of the usual sans-serif faces. */
double text_width(const char *text);
/* At least one line, and at most three: the middle of a still longer name is left out. */
text_list text_wrapped(arena *memory, const char *text, double width);
double lines_width(text_list lines);

#endif
