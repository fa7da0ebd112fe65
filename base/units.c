#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

const unit TIME_UNITS[] = {{"", 1},      {"s", 1},     {"ms", 1e-3}, {"us", 1e-6},
                           {"µs", 1e-6}, {"ns", 1e-9}, {0}};

const unit *text_to_quantity(double *quantity, const char *text, const unit *units) {
    size_t length = strlen(text);
    char digits[400];
    for (; units->suffix; units++) {
        size_t suffix = strlen(units->suffix);
        if (!text_ends_with(text, units->suffix) || length - suffix >= sizeof digits) {
            continue;
        }
        (void)snprintf(digits, sizeof digits, "%.*s", (int)(length - suffix), text);
        double number;
        if (text_to_number(&number, digits) && isfinite(number) && isfinite(number * units->size)) {
            *quantity = number * units->size;
            return units;
        }
    }
    return NULL;
}
