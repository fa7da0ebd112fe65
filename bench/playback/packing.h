/* Smooth series of whole numbers as short text, which unpack() in the player's data.js reads.
 *
 * Each series becomes its second differences. Each of those has its sign moved to the lowest bit,
 * and is written five bits to a base-64 digit, lowest first; 32 in a digit says that more follow.
 * A '~' and a count stand for that many zeros. */
#ifndef IKBENCH_PLAYBACK_PACKING_H
#define IKBENCH_PLAYBACK_PACKING_H

#include <jansson.h>
#include <stdint.h>

#include "base/memory.h"

/* Lengths are stored in these parts of the stage's metre. */
#define LENGTH_STEPS 1e4

/* The nearest whole number, within what JavaScript adds exactly; 0 for NaN. */
int64_t quantised(double value);
/* `values` holds `series` of them, one after another, each of `length`. */
json_t *packed(const int64_t *values, int series, int length);
/* Releases the value, and gives it as compact ASCII. */
const char *released_as_text(arena *memory, json_t *value);

#endif
