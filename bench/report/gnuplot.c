#include "bench/report/gnuplot.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/process.h"
#include "bench/report/format.h"
#include "solvers/core/error.h"

#define WORD_JOINER "\u2060"

void gnuplot_write_text(FILE *script, const char *text) {
    arena memory = {0};
    fputc('"', script);
    for (const char *at = single_line(&memory, well_formed(&memory, text)); *at; at++) {
        if (strchr("\"'`\\@$", *at)) {
            /* After a leading 0 gnuplot reads three more digits, and otherwise two. */
            fprintf(script, *at < 0100 ? "\\%04o" : "\\%03o", (unsigned)*at);
        } else {
            fputc(*at, script);
        }
        /* The terminals pass these on as markup even when `noenhanced`: break them up unseen. */
        if (strncmp(at, "&#", 2) == 0 || strncmp(at, "]>", 2) == 0 || strncmp(at, "\\U+", 3) == 0) {
            fputs(WORD_JOINER, script);
        }
    }
    fputc('"', script);
    arena_free(memory);
}

typedef struct gnuplot_process {
    pid_t id;
    FILE *messages;
} gnuplot_process;

static ikb_status start(gnuplot_process *process, const char *folder, text_list words,
                        ikb_error *error) {
    process->messages = tmpfile();
    process_setup setup = {.folder = folder,
                           .messages = process->messages ? fileno(process->messages) : 0};
    int fault = process_start(&process->id, "gnuplot", words.items, setup);
    if (fault == ENOENT && access(folder, X_OK) == 0) {
        return FAIL(error, IKB_UNSUPPORTED,
                    "gnuplot is not installed (on Debian: apt-get install gnuplot-nox)");
    }
    return fault ? FAIL(error, IKB_FAILED, "cannot run gnuplot in %s: %s", folder, strerror(fault))
                 : IKB_OK;
}

/* Its last line of messages names the script, the line and the cause. */
static void describe_failure(FILE *messages, ikb_error *error) {
    char line[512];
    error_set(error, "gnuplot failed");
    if (messages && fseek(messages, 0, SEEK_SET) == 0) {
        while (fgets(line, sizeof line, messages)) {
            if (line[0] != '\n') {
                error_set(error, "gnuplot failed: %.*s", (int)strcspn(line, "\n"), line);
            }
        }
    }
}

/* Gives `status` if that is already a failure. */
static ikb_status finish(gnuplot_process *process, ikb_status status, ikb_error *error) {
    int ending = process->id > 0 ? process_wait(process->id) : 0;
    if (status == IKB_OK && ending != 0) {
        describe_failure(process->messages, error);
        status = IKB_FAILED;
    }
    if (process->messages) {
        fclose(process->messages);
    }
    return status;
}

ikb_status gnuplot_run(const char *folder, const char *const *scripts, int count,
                       const char *format, ikb_error *error) {
    /* Starting gnuplot costs as much as several figures, so each process takes a share. */
    enum { PROCESS_LIMIT = 8, LEAST_SHARE = 4 };
    int shares = (int)fmin(fmin(PROCESS_LIMIT, fmax(1, (double)sysconf(_SC_NPROCESSORS_ONLN))),
                           ceil((double)count / LEAST_SHARE));
    gnuplot_process processes[PROCESS_LIMIT] = {0};
    arena memory = {0};
    ikb_status status = IKB_OK;
    for (int share = 0; share < shares && status == IKB_OK; share++) {
        text_list words = {0};
        APPEND(&memory, words, "gnuplot");
        APPEND(&memory, words, "-d");
        if (format) {
            APPEND(&memory, words, "-e");
            APPEND(&memory, words, formatted(&memory, "format = '%s'", format));
        }
        for (int i = share; i < count; i += shares) {
            APPEND(&memory, words, formatted(&memory, "./%s", scripts[i]));
        }
        APPEND(&memory, words, NULL);
        status = start(&processes[share], folder, words, error);
    }
    for (int share = 0; share < shares; share++) {
        status = finish(&processes[share], status, error);
    }
    arena_free(memory);
    return status;
}
