/* Writes each file beside its final name and then renames it, so that none is ever half there. */
#ifndef IKBENCH_BASE_OUTPUT_FILE_H
#define IKBENCH_BASE_OUTPUT_FILE_H

#include <limits.h>
#include <stdio.h>

#include <ikbench/ikbench.h>

typedef struct output_file {
    FILE *out;
    char path[PATH_MAX], draft[PATH_MAX + 32];
} output_file;

/* In a folder that is there. */
ikb_status output_open(output_file *file, const char *path, ikb_error *error);
/* Opens FOLDER/NAMESUFFIX, and makes the folders on the way if need be. */
ikb_status output_open_in(output_file *file, const char *folder, const char *name,
                          const char *suffix, ikb_error *error);
/* Keeps the file if `status` is IKB_OK and all of it was written. Gives the final status. */
ikb_status output_close(output_file *file, ikb_status status, ikb_error *error);

#endif
