#include "bench/report/data/lists.h"

#include "bench/store/lists.h"

typedef struct list_sums {
    ratio_sums completeness, generating, wrong, duplicates, spread;
    double lists;
} list_sums;

static void add_score(void *context, const list_score *score) {
    list_sums *sums = context;
    sums->lists++;
    ratio_add(&sums->completeness, score->found, score->needed);
    ratio_add(&sums->generating, score->generating == POSE_LISTED,
              score->generating != POSE_NOT_REQUIRED);
    ratio_add(&sums->wrong, score->wrong, score->entries);
    ratio_add(&sums->duplicates, score->duplicates, score->entries);
    ratio_add(&sums->spread, score->spread, score->spread > 0);
}

list_result lists_summarise(store *from, int64_t variant_id) {
    list_sums sums = {0};
    lists_visit(from, variant_id, add_score, &sums);
    double lists = sums.lists > 0 ? sums.lists : (double)NAN;
    return (list_result){.completeness = share_interval(sums.completeness),
                         .generating = share_interval(sums.generating),
                         .wrong = share_interval(sums.wrong),
                         .duplicates = share_interval(sums.duplicates),
                         .spread = mean_interval(sums.spread),
                         .length = sums.wrong.under / lists,
                         .needed = sums.completeness.under / lists};
}
