#include "scenarios/formats/notices.h"

#include <string.h>

#include "base/warnings.h"

enum { LISTED_SUBJECT_LIMIT = 8 };

typedef struct notice {
    const char *format, *message;
    long line, repeats;
    text_list subjects; /* distinct; the first is in the message */
    bool has_unlisted;
} notice;

void notices_add(notice_list *list, long line, const char *subject, const char *format, ...) {
    notice *kind = NULL;
    for (int i = 0; i < list->kinds.count; i++) {
        kind = strcmp(list->kinds.items[i].format, format) == 0 ? &list->kinds.items[i] : kind;
    }
    if (kind) {
        kind->repeats++;
    } else if ((kind = LIST_EXTEND(&list->memory, list->kinds, 1))) {
        va_list values;
        va_start(values, format);
        *kind = (notice){format, text_vprint(&list->memory, format, values), line};
        va_end(values);
    }
    if (!kind || text_index(kind->subjects, subject) >= 0) {
        return;
    }
    kind->has_unlisted = kind->subjects.count == LISTED_SUBJECT_LIMIT;
    const char *copy = kind->has_unlisted ? NULL : text_print(&list->memory, "%s", subject);
    (void)(copy && TRY_APPEND(&list->memory, kind->subjects, copy));
}

static void warn_of(const notice *kind, const char *path) {
    ikb_error place = {""};
    ikb_error others = {""};
    if (kind->line > 0) {
        error_set(&place, ":%ld", kind->line);
    }
    if (kind->repeats > 0) {
        error_set(&others, " (and %ld more like it", kind->repeats);
        for (int i = 1; i < kind->subjects.count; i++) {
            error_append(&others, "%s%.60s", i == 1 ? ": " : ", ", kind->subjects.items[i]);
        }
        error_append(&others, "%s)", kind->has_unlisted ? ", ..." : "");
    }
    warn_user("%s%s: %s%s", path, place.message, kind->message, others.message);
}

ikb_status notices_finish(notice_list *list, const char *path, ikb_status status,
                          ikb_error *error) {
    status = status == IKB_OK ? arena_status(&list->memory, error) : status;
    for (int i = 0; status == IKB_OK && i < list->kinds.count; i++) {
        warn_of(&list->kinds.items[i], path);
    }
    arena_free(list->memory);
    return status;
}
