#include "base/interrupts.h"

#include <signal.h>
#include <stdatomic.h>

#include "solvers/core/error.h"

static atomic_bool caught;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    caught = true;
}

void interrupts_catch(bool catching) {
    struct sigaction action = {.sa_handler = catching ? note_interrupt : SIG_DFL,
                               .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (catching) {
        signal(SIGPIPE, SIG_IGN);
    }
}

bool interrupted(void) {
    return caught;
}

ikb_status interrupts_check(ikb_error *error) {
    return caught ? FAIL(error, IKB_FAILED, "interrupted") : IKB_OK;
}
