/* The search that `auto` ends with. It is not listed, and no spec names it. */
#ifndef IKBENCH_ALGORITHMS_LAST_RESORT_H
#define IKBENCH_ALGORITHMS_LAST_RESORT_H

#include <ikbench/plugin.h>

#include "solvers/lanes/wide.h"

/* In this variant's instruction set, and always in double precision. */
#define LAST_RESORT EXPAND_VARIANT(last_resort_method, LANES_ISA_NAME, f64)
extern const ikb_method LAST_RESORT;

#endif
