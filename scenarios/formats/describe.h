/* An asset in words, for a person. */
#ifndef IKBENCH_FORMATS_DESCRIBE_H
#define IKBENCH_FORMATS_DESCRIBE_H

#include <stdio.h>

#include "scenarios/formats/asset.h"

/* Its format, units, size and reach; then its tree. */
ikb_status asset_describe(FILE *out, const asset *self, ikb_error *error);
void asset_describe_clips(FILE *out, const asset *self);
/* Prints it without the control characters, which must not reach a terminal. */
void describe_name(FILE *out, const char *name);

#endif
