/* One interpreter that has run one plugin's file, and the messages that it understands.
 * python/ikbench/_serving.py is the other end. It comes with the program, so both are one build. */
#ifndef IKBENCH_EXECUTE_PYTHON_HOST_H
#define IKBENCH_EXECUTE_PYTHON_HOST_H

#include <pthread.h>
#include <sched.h>

#include "base/list.h"
#include "bench/execute/python/python.h"

typedef enum request_kind {
    REQUEST_CREATE,  /* `count` is the method; then each option's value and whether it was given,
                      * and the task; gives the bytes of its workspace and of its tables */
    REQUEST_DESTROY, /* nothing follows */
    REQUEST_SOLVE,   /* ids, starts, targets, any obstacles and durations; gives answers, results */
    REQUEST_CLIP,    /* the same, for the frames of a clip */
    REQUEST_LIST,    /* as for one problem, and `limit` is the capacity; gives the poses */
    REQUEST_HEAP     /* gives a uint64_t */
} request_kind;

typedef struct request {
    uint64_t kind;
    uint64_t solver; /* any number that tells it from the host's others */
    uint64_t count, seed;
    int64_t limit;      /* on iterations; negative for none */
    uint64_t obstacles; /* for each problem */
    uint64_t bytes;     /* that follow */
} request;

typedef struct reply {
    uint64_t status; /* an ikb_status; unless that is IKB_OK, a message follows */
    uint64_t bytes;
    uint64_t inside_ns; /* in the plugin's own code */
} reply;

typedef LIST(char) byte_list;

typedef struct host {
    struct host *next;
    const char *path;
    int thread;
    pid_t process;
    int socket;
    clockid_t cpu_clock;
    double import_ns;
    cpu_set_t cores;      /* where it may run */
    pthread_mutex_t lock; /* held for a call, over all that follows */
    byte_list message;    /* the request being written, or the bytes of its reply */
    python_tally tally;
} host;

/* The interpreter for this file and thread, which is started if need be. A new one has the file's
 * declarations in `message`, as JSON. `path` must last as long as the process. */
ikb_status host_find(host **found, const char *path, ikb_error *error);
/* It must have no solvers. */
void host_stop(host *self);

/* A call is host_begin(), any host_add()s, host_call(), reading `message`, and host_end(). */
void host_begin(host *self);
/* Pads to a multiple of eight bytes. */
void host_add(host *self, const void *bytes, size_t count);
ikb_status host_call(host *self, request asked, double *inside_ns, ikb_error *error);
void host_end(host *self);

/* Adds all that the interpreter needs to make the task again; see python/extension/hosting.c. */
void host_add_task(host *self, const ikb_task *task);

#endif
