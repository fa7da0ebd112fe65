/* Writes each file beside its final name and then renames it, so that none is ever half there. */
#ifndef IKBENCH_REPORT_FILES_H
#define IKBENCH_REPORT_FILES_H

#include <stdio.h>

#include <ikbench/ikbench.h>

#include "bench/report/region.h"

typedef struct output_file {
    FILE *out;
    const char *path, *draft;
} output_file;

/* Makes the folder, and those above it, if need be. */
ikb_status output_open(output_file *file, region *memory, const char *folder, const char *name,
                       const char *suffix, ikb_error *error);
ikb_status output_close(output_file *file, ikb_error *error);

#endif
