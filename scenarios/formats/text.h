/* The one place where files become text, and text becomes numbers. */
#ifndef IKBENCH_FORMATS_TEXT_H
#define IKBENCH_FORMATS_TEXT_H

#include <stdio.h>

#include <ikbench/ikbench.h>

/* Both give memory to free(), with a NUL after the last byte. text_read_file converts UTF-16 and
 * Windows-1252 to UTF-8, drops a byte-order mark and ends every line with '\n'. */
ikb_status bytes_read_file(char **bytes, size_t *length, const char *path, ikb_error *error);
ikb_status text_read_file(char **text, size_t *length, const char *path, ikb_error *error);
/* The conversion alone. Replaces `*text`, which stays the caller's to free even on failure. */
ikb_status text_decode(char **text, size_t *length, const char *path, ikb_error *error);

/* The whole of `text` as one number, which may be nan or inf. */
bool text_to_number(double *value, const char *text);
/* The same, but also takes a comma for the decimal point. */
bool text_to_number_any_mark(double *value, const char *text);

enum { NUMBER_TEXT_SIZE = 32 };
/* The shortest text that reads back as exactly `value`. Returns `text`. */
const char *number_to_text(char text[NUMBER_TEXT_SIZE], double value);

/* Prints "warning: ..." and a newline on standard error. */
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Drops this process's further warnings: for one that rereads what its parent has warned of. */
void warnings_mute(void);

#endif
