#include "bench/playback/packing.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

enum { SHORTEST_RUN = 3 };

typedef LIST(char) digit_list;

int64_t quantised(double value) {
    return isnan(value) ? 0 : llround(fmin(fmax(value, -1e14), 1e14));
}

static void add_number(digit_list *text, uint64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= 32; number /= 32) {
        APPEND(NULL, *text, digits[32 + number % 32]);
    }
    APPEND(NULL, *text, digits[number]);
}

static void add_zeros(digit_list *text, uint64_t count) {
    if (count >= SHORTEST_RUN) {
        APPEND(NULL, *text, '~');
        add_number(text, count);
        return;
    }
    for (; count > 0; count--) {
        add_number(text, 0);
    }
}

json_t *packed(const int64_t *values, int series, int length) {
    digit_list text = {0};
    uint64_t zeros = 0;
    for (int s = 0; s < series; s++, values += length) {
        for (int i = 0; i < length; i++) {
            int64_t expected = i > 1 ? 2 * values[i - 1] - values[i - 2] : i > 0 ? values[0] : 0;
            int64_t change = values[i] - expected;
            if (change != 0) {
                add_zeros(&text, zeros);
                add_number(&text, 2 * (uint64_t)llabs(change) + (change < 0));
            }
            zeros = change == 0 ? zeros + 1 : 0;
        }
    }
    add_zeros(&text, zeros);
    APPEND(NULL, text, '\0');
    json_t *made = json_string(text.items);
    free(text.items);
    return made;
}

const char *released_as_text(arena *memory, json_t *value) {
    char *text = memory_or_exit(
        json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(5)));
    const char *copy = formatted(memory, "%s", text);
    free(text);
    json_decref(value);
    return copy;
}
