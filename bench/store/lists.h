/* The scores of lists of solutions, in the table `lists`. */
#ifndef IKBENCH_STORE_LISTS_H
#define IKBENCH_STORE_LISTS_H

#include "bench/judge/list_score.h"
#include "bench/store/store.h"

void lists_add_unit(store *into, int64_t variant_id, uint64_t first, const list_score *scores,
                    size_t count);

typedef void list_visitor(void *context, const list_score *score);
/* In the order of the problems. */
void lists_visit(store *from, int64_t variant_id, list_visitor *visit, void *context);

#endif
