/* A term beside the goals of a damped least-squares solver, which pushes the robot clear of
 * obstacles and of itself. A search that has it claims only poses that are free. */
#ifndef IKBENCH_SEARCH_COLLISION_TERM_H
#define IKBENCH_SEARCH_COLLISION_TERM_H

#include "solvers/linear/damped.h"
#include "solvers/search/search.h"

#define AVOID_OPTION                                                                               \
    {                                                                                              \
        .name = "avoid", .kind = IKB_OPTION_FLAG, .initial = 1, .most = 1,                         \
        .help = "push clear of collisions while solving; otherwise only check and restart"         \
    }

/* Sets the search's `term`, if its task has collisions. It takes memory from the wave's arena. */
void collision_term_add(search *self) PER_VARIANT(collision_term_add);
/* Corrects the step that damped_step() has just found. */
void collision_term_push(search *self, damped *system) PER_VARIANT(collision_term_push);

#endif
