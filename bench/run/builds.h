/* Which build a solver comes from, so that the results of two are never pooled. */
#ifndef IKBENCH_RUN_BUILDS_H
#define IKBENCH_RUN_BUILDS_H

#include "bench/store/catalogue.h"

/* Sets each variant's `build`: a hash of its plugin's file, or else of the sources of the built-in
 * solvers, which give the same answers under every compiler. With a `program`, that file's hash
 * stands for those sources. */
ikb_status builds_identify(variant_list *list, const char *program, ikb_error *error);

/* Refuses planned variants that would join, or be taken for, another build's on the scenario. */
ikb_status builds_check_planned(store *run, const scenario *of, const variant_list *planned,
                                ikb_error *error);
/* Refuses to go on with a stored variant whose solver has been rebuilt. Where the store does not
 * say which build began a variant, that variant starts again. */
ikb_status builds_check_unfinished(store *run, variant_list *stored, ikb_error *error);

#endif
