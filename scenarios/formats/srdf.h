/* What MoveIt's semantic description of a robot says about collisions. */
#ifndef IKBENCH_FORMATS_SRDF_H
#define IKBENCH_FORMATS_SRDF_H

#include "base/list.h"

/* Whether two links or obstacles are checked against each other. A later rule overrides. */
typedef struct pair_rule {
    const char *first;
    const char *second; /* NULL for everything else */
    bool is_checked;
    const char *source; /* the file that has it */
    long line;
} pair_rule;

typedef LIST(pair_rule) pair_rule_list;

/* Appends the file's rules in the order in which MoveIt applies them: <disable_default_collisions>,
 * <enable_collisions>, and then <disable_collisions>. `path` must last as long as they do. */
ikb_status srdf_read(pair_rule_list *rules, arena *memory, const char *path, ikb_error *error);

#endif
