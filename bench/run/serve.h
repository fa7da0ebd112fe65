/* The worker's side: the process in which solvers run, and are timed. */
#ifndef IKBENCH_RUN_SERVE_H
#define IKBENCH_RUN_SERVE_H

#include <ikbench/ikbench.h>

/* Does the parent's jobs until the parent closes the socket. */
ikb_status worker_serve(ikb_error *error);

#endif
