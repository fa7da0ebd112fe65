/* The flags that `tune` reads as `run` does. */
#ifndef IKBENCH_CLI_RUN_H
#define IKBENCH_CLI_RUN_H

#include "bench/cli/command.h"
#include "bench/run/run.h"

/* Leaves `seconds` alone if the flag was not given. */
ikb_status flag_seconds(double *seconds, const arguments *given, const char *name,
                        ikb_error *error);
/* The HOW flags. Borrows from `given`. */
plan_choices choices_from_flags(const arguments *given);

#endif
