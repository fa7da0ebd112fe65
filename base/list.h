/* The array that grows. Zero is an empty list, and growing may move the items. On the heap, free()
 * them. In an arena the old items stay readable, so a list may start as a view of any array. */
#ifndef IKBENCH_BASE_LIST_H
#define IKBENCH_BASE_LIST_H

#include "base/memory.h"

#define LIST(...)                                                                                  \
    struct {                                                                                       \
        __VA_ARGS__ *items;                                                                        \
        int count, capacity;                                                                       \
    }

typedef LIST(const char *) text_list;
typedef LIST(double) number_list;

/* For the macros below. Gives the address of the item after the last, with room for `more` from
 * there on. */
void *list_reserve(arena *memory, void *items_field, int count, int *capacity, size_t more,
                   size_t item_size);
void *list_extend(arena *memory, void *items_field, int *count, int *capacity, size_t more,
                  size_t item_size);
bool list_append_all(arena *memory, void *items_field, int *count, int *capacity, const void *from,
                     size_t more, size_t item_size);

#define LIST_ITEM_SIZE(list) sizeof(__typeof__(*(list).items))

/* Adds `more` zeroed items and gives the first. Out of memory, it gives NULL and adds none. */
#define LIST_EXTEND(memory, list, more)                                                            \
    ((__typeof__((list).items))list_extend(memory, (void *)&(list).items, &(list).count,           \
                                           &(list).capacity, (size_t)(more),                       \
                                           LIST_ITEM_SIZE(list)))

#define LIST_RESERVE_ONE(memory, list)                                                             \
    list_reserve(memory, (void *)&(list).items, (list).count, &(list).capacity, 1,                 \
                 LIST_ITEM_SIZE(list))

/* Adds one item. False when out of memory, and then the item is not evaluated. */
#define TRY_APPEND(memory, list, ...)                                                              \
    (LIST_RESERVE_ONE(memory, list) && ((list).items[(list).count] = (__VA_ARGS__), ++(list).count))

/* Adds copies of `more` items, from outside the list. False when out of memory. */
#define TRY_APPEND_ALL(memory, list, from, more)                                                   \
    list_append_all(memory, (void *)&(list).items, &(list).count, &(list).capacity, from,          \
                    (size_t)(more), LIST_ITEM_SIZE(list))

#define APPEND(memory, list, ...)                                                                  \
    (memory_or_exit(LIST_RESERVE_ONE(memory, list)), (list).items[(list).count] = (__VA_ARGS__),   \
     (void)(list).count++)

#endif
