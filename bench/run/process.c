#include "bench/run/process.h"

#include <stdlib.h>

void process_prepare(char **argv) {
    (void)argv;
    /* OpenBLAS starts a spinning thread pool at load. This keeps it out of every worker. */
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
}
