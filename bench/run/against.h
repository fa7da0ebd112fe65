/* `run --against`: a second run, of another build of ikbench, in a folder inside the first. It has
 * the same problems and the same judge, and its workers take turns with ours in every round. */
#ifndef IKBENCH_RUN_AGAINST_H
#define IKBENCH_RUN_AGAINST_H

#include "bench/run/passes.h"

/* Start from {0}, and close it whatever happens. */
typedef struct other_build {
    run_side side;
    store store;
    const char *version;
    bool is_first_release;
    arena memory;
} other_build;

/* Refuses a `program` that is not an ikbench. */
ikb_status other_build_find(other_build *self, const char *program, ikb_error *error);
/* The planned variants as that program has them. What it cannot run is skipped, with the reason. */
ikb_status other_build_plan(variant_list *theirs, const other_build *self, const variant_list *ours,
                            const scenario *of, double timeout, ikb_error *error);
ikb_status other_build_open(other_build *self, const char *our_folder, ikb_error *error);
void other_build_close(other_build *self);

#endif
