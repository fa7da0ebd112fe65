/* Every solution of any six hinges, a problem in each lane. It works in this variant's instruction
 * set, and always in double precision. */
#ifndef IKBENCH_ARMS_ELIMINATION_H
#define IKBENCH_ARMS_ELIMINATION_H

#include "solvers/core/arena.h"
#include "solvers/lanes/wide.h"

#define IN_DOUBLE(name)                                                                            \
    __asm__(EXPAND_QUOTE(__USER_LABEL_PREFIX__)                                                    \
                EXPAND_QUOTE(EXPAND_VARIANT(name, LANES_ISA_NAME, f64)))

typedef struct elimination elimination;

/* NULL for a task that is not six free hinges and a pose. The arena notes any want of memory. */
elimination *elimination_create(const ikb_task *task, arena *memory) IN_DOUBLE(elimination_create);
/* As ikb_method.solve_lists. False for hinges that give fewer than six freedoms. The first call
 * also tries out the formulations, which a solver that never lists is spared. */
bool elimination_list(elimination *self, const ikb_batch *batch) IN_DOUBLE(elimination_list);

#endif
