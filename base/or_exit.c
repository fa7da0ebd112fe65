/* The forms that end the program. They stand apart so that a public library links none of them. */
#include <stdio.h>

#include "base/text.h"

void *memory_or_exit(void *taken) {
    if (!taken) {
        fputs("ikbench: out of memory\n", stderr);
        exit(1);
    }
    return taken;
}

char *formatted(arena *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = text_vprint(memory, format, values);
    va_end(values);
    return memory_or_exit(text);
}

const char *joined(arena *memory, text_list parts, const char *between) {
    return memory_or_exit(text_join(memory, parts, between));
}

int text_intern(arena *memory, text_list *list, const char *text) {
    int index = text_index(*list, text);
    if (index >= 0) {
        return index;
    }
    APPEND(memory, *list, text);
    return list->count - 1;
}
