/* The state of this process as a whole: its libraries' threads, and its signals. */
#ifndef IKBENCH_RUN_PROCESS_H
#define IKBENCH_RUN_PROCESS_H

#include <ikbench/ikbench.h>

/* Call before anything else. */
void process_prepare(char **argv);

/* While catching, the first Ctrl-C or SIGTERM only asks the work to stop. */
void process_catch_interrupts(bool catching);
bool process_interrupted(void);
/* IKB_FAILED once interrupted. */
ikb_status process_check(ikb_error *error);

/* The OpenBLAS build that is loaded, or "none". */
const char *process_blas(void);

#endif
