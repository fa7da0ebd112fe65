/* Writes the cells of a CSV file. */
#ifndef IKBENCH_BASE_CSV_H
#define IKBENCH_BASE_CSV_H

#include <stdio.h>

/* One cell of text, quoted as needed, and never read by a spreadsheet as a formula. */
void csv_write_text(FILE *out, const char *text);
/* The same for OWNER.PART; `part` is a plain word, or NULL. */
void csv_write_name(FILE *out, const char *owner, const char *part);
/* One cell in full: a whole number without an exponent, and nothing for NaN. */
void csv_write_measure(FILE *out, double value);
/* A comma before each number. */
void csv_write_numbers(FILE *out, const double *values, int count);

#endif
