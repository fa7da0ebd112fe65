#include "base/unicode.h"

#include <utf8proc.h>

uint32_t utf8_next(const char **text) {
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += length > 0 ? length : 1;
    return length <= 0 || code == 0xFFFE || code == 0xFFFF ? REPLACEMENT_CHARACTER : (uint32_t)code;
}

bool utf8_is_valid(const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)bytes + at,
                                                 (utf8proc_ssize_t)(length - at), &code);
        if (step <= 0) {
            return false;
        }
        at += (size_t)step;
    }
    return true;
}

char *utf8_repair(arena *memory, const char *text) {
    char *copy = TRY_NEW(memory, char, 3 * strlen(text) + 1);
    for (char *end = copy; copy && *text;) {
        end += utf8proc_encode_char((utf8proc_int32_t)utf8_next(&text), (utf8proc_uint8_t *)end);
    }
    return copy;
}

bool character_is_control(uint32_t code) {
    return utf8proc_category((utf8proc_int32_t)code) == UTF8PROC_CATEGORY_CC;
}

int utf8_width(const char *text) {
    int width = 0;
    for (uint32_t code; (code = utf8_next(&text));) {
        width += character_is_control(code) ? 1 : utf8proc_charwidth((utf8proc_int32_t)code);
    }
    return width;
}
