/* Files compiled into the program, so that it runs from any folder. In meson,
 *
 *     custom_target(output: 'NAME.c', input: files(...), command: embed)
 *
 * is a source that defines `const embedded_file NAME[]`, in order and ended by a NULL name. */
#ifndef IKBENCH_BASE_EMBEDDED_H
#define IKBENCH_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct embedded_file {
    const char *name; /* without its folder */
    const char *text; /* with a NUL after the last byte */
    size_t length;
} embedded_file;

/* The text of the file with this name, or NULL. */
static inline const char *embedded_text(const embedded_file *files, const char *name) {
    while (files->name && strcmp(files->name, name) != 0) {
        files++;
    }
    return files->text;
}

#endif
