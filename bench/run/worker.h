/* The parent's handle on a worker process. The process starts when it is first needed, and again
 * after a solver has killed it. Its executable is this program or another build of it. */
#ifndef IKBENCH_RUN_WORKER_H
#define IKBENCH_RUN_WORKER_H

#include <sys/types.h>

#include "bench/execute/executor.h"
#include "bench/run/protocol.h"

enum {
    USUAL_TIMEOUT = 10,
    WARM_UP_TIMEOUTS = 6 /* the first call of a solver in Python may compile it */
};

typedef struct worker {
    executor executor; /* comes first; the worker shares its batch */
    int batch_id;
    const char *program; /* NULL for this one */
    double timeout;      /* seconds on one problem that count as a hang */
    pid_t process;       /* or 0 */
    int socket;
    python_reply python; /* of the latest job; zero unless its solver is in Python */
    double warm_up_ns;   /* of all jobs */
} worker;

/* The scenario must outlive the worker. Destroy it even after a failure. */
ikb_status worker_create(worker *self, const scenario *of, const char *program, double timeout,
                         ikb_error *error);
void worker_destroy(worker *self);
/* Ends the process and so drops its solvers. The batch stays. */
void worker_stop(worker *self);

/* Has the variant do a job. A crash or a hang is data: it gives IKB_OK and `reply->fault`, and the
 * batch's `activity` tells where it struck. */
ikb_status worker_ask(job_reply *reply, worker *self, const variant *solver, job asked,
                      ikb_error *error);

/* See find_remembered_answers(). Leaves other problems posted. */
ikb_status worker_find_remembered(ikb_error *why, worker *self, const variant *solver,
                                  const problem_set *like, ikb_error *error);

#endif
