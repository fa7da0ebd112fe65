#include "base/warnings.h"

#include "base/text.h"

static _Thread_local warning_sink current;

warning_sink warnings_send_to(warning_sink sink) {
    warning_sink before = current;
    current = sink;
    return before;
}

void warn_user(const char *format, ...) {
    if (!current.receive) {
        return;
    }
    va_list values;
    va_start(values, format);
    char *message = text_vprint(NULL, format, values);
    va_end(values);
    current.receive(current.context, message ? message : "out of memory for a warning");
    free(message);
}
