#include "bench/run/worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/interrupts.h"
#include "bench/execute/cores.h"
#include "solvers/core/error.h"

enum {
    TICK_MS = 50,
    START_SECONDS = 300,
    LEAST_CREATE_SECONDS = 10,
    CREATE_TIMEOUTS = 6, /* creating a solver may build a large table */
    EXPECTED_MARGIN = 8
};

ikb_status worker_create(worker *self, const scenario *of, double timeout, ikb_error *error) {
    *self = (worker){.timeout = timeout};
    return board_create(&self->board, of, error);
}

/* Gives the process's wait status. */
static int reap(worker *self, bool by_force) {
    if (by_force) {
        kill(self->process, SIGKILL);
    }
    int how = 0;
    waitpid(self->process, &how, 0);
    close(self->socket);
    self->process = 0;
    return how;
}

void worker_stop(worker *self) {
    if (self->process) {
        /* The worker's end closes when it exits, unless a solver hangs in being destroyed. */
        shutdown(self->socket, SHUT_WR);
        struct pollfd watched = {self->socket, POLLIN, 0};
        reap(self, poll(&watched, 1, (int)(1000 * fmin(self->timeout + 1, 60))) <= 0);
    }
}

void worker_destroy(worker *self) {
    worker_stop(self);
    board_release(&self->board);
}

/* By exec, since OpenMP can hang after a bare fork. What a plugin prints goes to standard error. */
static int spawn(pid_t *process, int its_socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_socket, WORKER_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char *words[] = {"ikbench", "worker", NULL};
    int failure = posix_spawn(process, "/proc/self/exe", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static ikb_status start(worker *self, ikb_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return FAIL(error, IKB_FAILED, "cannot start a worker: %s", strerror(errno));
    }
    *self->board.activity = ACTIVITY_STARTING;
    int failure = spawn(&self->process, ends[1]);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        self->process = 0;
        return FAIL(error, IKB_FAILED, "cannot start a worker: %s", strerror(failure));
    }
    self->socket = ends[0];
    const char *text = self->board.scenario->text;
    greeting hello = {getpid(), self->board.id, strlen(text)};
    socket_send(self->socket, &hello, sizeof hello); /* a failure shows in the first reply */
    socket_send(self->socket, text, hello.text_length);
    return IKB_OK;
}

static double patience_seconds(const worker *self, const job *asked, long long activity) {
    switch (activity) {
    case ACTIVITY_STARTING:
        return START_SECONDS;
    case ACTIVITY_CREATING:
        return fmax(LEAST_CREATE_SECONDS, CREATE_TIMEOUTS * self->timeout);
    case ACTIVITY_BATCH:
        return self->timeout + EXPECTED_MARGIN * asked->expected_seconds;
    default:
        return self->timeout;
    }
}

/* False if the worker stays too long on one thing, or the run is interrupted. It counts ticks and
 * not the clock, so that suspending the run or the machine makes no hang. */
static bool await_reply(const worker *self, const job *asked) {
    long long activity = *self->board.activity;
    double waited = 0;
    while (!interrupted() && waited < patience_seconds(self, asked, activity)) {
        struct pollfd watched = {self->socket, POLLIN, 0};
        if (poll(&watched, 1, TICK_MS) > 0) {
            return true;
        }
        long long now = *self->board.activity;
        waited = now == activity ? waited + TICK_MS / 1000.0 : 0;
        activity = now;
    }
    return false;
}

static void describe_death(char cause[CAUSE_SIZE], const worker *self, bool hung, int how) {
    const char *when = *self->board.activity == ACTIVITY_CREATING ? " while being created" : "";
    if (hung) {
        snprintf(cause, CAUSE_SIZE, "hung%s (--timeout %gs)", when, self->timeout);
    } else if (WIFSIGNALED(how)) {
        snprintf(cause, CAUSE_SIZE, "crashed%s (%s)", when, strsignal(WTERMSIG(how)));
    } else {
        snprintf(cause, CAUSE_SIZE, "exited%s with status %d", when, WEXITSTATUS(how));
    }
}

static ikb_status choose(solver_choice *choice, const variant *solver, ikb_error *error) {
    if (strlen(solver->solver) >= sizeof choice->spec) {
        return FAIL(error, IKB_BAD_INPUT, "a solver's spec has at most %d bytes", SPEC_SIZE - 1);
    }
    *choice = (solver_choice){.isa = solver->isa,
                              .precision = solver->precision,
                              .threads = solver->threads,
                              .pinned = solver->pinned};
    snprintf(choice->spec, sizeof choice->spec, "%s", solver->solver);
    snprintf(choice->plugin, sizeof choice->plugin, "%s", solver->plugin ? solver->plugin : "");
    return IKB_OK;
}

ikb_status worker_ask(job_reply *reply, worker *self, const variant *solver, job asked,
                      ikb_error *error) {
    solver_choice choice;
    TRY(choose(&choice, solver, error));
    cores_rest();
    if (self->process) {
        *self->board.activity = ACTIVITY_BATCH;
    } else {
        TRY(start(self, error));
    }
    socket_send(self->socket, &choice, sizeof choice);
    socket_send(self->socket, &asked, sizeof asked);
    bool answered = await_reply(self, &asked);
    if (answered && socket_receive(self->socket, reply, sizeof *reply)) {
        return reply->status == IKB_OK ? IKB_OK
                                       : FAIL(error, reply->status, "%s", reply->error.message);
    }
    *reply = (job_reply){.hung = !answered};
    describe_death(reply->fault, self, reply->hung, reap(self, true));
    TRY(interrupts_check(error));
    if (*self->board.activity == ACTIVITY_STARTING) {
        return FAIL(error, IKB_FAILED, "the worker %s before it reached a solver", reply->fault);
    }
    return IKB_OK;
}
