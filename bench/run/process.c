#include "bench/run/process.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "solvers/core/error.h"

/* OpenBLAS starts a spinning thread pool at load. The variable keeps it out of every worker, but
 * comes too late for this process, whose pool has to be shut down. The functions are looked up by
 * name since a build may have a serial OpenBLAS, or none. */
static void stop_blas_threads(void) {
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    void (*set_threads)(int);
    int (*shut_down)(void);
    *(void **)&set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    *(void **)&shut_down = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_");
    if (set_threads && shut_down) {
        set_threads(1);
        shut_down();
    }
}

void process_prepare(char **argv) {
    (void)argv;
    stop_blas_threads();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, as a full disk does */
    signal(SIGCHLD, SIG_DFL); /* were it inherited as ignored, a worker's fate would be lost */
}

const char *process_blas(void) {
    const char *(*describe)(void);
    *(void **)&describe = dlsym(RTLD_DEFAULT, "openblas_get_config");
    return describe ? describe() : "none";
}
