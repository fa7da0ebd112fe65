/* Warnings: what the user should know of, where the work goes on. No layer prints them itself. */
#ifndef IKBENCH_BASE_WARNINGS_H
#define IKBENCH_BASE_WARNINGS_H

typedef struct warning_sink {
    void (*receive)(void *context, const char *message); /* NULL drops them */
    void *context;
} warning_sink;

void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says where the calling thread's warnings go, and gives the sink that it had. A thread starts
 * with none. */
warning_sink warnings_send_to(warning_sink sink);

#endif
