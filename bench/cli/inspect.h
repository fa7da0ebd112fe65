/* What the commands that look at a rig alone, inspect and fk, share. */
#ifndef IKBENCH_CLI_INSPECT_H
#define IKBENCH_CLI_INSPECT_H

#include "bench/cli/command.h"

extern const flag rig_flags[];

ikb_status rig_from_flags(asset **out, const arguments *given, ikb_error *error);

#endif
