/* What a run and its worker say to each other over a socket. Both ends are the same program.
 *
 * The parent sends a greeting and the scenario's text, and then jobs. Each job gets a reply. */
#ifndef IKBENCH_RUN_PROTOCOL_H
#define IKBENCH_RUN_PROTOCOL_H

#include <limits.h>

#include "bench/run/counters.h"
#include "bench/run/stopwatch.h"

#include <ikbench/plugin.h>

#include "bench/execute/variant.h"

enum { SPEC_SIZE = 1024, CAUSE_SIZE = 96 };

typedef struct greeting {
    int parent, batch_id;
    size_t text_length;
} greeting;

typedef enum job_kind {
    JOB_CREATE,  /* only creates the solver */
    JOB_BATCHES, /* `first` and `count` are clips, solved a frame at a time and timed as a whole */
    JOB_SINGLES, /* they are places in the batch, solved and timed one by one */
    JOB_COLD     /* they are clips, solved already; times one call with cold and with warm caches */
} job_kind;

/* A variant on its way to the worker, where its texts are pointed at these copies. */
typedef struct sent_variant {
    variant variant;
    char solver[SPEC_SIZE];
    char plugin[PATH_MAX];
} sent_variant;

typedef struct job {
    job_kind kind;
    size_t first, count;
    bool has_budget;
    int32_t budget;
    size_t call_size;        /* the most problems in one call of the solver; 0 for no limit */
    int64_t repeats;         /* of the batches; or 0, and then as many as fill */
    double fill_seconds;     /* this long */
    double expected_seconds; /* a guess, which the parent allows for before it calls it a hang */
} job;

typedef struct job_reply {
    ikb_status status;
    ikb_error error;
    char fault[CAUSE_SIZE]; /* how the worker died, written by the parent; otherwise empty */
    bool hung;

    unsigned method_flags;
    double setup_ns;
    ikb_usage usage; /* with the lane slots of this job alone */
    stopwatch_reading reading;
    double fastest_ns, probe_ns; /* the fastest repeat, and the core speed probe just after */
    double cold_extra_ns;        /* what empty caches add to the call */
    counter_reading counts;      /* over all repeats */
} job_reply;

/* Both are false once the other end has gone. */
bool socket_send(int socket, const void *bytes, size_t count);
bool socket_receive(int socket, void *bytes, size_t count);

#endif
