/* FABRIK's two forms: on points where the rig allows, and on whole links otherwise. */
#ifndef IKBENCH_NUMERICAL_FABRIK_H
#define IKBENCH_NUMERICAL_FABRIK_H

#include "solvers/search/search.h"

typedef struct fabrik {
    search search;
    struct bone *bones;       /* on points */
    struct rigid_link *links; /* on links */
    real hold; /* on links: the weight of a link's rotation against a squared reach */
    real relax;
} fabrik;

void fabrik_use_links(fabrik *self) PER_VARIANT(fabrik_use_links);

#endif
