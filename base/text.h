/* Making strings, and lists of them. memory.h says what the arena and the two forms mean. */
#ifndef IKBENCH_BASE_TEXT_H
#define IKBENCH_BASE_TEXT_H

#include <stdarg.h>

#include "base/list.h"

char *text_print(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *text_vprint(arena *memory, const char *format, va_list values)
    __attribute__((format(printf, 2, 0)));
/* Empty parts are left out. */
char *text_join(arena *memory, text_list parts, const char *between);

bool text_ends_with(const char *text, const char *ending);

/* -1 if absent. */
int text_index(text_list list, const char *text);

/* ---- The forms that end the program when memory runs out ---- */

char *formatted(arena *memory, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
const char *joined(arena *memory, text_list parts, const char *between);
/* Appends `text` unless it is there, and gives its index. */
int text_intern(arena *memory, text_list *list, const char *text);

#endif
