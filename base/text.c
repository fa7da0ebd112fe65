#include "base/text.h"

#include <stdio.h>

char *text_vprint(arena *memory, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = TRY_NEW(memory, char, size);
    if (text) {
        (void)vsnprintf(text, size, format, values);
    }
    return text;
}

char *text_print(arena *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = text_vprint(memory, format, values);
    va_end(values);
    return text;
}

char *text_join(arena *memory, text_list parts, const char *between) {
    size_t size = 1;
    for (int i = 0; i < parts.count; i++) {
        size += strlen(parts.items[i]) + strlen(between);
    }
    char *text = TRY_NEW(memory, char, size);
    char *end = text;
    for (int i = 0; text && i < parts.count; i++) {
        if (*parts.items[i]) {
            end = stpcpy(end > text ? stpcpy(end, between) : end, parts.items[i]);
        }
    }
    return text;
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

int text_index(text_list list, const char *text) {
    for (int i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], text) == 0) {
            return i;
        }
    }
    return -1;
}
