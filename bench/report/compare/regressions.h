/* How a variant has become worse in what repeats exactly, and so needs no quiet machine. */
#ifndef IKBENCH_REPORT_REGRESSIONS_H
#define IKBENCH_REPORT_REGRESSIONS_H

#include "bench/report/compare/changes.h"

/* Fills in `regressions` and the iterations of each change. Their solve rates are tested first. */
void regressions_find(comparison *self);

#endif
