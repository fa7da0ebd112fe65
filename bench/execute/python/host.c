#include "bench/execute/python/host.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "base/sockets.h"
#include "base/text.h"
#include "bench/execute/places.h"

/* Changed only while solvers are created, which threads do in turn. */
static host *hosts;

/* To free(). */
static char *find_interpreter(void) {
    const char *named = getenv("IKBENCH_PYTHON");
    if (named && *named) {
        return formatted(NULL, "%s", named);
    }
    static const char *const environments[] = {"VIRTUAL_ENV", "CONDA_PREFIX"};
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        const char *prefix = getenv(environments[i]);
        if (prefix && *prefix) {
            return formatted(NULL, "%s/bin/python", prefix);
        }
    }
    return formatted(NULL, "%s", BUILT_PYTHON);
}

static ikb_status start_script(host *self, const char *interpreter, const char *script,
                               ikb_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return FAIL(error, IKB_FAILED, "cannot start Python: %s", strerror(errno));
    }
    int failure = process_start(&self->process, interpreter,
                                (const char *[]){interpreter, script, self->path, NULL},
                                (process_setup){.output = STDERR_FILENO, .channel = ends[1]});
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return FAIL(error, IKB_BAD_INPUT,
                    "cannot start %s: %s; IKBENCH_PYTHON names another Python", interpreter,
                    strerror(failure));
    }
    self->socket = ends[0];
    clock_getcpuclockid(self->process, &self->cpu_clock);
    return IKB_OK;
}

static bool receive(host *self, reply *got) {
    self->message.count = 0;
    if (!socket_receive(self->socket, got, sizeof *got) || got->bytes >= INT32_MAX) {
        return false;
    }
    char *bytes = memory_or_exit(LIST_EXTEND(NULL, self->message, got->bytes + 1));
    self->message.count--; /* a text stays terminated */
    return socket_receive(self->socket, bytes, got->bytes);
}

static ikb_status status_of(const host *self, const reply *got, ikb_error *error) {
    return got->status == IKB_OK ? IKB_OK
                                 : FAIL(error, (ikb_status)got->status, "%s", self->message.items);
}

/* The end of its input tells it to exit. Gives its wait status. */
static int reap(host *self) {
    shutdown(self->socket, SHUT_WR);
    int ending = process_wait(self->process);
    close(self->socket);
    return ending;
}

static ikb_status await_loading(host *self, const char *interpreter, ikb_error *error) {
    reply got;
    if (!receive(self, &got)) {
        int ending = reap(self);
        return WIFSIGNALED(ending)
                   ? FAIL(error, IKB_BAD_INPUT, "%s crashed (%s) while loading it", interpreter,
                          strsignal(WTERMSIG(ending)))
                   : FAIL(error, IKB_BAD_INPUT, "%s exited with status %d before it had loaded it",
                          interpreter, WEXITSTATUS(ending));
    }
    if (got.status != IKB_OK) {
        reap(self);
    }
    self->import_ns = (double)got.inside_ns;
    return status_of(self, &got, error);
}

static ikb_status start(host *self, ikb_error *error) {
    char *script = path_from_program("../../python/ikbench/_host.py");
    script = script ? script : path_from_program(INSTALLED_PACKAGE "/_host.py");
    if (!*BUILT_PYTHON || !script) {
        free(script);
        return FAIL(error, IKB_BAD_INPUT,
                    "this ikbench was built without its Python package; install it with pip, or "
                    "build it with -Dpython=enabled");
    }
    char *interpreter = find_interpreter();
    ikb_status status = start_script(self, interpreter, script, error);
    status = status == IKB_OK ? await_loading(self, interpreter, error) : status;
    free(interpreter);
    free(script);
    return status;
}

static void free_host(host *self) {
    free(self->message.items);
    free(self);
}

void host_stop(host *self) {
    host **link = &hosts;
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;
    reap(self);
    free_host(self);
}

/* Their time then counts as this process's own, and not as another program's load. */
__attribute__((destructor)) static void stop_hosts(void) {
    while (hosts) {
        host_stop(hosts);
    }
}

ikb_status host_find(host **found, const char *path, ikb_error *error) {
    for (*found = hosts; *found; *found = (*found)->next) {
        if ((*found)->path == path && (*found)->thread == omp_get_thread_num()) {
            return IKB_OK;
        }
    }
    host *self = NEW(NULL, host, 1);
    *self = (host){hosts, path, omp_get_thread_num(), .lock = PTHREAD_MUTEX_INITIALIZER};
    ikb_status status = start(self, error);
    if (status == IKB_OK) {
        *found = hosts = self;
    } else {
        free_host(self);
    }
    return status;
}

void host_begin(host *self) {
    pthread_mutex_lock(&self->lock);
    self->message.count = 0;
    memory_or_exit(LIST_EXTEND(NULL, self->message, sizeof(request)));
}

void host_add(host *self, const void *bytes, size_t count) {
    if (count > 0) {
        memcpy(memory_or_exit(LIST_EXTEND(NULL, self->message, (count + 7) / 8 * 8)), bytes, count);
    }
}

static _Noreturn void share_its_fate(host *self) {
    int ending = reap(self);
    if (WIFSIGNALED(ending)) {
        signal(WTERMSIG(ending), SIG_DFL);
        raise(WTERMSIG(ending));
    }
    _exit(WEXITSTATUS(ending) ? WEXITSTATUS(ending) : EXIT_FAILURE);
}

/* It works for this thread, and so is pinned as that is. */
static void follow_caller(host *self) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0 && !CPU_EQUAL(&cores, &self->cores)) {
        self->cores = cores;
        sched_setaffinity(self->process, sizeof cores, &cores);
    }
}

ikb_status host_call(host *self, request asked, double *inside_ns, ikb_error *error) {
    follow_caller(self);
    asked.bytes = (size_t)self->message.count - sizeof asked;
    memcpy(self->message.items, &asked, sizeof asked);
    reply got;
    if (!socket_send(self->socket, self->message.items, (size_t)self->message.count) ||
        !receive(self, &got)) {
        share_its_fate(self);
    }
    if (inside_ns) {
        *inside_ns = (double)got.inside_ns;
    }
    return status_of(self, &got, error);
}

void host_end(host *self) {
    pthread_mutex_unlock(&self->lock);
}

python_tally python_tally_add(python_tally sum, double factor, python_tally more) {
    sum.first_calls += factor * more.first_calls;
    sum.warm_up_ns += factor * more.warm_up_ns;
    sum.calls += factor * more.calls;
    sum.call_ns += factor * more.call_ns;
    sum.overhead_ns += factor * more.overhead_ns;
    sum.cpu_ns += factor * more.cpu_ns;
    return sum;
}

python_tally python_tally_now(void) {
    python_tally sum = {0};
    for (const host *each = hosts; each; each = each->next) {
        sum = python_tally_add(sum, 1, each->tally);
        sum.cpu_ns += clock_read_ns(each->cpu_clock);
    }
    return sum;
}

size_t python_heap_bytes(void) {
    size_t sum = 0;
    for (host *each = hosts; each; each = each->next) {
        uint64_t bytes = 0;
        host_begin(each);
        if (host_call(each, (request){REQUEST_HEAP}, NULL, NULL) == IKB_OK) {
            memcpy(&bytes, each->message.items, sizeof bytes);
        }
        host_end(each);
        sum += bytes;
    }
    return sum;
}
