#include "bench/report/charts/text_metrics.h"
#include "solvers/core/registry.h"

#include <math.h>
#include <string.h>

static double letter_width(uint32_t code) {
    double ems = 0.63;
    if (code >= 0x2E80 || (code < 0x80 && strchr("mwMW%@", (int)code))) {
        ems = 0.98;
    } else if (code < 0x80 && strchr("ijl.,:;'|! ftrI()[]-/", (int)code)) {
        ems = 0.35;
    } else if (code == 0xD7 || (code < 0x80 && strchr("=+<>#&~^", (int)code))) {
        ems = 0.84;
    } else if (code >= 'A' && code <= 'Z') {
        ems = 0.72;
    }
    return ems * FONT_SIZE;
}

double text_width(const char *text) {
    double width = 0;
    while (*text) {
        width += letter_width(utf8_next(&text));
    }
    return width;
}

double lines_width(text_list lines) {
    double width = 0;
    for (int i = 0; i < lines.count; i++) {
        width = fmax(width, text_width(lines.items[i]));
    }
    return width;
}

/* Prefers to end after a separator, unless that leaves the line mostly empty. */
static const char *end_of_line(const char *text, double width) {
    const char *after_separator = NULL;
    const char *at = text;
    for (double used = 0; *at;) {
        const char *next = at;
        used += letter_width(utf8_next(&next));
        if (used > width && at > text) {
            return after_separator ? after_separator : at;
        }
        after_separator = strchr(" :,/_", *at) && used > width / 3 ? next : after_separator;
        at = next;
    }
    return at;
}

text_list text_wrapped(arena *memory, const char *text, double width) {
    enum { MOST_LINES = 3 };
    text_list lines = {0};
    do {
        const char *end = end_of_line(text, width);
        if (*end && lines.count == MOST_LINES - 1) {
            while (*text && text_width(text) > width - FONT_SIZE) {
                utf8_next(&text);
            }
            APPEND(memory, lines, formatted(memory, "…%s", text));
            break;
        }
        APPEND(memory, lines, formatted(memory, "%.*s", (int)(end - text), text));
        text = end;
    } while (*text);
    return lines;
}
