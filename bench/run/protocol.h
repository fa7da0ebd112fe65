/* What a run and its worker say to each other over a socket.
 *
 * The parent sends a greeting and the scenario's text, and then jobs. Each job gets a reply. With
 * `run --against` the worker is another build, as old as release 0.1. So these structs, the layout
 * of a clip batch and unit_size() never change for a scenario that it can read; a new need takes
 * a new kind of job. */
#ifndef IKBENCH_RUN_PROTOCOL_H
#define IKBENCH_RUN_PROTOCOL_H

#include <limits.h>

#include "base/sockets.h"
#include "bench/execute/python/python.h"
#include "bench/run/counters.h"
#include "bench/run/stopwatch.h"

#include <ikbench/plugin.h>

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

/* A variant as it is sent. Compared as bytes, so it is zeroed before it is filled. */
typedef struct sent_variant {
    char solver[SPEC_SIZE];
    char plugin[PATH_MAX];
    ikb_isa isa;
    ikb_precision precision;
    int threads, pinned;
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
    char fault[CAUSE_SIZE]; /* how the worker died, written by the parent; see python_reply */
    bool hung;

    unsigned method_flags;
    double setup_ns;
    ikb_usage usage; /* with the lane slots of this job alone */
    stopwatch_reading reading;
    double fastest_ns, probe_ns; /* the fastest repeat, and the core speed probe just after */
    double cold_extra_ns;        /* what empty caches add to the call */
    counter_reading counts;      /* over all repeats */
} job_reply;

_Static_assert(sizeof(sent_variant) == 5136 && sizeof(job) == 64 && sizeof(job_reply) == 1248,
               "the messages of release 0.1");

/* Follows a reply with IKB_OK about a plugin in Python, which release 0.1 cannot load. If that
 * raised an exception, the reply's `fault` sums it up, and its `error` has the traceback. */
typedef struct python_reply {
    char runtime[PYTHON_RUNTIME_SIZE];
    bool takes_batches;
    python_tally spent; /* in the job as it was timed, but for `warm_up_ns`, which is all of it */
} python_reply;

#endif
