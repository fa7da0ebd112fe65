/* Memory that lives as long as one report. A report changes no run, so running out of memory
 * simply ends the program with status 1, and no caller checks for NULL. */
#ifndef IKBENCH_REPORT_REGION_H
#define IKBENCH_REPORT_REGION_H

#include <stddef.h>

typedef struct region {
    struct region_block *newest;
} region;

void region_free(region *memory);
/* Zeroed. */
void *region_array(region *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *region_format(region *memory, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
/* Makes room for one more item after `count`. For APPEND. */
void *region_grow(region *memory, void *items, int count, size_t size)
    __attribute__((returns_nonnull));

#define NEW(memory, type, count) ((type *)region_array(memory, (size_t)(count), sizeof(type)))

/* A list that grows by APPEND, which may move its items. */
#define LIST(...)                                                                                  \
    struct {                                                                                       \
        __VA_ARGS__ *items;                                                                        \
        int count;                                                                                 \
    }

#define APPEND(memory, list, ...)                                                                  \
    ((list).items =                                                                                \
         region_grow(memory, (list).items, (list).count, sizeof(__typeof__(*(list).items))),       \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

typedef LIST(const char *) word_list;
typedef LIST(double) number_list;

#endif
