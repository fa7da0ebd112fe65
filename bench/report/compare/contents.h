/* What a comparison shows. */
#ifndef IKBENCH_REPORT_COMPARE_CONTENTS_H
#define IKBENCH_REPORT_COMPARE_CONTENTS_H

#include "bench/report/compare/changes.h"
#include "bench/report/output/document.h"

void comparison_contents(document *into, const comparison *self);
void comparison_print(FILE *out, const comparison *self);
/* "lm (avx2 f32) on ur5 in RUN". */
const char *change_subject(const comparison *self, const change *which);
/* A sentence on every way in which it is worse. */
const char *change_worsening(const comparison *self, const change *which);

#endif
