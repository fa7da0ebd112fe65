/* Tables and sentences for a terminal. Control characters in names are shown as spaces. */
#ifndef IKBENCH_REPORT_TERMINAL_H
#define IKBENCH_REPORT_TERMINAL_H

#include "bench/report/output/table.h"

void terminal_heading(FILE *out, const char *title, const char *aside);
void terminal_table(FILE *out, const table *self);
/* Each indented, and wrapped between words. */
void terminal_paragraphs(FILE *out, text_list texts);

#endif
