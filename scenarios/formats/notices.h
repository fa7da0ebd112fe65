/* Gathers a reader's warnings, so that a kind of oddity draws one however often a file has it. */
#ifndef IKBENCH_FORMATS_NOTICES_H
#define IKBENCH_FORMATS_NOTICES_H

#include "base/text.h"

/* Start from {0}. */
typedef struct notice_list {
    arena memory;
    LIST(struct notice) kinds;
} notice_list;

/* Notices with one `format` are of one kind. The first is given in full, and the others by their
 * `subject`. `line` is 0 in a file that has none. */
void notices_add(notice_list *list, long line, const char *subject, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Warns of each kind if `status` is IKB_OK, frees the list, and gives the final status. */
ikb_status notices_finish(notice_list *list, const char *path, ikb_status status, ikb_error *error);

#endif
