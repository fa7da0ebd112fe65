/* Memory that lives as long as one report. A report changes no run, so running out of memory
 * simply ends the program with status 1, and no caller checks for NULL. */
#ifndef IKBENCH_REPORT_ARENA_H
#define IKBENCH_REPORT_ARENA_H

#include <stddef.h>

typedef struct arena {
    struct arena_block *newest;
} arena;

void arena_free(arena *memory);
/* Zeroed. */
void *arena_array(arena *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_format(arena *memory, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
/* Makes room for one more item after `count`. For APPEND. */
void *arena_grow(arena *memory, void *items, int count, size_t size)
    __attribute__((returns_nonnull));

#define NEW(memory, type, count) ((type *)arena_array(memory, (size_t)(count), sizeof(type)))

/* A list that grows by APPEND, which may move its items. */
#define LIST(...)                                                                                  \
    struct {                                                                                       \
        __VA_ARGS__ *items;                                                                        \
        int count;                                                                                 \
    }

#define APPEND(memory, list, ...)                                                                  \
    ((list).items =                                                                                \
         arena_grow(memory, (list).items, (list).count, sizeof(__typeof__(*(list).items))),        \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

typedef LIST(const char *) word_list;
typedef LIST(double) number_list;

#endif
