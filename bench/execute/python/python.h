/* Plugins written in Python. Their methods are ordinary ones, which pass each call on to an
 * interpreter in a process of its own: one for each file and thread. So any interpreter will do,
 * threads share no lock, and what a solver prints goes to standard error. If an interpreter dies,
 * this process ends in the same way, as it would with a plugin in C. */
#ifndef IKBENCH_EXECUTE_PYTHON_H
#define IKBENCH_EXECUTE_PYTHON_H

#include <ikbench/plugin.h>

/* By the file's name. False for NULL. */
bool python_is_plugin(const char *path);

enum { PYTHON_RUNTIME_SIZE = 256 }; /* as much of it as is stored */

/* Belongs to the process. */
typedef struct python_plugin {
    ikb_plugin plugin;
    const char *path;
    const char *runtime; /* the versions of the interpreter and of the packages that it imports */
    uint64_t build;      /* a hash of the file, and of those in its folder that it imports */
    double import_ns;    /* what running the file took */
} python_plugin;

/* Runs the file, whose path is absolute, unless it has been run already. */
ikb_status python_load(const python_plugin **loaded, const char *path, ikb_error *error);

/* ---- Faults ---- */

/* An exception in solving ends the program with its traceback, unless this has been called. From
 * then on it is kept, and no call is passed on until it is taken. `on_warm_up`, unless NULL, is
 * told when any first call begins and when the last has ended. */
void python_supervise(void (*on_warm_up)(void *context, bool begins), void *context);
bool python_has_fault(void);
/* False if there is none. Its first line is a summary, such as "raised ValueError: no". */
bool python_take_fault(ikb_error *fault);

/* ---- Measuring ---- */

/* Over every solver since the process began. A solver's first call with each size of batch and
 * each iteration limit may compile, so a time that holds such a call must be taken again. */
typedef struct python_tally {
    double first_calls;
    double warm_up_ns; /* what first calls took beyond their repetitions */
    /* Of the other calls: all their time, and that spent outside the solver's own function. */
    double calls, call_ns, overhead_ns;
    double cpu_ns; /* of the interpreters, in all */
} python_tally;

python_tally python_tally_now(void);
/* `sum` + `factor` * `more`. */
python_tally python_tally_add(python_tally sum, double factor, python_tally more);
/* What the interpreters have allocated and kept since this was first called; 0 if none runs. */
size_t python_heap_bytes(void);

#endif
