/* Reads files, and turns whatever encoding they were saved in into UTF-8. */
#include "scenarios/formats/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "scenarios/formats/bounds.h"
#include "solvers/support/error.h"

static ikb_status refuse_size(const char *path, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT, "%s: the file is larger than the limit of %d MiB", path,
                FILE_SIZE_LIMIT >> 20);
}

/* A pipe has no size to ask for, so the buffer grows until a read falls short. */
static ikb_status read_stream(char **bytes, size_t *length, FILE *file, const char *path,
                              ikb_error *error) {
    struct stat about;
    size_t expected = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    for (size_t capacity = expected + 1; *length <= FILE_SIZE_LIMIT && expected <= FILE_SIZE_LIMIT;
         capacity *= 2) {
        capacity = capacity > FILE_SIZE_LIMIT ? FILE_SIZE_LIMIT + 1 : capacity;
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) {
            return FAIL_MEMORY(error);
        }
        *bytes = grown;
        *length += fread(grown + *length, 1, capacity - *length, file);
        if (ferror(file)) {
            return FAIL(error, IKB_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
        }
        if (*length < capacity) {
            grown[*length] = '\0';
            return IKB_OK;
        }
    }
    return refuse_size(path, error);
}

ikb_status bytes_read_file(char **bytes, size_t *length, const char *path, ikb_error *error) {
    *bytes = NULL;
    *length = 0;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return FAIL(error, IKB_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    }
    ikb_status status = read_stream(bytes, length, file, path, error);
    (void)fclose(file);
    if (status != IKB_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

/* The length of the UTF-8 character at `at`, or 0 if there is none. Stops at the final NUL. */
static int character_length(const unsigned char *at) {
    if (at[0] < 0x80) {
        return 1;
    }
    int length = at[0] < 0xC2 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : at[0] < 0xF5 ? 4 : 0;
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    bool overlong = (at[0] == 0xE0 && at[1] < 0xA0) || (at[0] == 0xF0 && at[1] < 0x90);
    bool no_character = (at[0] == 0xED && at[1] > 0x9F) || (at[0] == 0xF4 && at[1] > 0x8F);
    return overlong || no_character ? 0 : length;
}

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
    for (size_t at = 0; at < length;) {
        int step = character_length(bytes + at);
        if (step == 0) {
            /* Windows-1252 leaves these five undefined. A comment in another code page has them. */
            return strpbrk((const char *)bytes, "\x81\x8D\x8F\x90\x9D") ? "ISO-8859-1"
                                                                        : "WINDOWS-1252";
        }
        at += (size_t)step;
    }
    return NULL;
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

static bool warnings_muted;

void warnings_mute(void) {
    warnings_muted = true;
}

void warn_user(const char *format, ...) {
    if (warnings_muted) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    fputs("warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
