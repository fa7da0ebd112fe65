/* UTF-8, through utf8proc. */
#ifndef IKBENCH_BASE_UNICODE_H
#define IKBENCH_BASE_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Reads one character and moves past it. A malformed byte reads as REPLACEMENT_CHARACTER, and so
 * do U+FFFE and U+FFFF, which XML forbids. */
uint32_t utf8_next(const char **text);
bool utf8_is_valid(const char *bytes, size_t length);
/* A well-formed copy, of the characters that utf8_next() reads. NULL when out of memory. */
char *utf8_repair(arena *memory, const char *text);
/* The columns that it takes on a terminal. */
int utf8_width(const char *text);
bool character_is_control(uint32_t code);

#endif
