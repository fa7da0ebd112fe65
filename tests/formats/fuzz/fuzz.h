/* A fuzz target takes any bytes, and aborts if the parser under test breaks a promise. */
#ifndef IKBENCH_TESTS_FUZZ_H
#define IKBENCH_TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include <ikbench/ikbench.h>

/* libFuzzer calls this; without it, replay.c does. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition);                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* The input with a NUL after it, to free(). */
static inline char *fuzz_copy(const uint8_t *data, size_t size) {
    char *copy = calloc(size + 1, 1);
    PROMISE(copy);
    return memcpy(copy, data, size);
}

/* Whether a parser took the input. If not, it must blame the input, in a message that starts with
 * `place`. */
static inline bool fuzz_accepted(ikb_status status, const ikb_error *error, const char *place) {
    PROMISE(status == IKB_OK || status == IKB_BAD_INPUT || status == IKB_UNSUPPORTED);
    PROMISE(status == IKB_OK ||
            (*error->message && strncmp(error->message, place, strlen(place)) == 0));
    return status == IKB_OK;
}

#endif
