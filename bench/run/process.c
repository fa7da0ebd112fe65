#include "bench/run/process.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "solvers/support/error.h"

static atomic_bool interrupted;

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

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

void process_catch_interrupts(bool catching) {
    struct sigaction action = {.sa_handler = catching ? note_interrupt : SIG_DFL,
                               .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool process_interrupted(void) {
    return interrupted;
}

ikb_status process_check(ikb_error *error) {
    return interrupted ? FAIL(error, IKB_FAILED, "interrupted") : IKB_OK;
}

const char *process_blas(void) {
    const char *(*describe)(void);
    *(void **)&describe = dlsym(RTLD_DEFAULT, "openblas_get_config");
    return describe ? describe() : "none";
}
