/* Numbers and names as people read them. */
#ifndef IKBENCH_REPORT_WORDS_H
#define IKBENCH_REPORT_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "bench/report/region.h"

typedef enum quantity {
    QUANTITY_TEXT,
    QUANTITY_COUNT,
    QUANTITY_NUMBER,
    QUANTITY_RATE, /* a fraction, shown as a percentage */
    QUANTITY_TIME, /* nanoseconds, shown in the unit that suits */
    QUANTITY_RATIO,
    QUANTITY_PROBABILITY,
    QUANTITY_BYTES
} quantity;

/* To about three figures. A rate is never rounded to 0% or 100%. NaN gives a dash. */
const char *quantity_text(region *memory, quantity kind, double value);
/* "99.2–99.8", without the unit where that is the same as the value's. */
const char *range_text(region *memory, quantity kind, double low, double high);
/* A value that someone chose, without padding: "0.01", "1e-5". */
const char *chosen_number_text(region *memory, double value);
/* "1 problem", "2,000 problems". */
const char *counted(region *memory, double count, const char *noun);
/* "a, b and c". Past `limit` names it ends "and 4 more". */
const char *listed(region *memory, word_list names, int limit);

/* Empty parts are left out. */
const char *joined(region *memory, word_list parts, const char *between);

/* -1 if absent. */
int word_index(word_list list, const char *word);
/* Appends `word` unless it is there, and gives its index. */
int word_intern(region *memory, word_list *list, const char *word);

/* Reads one character and moves past it. A malformed byte reads as U+FFFD. */
uint32_t utf8_next(const char **text);
int utf8_length(const char *text);
/* A copy that is well-formed UTF-8. */
const char *utf8_repaired(region *memory, const char *text);
/* A copy with a space for each control character. */
const char *single_line(region *memory, const char *text);
/* A file name or anchor of a-z, 0-9 and '-', which is not yet in `taken` and is added to it. */
const char *unique_slug(region *memory, word_list *taken, const char *text);

#endif
