/* The processors that this process may use. They are numbered from 0, with one of each physical
 * core before any second hardware thread. */
#ifndef IKBENCH_EXECUTE_CORES_H
#define IKBENCH_EXECUTE_CORES_H

#include <ikbench/ikbench.h>

/* Within the affinity mask and the control group's quota. */
int cores_usable(void);
/* The one that the calling thread is on. */
int cores_current(void);
/* The kernel's number for one. Here and below, `core` wraps round. */
int cores_kernel_number(int core);
bool cores_include(int kernel_number);

/* Both act on the calling thread. */
void cores_pin(int core);
void cores_unpin(void);

/* Stops OpenMP's idle threads, which otherwise spin for a while. */
void cores_rest(void);

/* The first failure among the threads of a parallel loop. */
typedef struct shared_status {
    ikb_status status;
    ikb_error *error;
} shared_status;

void share_status(shared_status *shared, ikb_status status, const ikb_error *error);

#endif
