/* A command and its flags. One declaration drives parsing, --help, the man page and completion. */
#ifndef IKBENCH_CLI_COMMAND_H
#define IKBENCH_CLI_COMMAND_H

#include <stdio.h>

#include "bench/execute/plugins.h"
#include "scenarios/loader/scenario.h"

typedef struct flag {
    const char *name;  /* without the dashes; NULL ends a list */
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
    bool repeats;
    bool greedy; /* takes every word up to the next flag */
} flag;

enum { FLAG_LIST_LIMIT = 6 };

typedef struct arguments arguments;

typedef struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line; NULL hides the command */
    const char *details; /* paragraphs and examples, or NULL */
    const flag *flags[FLAG_LIST_LIMIT];
    int least_operands, most_operands; /* -1 for no most */
    ikb_status (*run)(const arguments *given, ikb_error *error);
} command;

/* Every command in turn; NULL past the last. */
const command *command_at(int index);
/* Every flag of a command in turn; NULL past the last. */
const flag *command_flag(const command *self, int index);
void command_print_help(FILE *out, const command *self);

/* `words` are those after the command's name, and must outlive the result. */
ikb_status arguments_parse(arguments **out, const command *self, int count, char **words,
                           ikb_error *error);
void arguments_destroy(arguments *given);

text_list arguments_operands(const arguments *given);
/* The command's name and every word after it, as typed. */
text_list arguments_words(const arguments *given);
/* A flag that the command does not declare reads as not given. */
text_list flag_values(const arguments *given, const char *name);
const char *flag_text(const arguments *given, const char *name);
bool flag_given(const arguments *given, const char *name);
/* Leaves `value` alone if the flag was not given. */
ikb_status flag_integer(long long *value, const arguments *given, const char *name, long long least,
                        long long most, ikb_error *error);

/* The flags that commands share: TASK, HOW, and --count with --seed. */
extern const flag task_flags[], how_flags[], sample_flags[];

/* Borrows from `given`. */
scenario_overrides overrides_from_flags(const arguments *given);
/* The one scenario that the operand names, or with no operand, that the flags make. */
ikb_status scenario_from_flags(scenario **out, const arguments *given, ikb_error *error);
ikb_status plugins_from_flags(plugin_set *set, const arguments *given, ikb_error *error);

#endif
