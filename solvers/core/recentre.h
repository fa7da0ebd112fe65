/* Single precision has seven digits, and a base that is far from the origin would use them up. */
#ifndef IKBENCH_CORE_RECENTRE_H
#define IKBENCH_CORE_RECENTRE_H

#include "solvers/core/geometry.h"

/* Makes the same task with its first moving joint at the origin, and gives where that joint was.
 * `*centred` is NULL if it is near enough already. Poses are the same for both tasks. */
ikb_status task_recentre(ikb_task **centred, vec3 *origin, const ikb_task *task, ikb_error *error);

#endif
