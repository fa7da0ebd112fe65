#include "base/numbers.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPELLING_LIMIT = 400 }; /* room for the largest double, written out in full */

/* Rewrites other programs' spellings as C's: a typographic minus, Fortran's D, a decimal comma. */
static bool respell(char spelt[SPELLING_LIMIT], const char *text, bool comma_is_point) {
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        char next = *at;
        if (next == '\xE2' && strncmp(at, "\xE2\x88\x92", 3) == 0) {
            next = '-';
            at += 2;
        } else if (next == ',' && comma_is_point) {
            next = '.';
        } else if ((next == 'd' || next == 'D') && at[1] && strchr("+-0123456789", at[1])) {
            next = 'e';
        }
        if (next == 'x' || next == 'X' || length + 1 == SPELLING_LIMIT) {
            return false;
        }
        spelt[length++] = next;
    }
    spelt[length] = '\0';
    return true;
}

static bool read_number(double *value, const char *text, bool comma_is_point) {
    char spelt[SPELLING_LIMIT];
    locale_t plain = respell(spelt, text, comma_is_point) ? newlocale(LC_ALL_MASK, "C", 0) : 0;
    if (!plain) {
        return false;
    }
    char *end;
    double read = strtod_l(spelt, &end, plain);
    freelocale(plain);
    if (end == spelt) {
        return false;
    }
    /* Microsoft's C library wrote 1.#INF, -1.#IND and 1.#QNAN. */
    if (*end == '#' && end[-1] == '.' && fabs(read) == 1) {
        *value = strncmp(end, "#INF", 4) == 0 ? read * HUGE_VAL : NAN;
        return true;
    }
    if (end[strspn(end, " \t")]) {
        return false;
    }
    *value = read;
    return true;
}

bool text_to_number(double *value, const char *text) {
    return read_number(value, text, false);
}

bool text_to_number_any_mark(double *value, const char *text) {
    return read_number(value, text, true);
}

const char *number_to_text(char text[NUMBER_TEXT_SIZE], double value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", 0);
    locale_t before = uselocale(plain);
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (digits == 17 || strtod(text, NULL) == value) {
            break;
        }
    }
    uselocale(before);
    if (plain) {
        freelocale(plain);
    }
    return text;
}
