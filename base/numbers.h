/* Numbers to and from text, the same in every locale. */
#ifndef IKBENCH_BASE_NUMBERS_H
#define IKBENCH_BASE_NUMBERS_H

#include <stdbool.h>

/* The whole of `text` as one number, which may be nan or inf. */
bool text_to_number(double *value, const char *text);
/* The same, but also takes a comma for the decimal point. */
bool text_to_number_any_mark(double *value, const char *text);

enum { NUMBER_TEXT_SIZE = 32 };
/* The shortest text that reads back as exactly `value`. Returns `text`. */
const char *number_to_text(char text[NUMBER_TEXT_SIZE], double value);

#endif
