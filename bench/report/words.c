#include "bench/report/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static const char *count_text(region *memory, double value) {
    if (fabs(value) < 999.5) {
        return region_format(memory, "%.0f", value);
    }
    const char *digits = region_format(memory, "%.0f", fabs(value));
    size_t length = strlen(digits);
    char *text = NEW(memory, char, 2 * length + 1);
    char *end = value < 0 ? stpcpy(text, "-") : text;
    for (size_t i = 0; i < length; i++) {
        end = i > 0 && (length - i) % 3 == 0 ? stpcpy(end, ",") : end;
        *end++ = digits[i];
    }
    return text;
}

static const char *number_text(region *memory, double value) {
    double size = fabs(value);
    if (size == 0 || (size >= 99.95 && size < 1e7)) {
        return count_text(memory, value);
    }
    if (size >= 0.01 && size < 1e7) {
        return region_format(memory, "%#.3g", value);
    }
    char *mantissa = region_format(memory, "%.1e", value);
    char *exponent = strchr(mantissa, 'e');
    *exponent = '\0';
    return region_format(memory, "%se%ld", mantissa, strtol(exponent + 1, NULL, 10));
}

static const char *percent_text(region *memory, double fraction) {
    double percent = 100 * fraction;
    double from_end = fmin(fabs(percent), fabs(100 - percent));
    int decimals = from_end < 1e-9 ? 0 : (int)fmax(from_end < 1 ? 2 : 1, ceil(-log10(from_end)));
    return region_format(memory, "%.*f", decimals, percent);
}

/* `value` in the unit that suits `like`, whose name goes to `unit`. */
static const char *scaled_text(region *memory, const char **unit, quantity kind, double value,
                               double like) {
    static const char *const times[] = {" ns", " µs", " ms", " s"};
    static const char *const sizes[] = {" B", " kB", " MB", " GB"};
    int step = 0;
    while (step < 3 && like >= 999.5 * pow(1000, step)) {
        step++;
    }
    *unit = (kind == QUANTITY_TIME ? times : sizes)[step];
    return kind == QUANTITY_BYTES && step == 0 ? count_text(memory, value)
                                               : number_text(memory, value / pow(1000, step));
}

static const char *bare_text(region *memory, const char **unit, quantity kind, double value,
                             double like) {
    *unit = "";
    if (!isfinite(value)) {
        return isnan(value) ? "–" : "∞";
    }
    switch (kind) {
    case QUANTITY_COUNT:
        return count_text(memory, value);
    case QUANTITY_RATE:
        *unit = "%";
        return percent_text(memory, value);
    case QUANTITY_TIME:
    case QUANTITY_BYTES:
        return scaled_text(memory, unit, kind, value, like);
    case QUANTITY_RATIO:
        *unit = "×";
        return number_text(memory, value);
    case QUANTITY_PROBABILITY:
        return value < 0.001 ? "<0.001" : region_format(memory, "%.3f", value);
    default:
        return number_text(memory, value);
    }
}

const char *quantity_text(region *memory, quantity kind, double value) {
    const char *unit;
    const char *number = bare_text(memory, &unit, kind, value, value);
    return *unit ? region_format(memory, "%s%s", number, unit) : number;
}

const char *range_text(region *memory, quantity kind, double low, double high) {
    const char *unit;
    const char *from = bare_text(memory, &unit, kind, low, low);
    const char *to = bare_text(memory, &unit, kind, high, low);
    return region_format(memory, "%s–%s%s", from, to, kind == QUANTITY_TIME ? unit : "");
}

const char *chosen_number_text(region *memory, double value) {
    char *text = region_format(memory, "%.3g", value);
    char *exponent = strchr(text, 'e');
    if (!exponent) {
        return text;
    }
    *exponent = '\0';
    return region_format(memory, "%se%ld", text, strtol(exponent + 1, NULL, 10));
}

const char *counted(region *memory, double count, const char *noun) {
    return region_format(memory, "%s %s%s", count_text(memory, count), noun, count == 1 ? "" : "s");
}

const char *listed(region *memory, word_list names, int limit) {
    int shown = names.count > limit + 1 ? limit : names.count;
    const char *text = "";
    for (int i = 0; i < shown; i++) {
        const char *joint = i == 0 ? "" : i == names.count - 1 ? " and " : ", ";
        text = region_format(memory, "%s%s%s", text, joint, names.items[i]);
    }
    return shown < names.count ? region_format(memory, "%s and %d more", text, names.count - shown)
                               : text;
}

const char *joined(region *memory, word_list parts, const char *between) {
    const char *text = "";
    for (int i = 0; i < parts.count; i++) {
        if (*parts.items[i]) {
            text = region_format(memory, "%s%s%s", text, *text ? between : "", parts.items[i]);
        }
    }
    return text;
}

int word_index(word_list list, const char *word) {
    for (int i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

int word_intern(region *memory, word_list *list, const char *word) {
    int index = word_index(*list, word);
    if (index >= 0) {
        return index;
    }
    APPEND(memory, *list, word);
    return list->count - 1;
}

uint32_t utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return bytes[0] < 0x80 ? bytes[0] : REPLACEMENT_CHARACTER;
    }
    int more = bytes[0] < 0xE0 ? 1 : bytes[0] < 0xF0 ? 2 : 3;
    uint32_t code = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return REPLACEMENT_CHARACTER;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    *text += more;
    bool surrogate = code >= 0xD800 && code < 0xE000;
    bool excluded = code > 0x10FFFF || code == 0xFFFE || code == 0xFFFF;
    return code < least[more] || surrogate || excluded ? REPLACEMENT_CHARACTER : code;
}

int utf8_length(const char *text) {
    int length = 0;
    while (utf8_next(&text)) {
        length++;
    }
    return length;
}

const char *utf8_repaired(region *memory, const char *text) {
    char *copy = NEW(memory, char, 3 * strlen(text) + 1);
    for (char *end = copy; *text;) {
        const char *start = text;
        end = utf8_next(&text) == REPLACEMENT_CHARACTER
                  ? stpcpy(end, "\uFFFD")
                  : mempcpy(end, start, (size_t)(text - start));
    }
    return copy;
}

const char *single_line(region *memory, const char *text) {
    char *copy = NEW(memory, char, strlen(text) + 1);
    for (char *end = copy; *text;) {
        const char *start = text;
        uint32_t code = utf8_next(&text);
        end = code < 0x20 || (code >= 0x7F && code < 0xA0)
                  ? stpcpy(end, " ")
                  : mempcpy(end, start, (size_t)(text - start));
    }
    return copy;
}

const char *unique_slug(region *memory, word_list *taken, const char *text) {
    enum { LONGEST = 60 };
    char stem[LONGEST + 2] = "";
    int length = 0;
    for (bool gap = false; *text && length < LONGEST; text++) {
        int letter = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (kept) {
            length += sprintf(stem + length, "%s%c", gap && length > 0 ? "-" : "", letter);
        }
        gap = !kept;
    }
    const char *first = region_format(memory, "%s", length > 0 ? stem : "unnamed");
    const char *slug = first;
    for (int copy = 2; word_index(*taken, slug) >= 0; copy++) {
        slug = region_format(memory, "%s-%d", first, copy);
    }
    APPEND(memory, *taken, slug);
    return slug;
}
