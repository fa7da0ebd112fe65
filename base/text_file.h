/* The one place where files become text. */
#ifndef IKBENCH_BASE_TEXT_FILE_H
#define IKBENCH_BASE_TEXT_FILE_H

#include "base/files.h"

/* As bytes_read_file(), and converts UTF-16 and Windows-1252 to UTF-8, drops a byte-order mark and
 * ends every line with '\n'. */
ikb_status text_read_file(char **text, size_t *length, const char *path, ikb_error *error);
/* The conversion alone. Replaces `*text`, which stays the caller's to free even on failure. */
ikb_status text_decode(char **text, size_t *length, const char *path, ikb_error *error);

#endif
