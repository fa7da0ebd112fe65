/* Finds the command, runs it, and turns its status into the exit code. */
#include <errno.h>

#include "base/progress.h"
#include "base/text.h"
#include "base/warnings.h"
#include "bench/cli/command.h"
#include "bench/cli/commands.h"
#include "bench/run/environment.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

#define DECLARE(name) extern const command name##_command;
#define ADDRESS(name) &name##_command,
COMMANDS(DECLARE)

const command *command_at(int index) {
    static const command *const commands[] = {COMMANDS(ADDRESS) NULL};
    return commands[index];
}

void command_print_help(FILE *out, const command *self) {
    enum { HELP_COLUMN = 26 };
    fprintf(out, "usage: ikbench %s %s\n\n%s.\n", self->name, self->usage,
            self->summary ? self->summary : "For ikbench's own use");
    const flag *each;
    for (int i = 0; (each = command_flag(self, i)); i++) {
        fputs(i == 0 ? "\n" : "", out);
        int width = fprintf(out, "  --%s %s", each->name, each->value ? each->value : "");
        if (width >= HELP_COLUMN) {
            fputc('\n', out);
            width = 0;
        }
        fprintf(out, "%*s%s%s\n", HELP_COLUMN - width, "", each->help,
                each->repeats && !each->greedy ? " (repeatable)" : "");
    }
    if (self->details) {
        fprintf(out, "\n%s\n", self->details);
    }
}

static void print_overview(FILE *out) {
    fputs("usage: ikbench COMMAND [ARGUMENT...]\n\nBenchmarks inverse-kinematics solvers.\n\n",
          out);
    const command *each;
    for (int i = 0; (each = command_at(i)); i++) {
        if (each->summary) {
            fprintf(out, "  %-12s%s\n", each->name, each->summary);
        }
    }
    fputs("\n'ikbench COMMAND --help' says more, and 'ikbench --version' gives the version.\n",
          out);
}

static ikb_status find_command(const command **found, const char *name, ikb_error *error) {
    suggestion nearest = {.typed = name};
    for (int i = 0; (*found = command_at(i)); i++) {
        if (strcmp((*found)->name, name) == 0) {
            return IKB_OK;
        }
        if ((*found)->summary) {
            suggestion_offer(&nearest, (*found)->name);
        }
    }
    error_set(error, "there is no command '%s'", name);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static ikb_status dispatch(int count, char **words, ikb_error *error) {
    if (count == 0) {
        print_overview(stderr);
        return FAIL(error, IKB_BAD_INPUT, "give a command");
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("ikbench %s\n", ikb_version());
        return IKB_OK;
    }
    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        print_overview(stdout);
        return IKB_OK;
    }
    const command *found;
    TRY(find_command(&found, words[help ? 1 : 0], error));
    for (int i = 1; i < count; i++) {
        help = help || asks_for_help(words[i]);
    }
    if (help) {
        command_print_help(stdout, found);
        return IKB_OK;
    }
    arguments *given;
    TRY(arguments_parse(&given, found, count - 1, words + 1, error));
    ikb_status status = found->run(given, error);
    arguments_destroy(given);
    return status;
}

/* The scenarios of a suite read the same rig, and would each say the same of it. */
static void print_warning(void *context, const char *message) {
    static arena memory;
    static text_list said;
    (void)context;
    if (text_index(said, message) >= 0) {
        return;
    }
    text_intern(&memory, &said, formatted(&memory, "%s", message));
    progress_clear();
    fprintf(stderr, "warning: %s\n", message);
}

typedef void initialiser(int count, char **words, char **variables);
__attribute__((section(".preinit_array"), used)) static initialiser *const before_libraries =
    environment_filter;

int main(int argc, char **argv) {
    warnings_send_to((warning_sink){print_warning});
    environment_prepare();
    ikb_error error = {""};
    ikb_status status = dispatch(argc - 1, argv + 1, &error);
    if (status == IKB_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = FAIL(&error, IKB_FAILED, "cannot write the output: %s", strerror(errno));
    }
    if (status == IKB_OK) {
        return 0;
    }
    fprintf(stderr, "ikbench: %s\n", error.message);
    return status == IKB_FAILED ? 1 : 2;
}
