/* The state of this process as a whole: its libraries' threads, and its signals. */
#ifndef IKBENCH_RUN_PROCESS_H
#define IKBENCH_RUN_PROCESS_H

#include <ikbench/ikbench.h>

/* Call before anything else. */
void process_prepare(char **argv);

/* The OpenBLAS build that is loaded, or "none". */
const char *process_blas(void);

#endif
