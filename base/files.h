/* Reading files, and finding and making folders. output_file.h writes them. */
#ifndef IKBENCH_BASE_FILES_H
#define IKBENCH_BASE_FILES_H

#include <ikbench/ikbench.h>

enum { FILE_SIZE_LIMIT = 1 << 30 };

/* Gives memory to free(), with a NUL after the last byte. */
ikb_status bytes_read_file(char **bytes, size_t *length, const char *path, ikb_error *error);
/* The first line of a file under /proc or /sys, without its newline. */
bool read_system_line(char *line, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Makes the folder, and those above it, if need be. */
ikb_status folders_make(const char *folder, ikb_error *error);
/* The absolute path of `relative`, taken from the running program's folder, to free(). NULL if
 * there is no such file. */
char *path_from_program(const char *relative);

#endif
