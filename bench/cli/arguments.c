/* Parses a command's words against its declared flags. */
#include <errno.h>
#include <stdlib.h>

#include "bench/cli/command.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

struct arguments {
    const command *command;
    text_list words, operands;
    int flag_count;
    text_list values[]; /* per flag; a switch holds its own word */
};

const flag *command_flag(const command *self, int index) {
    for (int list = 0; list < FLAG_LIST_LIMIT; list++) {
        for (const flag *each = self->flags[list]; each && each->name; each++) {
            if (index-- == 0) {
                return each;
            }
        }
    }
    return NULL;
}

static int find_flag(const command *self, const char *name, size_t length) {
    const flag *each;
    for (int i = 0; (each = command_flag(self, i)); i++) {
        if (strncmp(each->name, name, length) == 0 && !each->name[length]) {
            return i;
        }
    }
    return -1;
}

static ikb_status append(text_list *list, const char *word, ikb_error *error) {
    return TRY_APPEND(NULL, *list, word) ? IKB_OK : FAIL_MEMORY(error);
}

static bool is_flag(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

static ikb_status unknown_flag(const command *self, const char *word, ikb_error *error) {
    suggestion nearest = {.typed = word + 2};
    const flag *each;
    for (int i = 0; (each = command_flag(self, i)); i++) {
        suggestion_offer(&nearest, each->name);
    }
    error_set(error, "%s has no flag %s", self->name, word);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}

/* Reads the flag at `*at` with its values, and leaves `*at` on the last word that it used. */
static ikb_status read_flag(arguments *given, int *at, ikb_error *error) {
    const char **words = given->words.items;
    const char *word = words[*at];
    const char *attached = strchr(word, '=');
    int index = find_flag(given->command, word + 2, strcspn(word + 2, "="));
    if (index < 0) {
        return unknown_flag(given->command, word, error);
    }
    const flag *declared = command_flag(given->command, index);
    text_list *values = &given->values[index];
    if (values->count > 0 && !declared->repeats) {
        return FAIL(error, IKB_BAD_INPUT, "--%s is given twice", declared->name);
    }
    if (!declared->value) {
        return attached ? FAIL(error, IKB_BAD_INPUT, "--%s takes no value", declared->name)
                        : append(values, word, error);
    }
    if (attached) {
        return append(values, attached + 1, error);
    }
    if (*at + 1 == given->words.count || is_flag(words[*at + 1])) {
        return FAIL(error, IKB_BAD_INPUT, "--%s needs a value: %s", declared->name,
                    declared->value);
    }
    do {
        TRY(append(values, words[++*at], error));
    } while (declared->greedy && *at + 1 < given->words.count && !is_flag(words[*at + 1]));
    return IKB_OK;
}

static ikb_status read_words(arguments *given, int count, char **words, ikb_error *error) {
    const command *self = given->command;
    TRY(append(&given->words, self->name, error));
    for (int i = 0; i < count; i++) {
        TRY(append(&given->words, words[i], error));
    }
    bool flags_ended = false;
    for (int at = 1; at <= count; at++) {
        const char *word = given->words.items[at];
        if (flags_ended || !is_flag(word)) {
            TRY(append(&given->operands, word, error));
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            TRY(read_flag(given, &at, error));
        }
    }
    if (self->most_operands >= 0 && given->operands.count > self->most_operands) {
        return FAIL(error, IKB_BAD_INPUT, "unexpected argument '%s'; usage: ikbench %s %s",
                    given->operands.items[self->most_operands], self->name, self->usage);
    }
    if (given->operands.count < self->least_operands) {
        return FAIL(error, IKB_BAD_INPUT, "an argument is missing; usage: ikbench %s %s",
                    self->name, self->usage);
    }
    return IKB_OK;
}

ikb_status arguments_parse(arguments **out, const command *self, int count, char **words,
                           ikb_error *error) {
    int flag_count = 0;
    while (command_flag(self, flag_count)) {
        flag_count++;
    }
    *out = calloc(1, sizeof **out + (size_t)flag_count * sizeof(text_list));
    if (!*out) {
        return FAIL_MEMORY(error);
    }
    (*out)->command = self;
    (*out)->flag_count = flag_count;
    ikb_status status = read_words(*out, count, words, error);
    if (status != IKB_OK) {
        arguments_destroy(*out);
        *out = NULL;
    }
    return status;
}

void arguments_destroy(arguments *given) {
    if (!given) {
        return;
    }
    for (int i = 0; i < given->flag_count; i++) {
        free(given->values[i].items);
    }
    free(given->words.items);
    free(given->operands.items);
    free(given);
}

text_list arguments_operands(const arguments *given) {
    return given->operands;
}

text_list arguments_words(const arguments *given) {
    return given->words;
}

text_list flag_values(const arguments *given, const char *name) {
    int index = find_flag(given->command, name, strlen(name));
    return index < 0 ? (text_list){0} : given->values[index];
}

const char *flag_text(const arguments *given, const char *name) {
    text_list values = flag_values(given, name);
    return values.count > 0 ? values.items[values.count - 1] : NULL;
}

bool flag_given(const arguments *given, const char *name) {
    return flag_values(given, name).count > 0;
}

ikb_status flag_integer(long long *value, const arguments *given, const char *name, long long least,
                        long long most, ikb_error *error) {
    const char *text = flag_text(given, name);
    if (!text) {
        return IKB_OK;
    }
    char *end;
    errno = 0;
    long long read = strtoll(text, &end, 10);
    if (end == text || *end || errno || read < least || read > most) {
        return FAIL(error, IKB_BAD_INPUT, "--%s is a whole number from %lld to %lld, not '%s'",
                    name, least, most, text);
    }
    *value = read;
    return IKB_OK;
}
