#include "bench/execute/cores.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

static struct {
    cpu_set_t allowed;
    int numbers[CPU_SETSIZE];
    int count, usable;
} cores;

static bool leads_its_core(int number) {
    char siblings[64];
    return !read_system_line(siblings, sizeof siblings,
                             "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
                             number) ||
           strtol(siblings, NULL, 10) == number;
}

/* In cores. cpu.max reads "max 100000", or "150000 100000" for a core and a half. */
static double quota(void) {
    char line[64];
    if (!read_system_line(line, sizeof line, "/sys/fs/cgroup/cpu.max")) {
        return INFINITY;
    }
    char *period;
    double allowance = strtod(line, &period);
    return allowance > 0 ? allowance / strtod(period, NULL) : INFINITY;
}

static void survey(void) {
    if (sched_getaffinity(0, sizeof cores.allowed, &cores.allowed) != 0) {
        memset(&cores.allowed, 0xff, sizeof cores.allowed);
    }
    for (int leaders = 1; leaders >= 0; leaders--) {
        for (int number = 0; number < CPU_SETSIZE; number++) {
            if (CPU_ISSET(number, &cores.allowed) && leads_its_core(number) == leaders) {
                cores.numbers[cores.count++] = number;
            }
        }
    }
    cores.usable = (int)fmin(omp_get_num_procs(), ceil(quota()));
}

static void survey_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
}

int cores_usable(void) {
    survey_once();
    return cores.usable;
}

int cores_current(void) {
    survey_once();
    int number = sched_getcpu();
    for (int core = 0; core < cores.count; core++) {
        if (cores.numbers[core] == number) {
            return core;
        }
    }
    return 0;
}

int cores_kernel_number(int core) {
    survey_once();
    return cores.numbers[core % cores.count];
}

bool cores_include(int kernel_number) {
    survey_once();
    return CPU_ISSET(kernel_number, &cores.allowed);
}

void cores_pin(int core) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cores_kernel_number(core), &one);
    sched_setaffinity(0, sizeof one, &one);
}

void cores_unpin(void) {
    survey_once();
    sched_setaffinity(0, sizeof cores.allowed, &cores.allowed);
}

void cores_rest(void) {
    omp_pause_resource_all(omp_pause_soft);
}

void share_status(shared_status *shared, ikb_status status, const ikb_error *error) {
    if (status == IKB_OK) {
        return;
    }
#pragma omp critical
    if (shared->status == IKB_OK) {
        shared->status = status;
        if (shared->error) {
            *shared->error = *error;
        }
    }
}
