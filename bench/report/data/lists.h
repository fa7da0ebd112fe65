/* What a variant's lists of solutions come to. The unit of evidence is the list. */
#ifndef IKBENCH_REPORT_DATA_LISTS_H
#define IKBENCH_REPORT_DATA_LISTS_H

#include "bench/report/statistics.h"
#include "bench/store/store.h"

/* All NaN where the scenario asks for no lists. */
typedef struct list_result {
    estimate completeness, generating, wrong, duplicates, spread;
    double length, needed; /* means over the lists */
} list_result;

list_result lists_summarise(store *from, int64_t variant_id);

#endif
