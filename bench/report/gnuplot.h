/* Runs gnuplot without a shell, and keeps users' text from being read as commands. */
#ifndef IKBENCH_REPORT_GNUPLOT_H
#define IKBENCH_REPORT_GNUPLOT_H

#include <stdio.h>

#include <ikbench/ikbench.h>

/* Writes `text` as a string literal, quotes included, with control characters as spaces. Use it
 * under a `noenhanced` terminal, for labels and titles only: gnuplot reads a tic's text as a
 * format, and runs a file name that starts with '<' or '|' however it is quoted. */
void gnuplot_write_text(FILE *script, const char *text);

/* Runs the named scripts of `folder`, in that folder, spread over the cores. If `format` is not
 * NULL, they find it in the variable `format`. The names and the format must be the program's own
 * words. IKB_UNSUPPORTED means that gnuplot is not installed, and the message says how to get it.
 */
ikb_status gnuplot_run(const char *folder, const char *const *scripts, int count,
                       const char *format, ikb_error *error);

#endif
