/* Child processes: another program, or a function that may crash. */
#ifndef IKBENCH_BASE_PROCESS_H
#define IKBENCH_BASE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* Descriptors of ours that the child gets. Each is 0 for none. */
typedef struct process_setup {
    const char *folder; /* to run in; NULL for ours */
    int output;         /* its standard output; with none, that is dropped */
    int messages;       /* its standard error; with none, that is ours */
    int channel;        /* its PROCESS_CHANNEL */
} process_setup;

enum { PROCESS_CHANNEL = 3 };

/* Both give 0, or the errno of the failure. `program` is looked up in PATH, and `words` end with
 * NULL. Its standard input is empty. */
int process_start(pid_t *child, const char *program, const char *const *words, process_setup setup);
/* Calls `body` in a copy of this process, which dies with it, leaves no core dump, and prints to
 * standard error alone. Gives how that ended, as process_wait() does. The first `shared_size` bytes
 * of `shared` come back as the copy left them, even if it crashed. */
int process_isolate(int *ending, void (*body)(void *shared, const void *context), void *shared,
                    size_t shared_size, const void *context);

/* Gives the wait status, which is 0 for a clean exit. */
int process_wait(pid_t child);

#endif
