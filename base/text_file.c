#include "base/text_file.h"

#include <iconv.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "solvers/core/error.h"

/* The name that iconv has for the encoding of `bytes`, or NULL for UTF-8. */
static const char *foreign_encoding(const unsigned char *bytes, size_t length) {
    if (length >= 4 && memcmp(bytes, "\xFF\xFE\0\0", 4) == 0) {
        return "UTF-32LE";
    }
    if (length >= 4 && memcmp(bytes, "\0\0\xFE\xFF", 4) == 0) {
        return "UTF-32BE";
    }
    /* Without its mark, UTF-16 shows by the zero half of a first character from ASCII. */
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1]))) {
        return "UTF-16LE";
    }
    if (length >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]))) {
        return "UTF-16BE";
    }
    if (utf8_is_valid((const char *)bytes, length)) {
        return NULL;
    }
    /* Windows-1252 leaves these five undefined. A comment in another code page has them. */
    return strpbrk((const char *)bytes, "\x81\x8D\x8F\x90\x9D") ? "ISO-8859-1" : "WINDOWS-1252";
}

static ikb_status convert(char **text, size_t *length, const char *encoding, const char *path,
                          ikb_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return FAIL(error, IKB_FAILED, "%s: this system cannot convert %s text", path, encoding);
    }
    size_t room = 3 * *length;
    size_t unread = *length;
    char *converted = malloc(room + 1);
    char *from = *text;
    char *to = converted;
    if (converted) {
        (void)iconv(converter, &from, &unread, &to, &room);
    }
    iconv_close(converter);
    if (!converted) {
        return FAIL_MEMORY(error);
    }
    if (unread > 0) {
        free(converted);
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: byte %zu: not %s text; the file is binary, damaged or truncated", path,
                    *length - unread, encoding);
    }
    *to = '\0';
    free(*text);
    *text = converted;
    *length = (size_t)(to - converted);
    return IKB_OK;
}

/* Drops byte-order marks (joined files have several) and a final Ctrl-Z, and unifies line ends. */
static ikb_status tidy_lines(char *text, size_t *length, const char *path, ikb_error *error) {
    const char *end = text + *length - (*length > 0 && text[*length - 1] == '\x1A');
    char *to = text;
    size_t line = 1;
    for (const char *from = text; from < end; from++) {
        if (*from == '\0') {
            return FAIL(error, IKB_BAD_INPUT, "%s:%zu: a NUL byte; the file is binary or damaged",
                        path, line);
        }
        if (*from == '\xEF' && strncmp(from, "\xEF\xBB\xBF", 3) == 0) {
            from += 2;
        } else if (*from != '\r') {
            line += *from == '\n';
            *to++ = *from;
        } else if (from[1] != '\n' && strncmp(from, "\r\r\n", 3) != 0) {
            line++;
            *to++ = '\n';
        }
    }
    *to = '\0';
    *length = (size_t)(to - text);
    return IKB_OK;
}

ikb_status text_decode(char **text, size_t *length, const char *path, ikb_error *error) {
    if (strncmp(*text, "PK\3\4", 4) == 0 || strncmp(*text, "\x1F\x8B", 2) == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: this is an archive or a workbook; unpack it, or save the sheet as CSV",
                    path);
    }
    const char *encoding = foreign_encoding((const unsigned char *)*text, *length);
    if (encoding) {
        TRY(convert(text, length, encoding, path, error));
    }
    return tidy_lines(*text, length, path, error);
}

ikb_status text_read_file(char **text, size_t *length, const char *path, ikb_error *error) {
    TRY(bytes_read_file(text, length, path, error));
    ikb_status status = text_decode(text, length, path, error);
    if (status != IKB_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
