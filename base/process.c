#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int process_start(pid_t *child, const char *program, const char *const *words,
                  process_setup setup) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (setup.output) {
        posix_spawn_file_actions_adddup2(&actions, setup.output, STDOUT_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    }
    if (setup.messages) {
        posix_spawn_file_actions_adddup2(&actions, setup.messages, STDERR_FILENO);
    }
    if (setup.channel) {
        posix_spawn_file_actions_adddup2(&actions, setup.channel, PROCESS_CHANNEL);
    }
    if (setup.folder) {
        posix_spawn_file_actions_addchdir_np(&actions, setup.folder);
    }
    int failure = posix_spawnp(child, program, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        *child = 0;
    }
    return failure;
}

int process_wait(pid_t child) {
    int ending = 0;
    (void)TEMP_FAILURE_RETRY(waitpid(child, &ending, 0));
    return ending;
}

int process_isolate(int *ending, void (*body)(void *shared, const void *context), void *shared,
                    size_t shared_size, const void *context) {
    void *both = mmap(NULL, shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (both == MAP_FAILED) {
        return errno;
    }
    memcpy(both, shared, shared_size);
    (void)fflush(NULL);
    pid_t child = fork();
    int failure = child < 0 ? errno : 0;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(STDERR_FILENO, STDOUT_FILENO);
        body(both, context);
        (void)fflush(stdout);
        _exit(0);
    }
    if (child > 0) {
        *ending = process_wait(child);
        memcpy(shared, both, shared_size);
    }
    munmap(both, shared_size);
    return failure;
}
