/* Finds the known names nearest to a misspelt one. Offer each candidate, then append the advice. */
#ifndef IKBENCH_CORE_SUGGEST_H
#define IKBENCH_CORE_SUGGEST_H

#include <ikbench/ikbench.h>

enum { SUGGESTION_LIMIT = 3 };

typedef struct suggestion {
    const char *typed; /* set this, and zero the rest */
    const char *names[SUGGESTION_LIMIT];
    int distances[SUGGESTION_LIMIT];
    int count;
} suggestion;

/* `name` must live until suggestion_append. */
void suggestion_offer(suggestion *nearest, const char *name);
/* Appends "; did you mean 'a' or 'b'?", or nothing if no name was offered. */
void suggestion_append(ikb_error *error, const suggestion *nearest);

#endif
