#include "solvers/core/error.h"

#include <stdarg.h>
#include <stdio.h>

static void write_from(ikb_error *error, size_t start, const char *format, va_list arguments) {
    (void)vsnprintf(error->message + start, sizeof error->message - start, format, arguments);
}

void error_set(ikb_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    write_from(error, 0, format, arguments);
    va_end(arguments);
}

void error_append(ikb_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    write_from(error, strlen(error->message), format, arguments);
    va_end(arguments);
}

void error_prefix(ikb_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    ikb_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    write_from(error, 0, format, arguments);
    va_end(arguments);
    error_append(error, "%s", cause.message);
}
