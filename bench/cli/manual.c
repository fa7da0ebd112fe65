/* ikbench manual: the man page and bash completion, from the commands' own declarations. */
#include "base/embedded.h"
#include "bench/cli/command.h"
#include "solvers/core/error.h"

extern const embedded_file manual_files[];

/* The next command that the overview shows, from `*index` on; NULL past the last. */
static const command *next_shown(int *index) {
    const command *each;
    while ((each = command_at((*index)++)) && !each->summary) {
    }
    return each;
}

/* Text up to the end of its line, with nothing that roff would take for markup. */
static void print_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text && *text != '\n'; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        escape ? fputs(escape, stdout) : putchar(*text);
    }
}

/* Prose is filled; indented lines, which are examples and tables, stay as they are. */
static void print_details(const char *details) {
    bool verbatim = false;
    puts(".PP");
    for (const char *line = details; *line;) {
        if (verbatim != (*line == ' ')) {
            verbatim = !verbatim;
            puts(verbatim ? ".EX" : ".EE");
        }
        if (*line == '\n') {
            fputs(".PP", stdout);
        } else {
            print_roff(line);
        }
        putchar('\n');
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    fputs(verbatim ? ".EE\n" : "", stdout);
}

static void print_flag(const flag *each) {
    fputs(".TP\n\\fB\\-\\-", stdout);
    print_roff(each->name);
    fputs("\\fR", stdout);
    if (each->value) {
        fputs(" \\fI", stdout);
        print_roff(each->value);
        fputs("\\fR", stdout);
    }
    putchar('\n');
    print_roff(each->help);
    puts(each->repeats && !each->greedy ? " (repeatable)" : "");
}

static void print_section(const command *self) {
    fputs(".SS ", stdout);
    print_roff(self->name);
    fputs("\n\\fBikbench ", stdout);
    print_roff(self->name);
    fputs("\\fR ", stdout);
    print_roff(self->usage);
    puts("\n.PP");
    print_roff(self->summary);
    puts(".");
    const flag *each;
    for (int i = 0; (each = command_flag(self, i)); i++) {
        print_flag(each);
    }
    if (self->details) {
        print_details(self->details);
    }
}

static void print_man_page(void) {
    printf(".TH IKBENCH 1 \"\" \"ikbench %s\" \"User Commands\"\n", ikb_version());
    puts(".nh\n.ad l\n"
         ".SH NAME\n"
         "ikbench \\- benchmark inverse\\-kinematics solvers\n"
         ".SH SYNOPSIS\n"
         "\\fBikbench\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n"
         ".SH DESCRIPTION\n"
         "Gives every solver the same problems, judges the answers with kinematics of its own,\n"
         "times the solvers, and writes a report.\n"
         "Data goes to standard output, and progress and warnings to standard error.\n"
         "A LIST is comma-separated.\n"
         ".SH COMMANDS");
    const command *each;
    for (int i = 0; (each = next_shown(&i));) {
        print_section(each);
    }
    puts(".SH EXIT STATUS\n"
         ".TP\n0\nThe command did its work. An unsolved problem is data, not an error.\n"
         ".TP\n1\nAny failure but bad input.\n"
         ".TP\n2\nBad input. The message names the place and the cause.");
}

static void print_completion(void) {
    const command *each;
    fputs(manual_files[0].text, stdout);

    fputs("\n_ikbench_commands() {\n    echo", stdout);
    for (int i = 0; (each = next_shown(&i));) {
        printf(" %s", each->name);
    }

    fputs("\n}\n\n_ikbench_takes_scenarios() {\n    [[ '", stdout);
    for (int i = 0; (each = next_shown(&i));) {
        if (strstr(each->usage, "SCENARIO")) {
            printf(" %s", each->name);
        }
    }

    puts(" ' == *\" $1 \"* ]]\n}\n\n_ikbench_flags() {\n    case $1 in");
    for (int i = 0; (each = next_shown(&i));) {
        printf("    %s) cat <<'END' ;;\n", each->name);
        const flag *option;
        for (int k = 0; (option = command_flag(each, k)); k++) {
            printf("--%s%s%s\n", option->name, option->value ? " " : "",
                   option->value ? option->value : "");
        }
        puts("END");
    }
    puts("    esac\n}");
}

static ikb_status run(const arguments *given, ikb_error *error) {
    const char *kind = arguments_operands(given).items[0];
    if (strcmp(kind, "man") == 0) {
        print_man_page();
    } else if (strcmp(kind, "bash") == 0) {
        print_completion();
    } else {
        return FAIL(error, IKB_BAD_INPUT, "manual takes man or bash, not '%s'", kind);
    }
    return IKB_OK;
}

const command manual_command = {.name = "manual",
                                .usage = "man|bash",
                                .summary = "Print the man page, or the script of bash completion",
                                .details = "  ikbench manual man | man -l -\n"
                                           "  source <(ikbench manual bash)",
                                .least_operands = 1,
                                .most_operands = 1,
                                .run = run};
