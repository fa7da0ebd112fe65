/* What was taken for what in a skeleton, in words for a person. */
#ifndef IKBENCH_CHARACTERS_DESCRIBE_H
#define IKBENCH_CHARACTERS_DESCRIBE_H

#include <stdio.h>

#include "scenarios/formats/asset.h"

/* Each role, its bone and how that was found; or why the skeleton is no humanoid. Says nothing of
 * a robot that is none. */
ikb_status humanoid_describe(FILE *out, const asset *skeleton, ikb_error *error);

#endif
