/* Which solvers exist, in which variants, and what the harness may ask of a running one. */
#ifndef IKBENCH_CORE_REGISTRY_H
#define IKBENCH_CORE_REGISTRY_H

#include <ikbench/plugin.h>

/* Every variant of every solver in turn: the built-in ones, then those that `config` offers.
 * NULL past the last. Some may be for an instruction set that this CPU lacks. A plugin's method may
 * end after `usage`, so never copy one whole, and read `takes` through method_features(). */
const ikb_method *registry_method(const ikb_solver_config *config, int index);

/* The variant that `config` selects. IKB_BAD_INPUT for an unknown name or an instruction set that
 * cannot run here; IKB_UNSUPPORTED for a solver that lacks the variant. */
ikb_status registry_find(const ikb_method **method, const ikb_solver_config *config,
                         ikb_error *error);

/* The widest instruction set that is available. */
ikb_isa isa_best(void);
bool isa_is_built(ikb_isa isa);
/* IKB_BAD_INPUT, with the cause, for one that is not available. */
ikb_status isa_require(ikb_isa isa, ikb_error *error);
int isa_lane_count(ikb_isa isa, ikb_precision precision);
const char *precision_name(ikb_precision precision);

const ikb_method *solver_method(const ikb_solver *solver);
ikb_usage solver_usage(const ikb_solver *solver);
/* One clip of a well-formed batch, as ikb_solve_clips() would solve it. */
void solver_solve_clip(ikb_solver *solver, const ikb_clip *clip);
/* See ikb_method.solve_all. Gives -1 for a solver that cannot list its solutions. */
int solver_solve_all(ikb_solver *solver, const ikb_problem *problem, double *answers, int capacity);

#endif
