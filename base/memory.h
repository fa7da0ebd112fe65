/* Memory for everything above the solver library, on that library's arena.
 *
 * Here and in list.h and text.h, a NULL arena means the heap, and then the caller frees. Each job
 * has two forms. The checked one gives NULL when memory runs out, and marks the arena. The other
 * ends the program with status 1, so only the program's own layers, from bench/store down, use it.
 */
#ifndef IKBENCH_BASE_MEMORY_H
#define IKBENCH_BASE_MEMORY_H

#include "solvers/core/arena.h"
#include "solvers/core/error.h"

/* Zeroed. Never NULL merely because `count` is 0. */
void *memory_take(arena *memory, size_t count, size_t size);
/* Gives back `taken`, unless that is NULL. */
void *memory_or_exit(void *taken) __attribute__((returns_nonnull));

#define TRY_NEW(memory, type, count) ((type *)memory_take(memory, (size_t)(count), sizeof(type)))
#define NEW(memory, type, count) ((type *)memory_or_exit(TRY_NEW(memory, type, count)))

/* One check for a run of checked allocations. */
static inline ikb_status arena_status(const arena *memory, ikb_error *error) {
    return memory->failed ? FAIL_MEMORY(error) : IKB_OK;
}

static inline size_t least_of(size_t one, size_t other) {
    return one < other ? one : other;
}

static inline size_t most_of(size_t one, size_t other) {
    return one > other ? one : other;
}

#endif
