#include "bench/run/sweep.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "solvers/core/error.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"

/* One option's values while they are read. */
typedef struct reader {
    arena *memory;
    const ikb_method *method;
    const char *key;
    sweep_setting setting;
} reader;

typedef struct range {
    const char *first_text, *last_text;
    double first, last, count;
    bool is_log;
} range;

/* Cuts `*text` at `mark`, gives what was before, and leaves `*text` after it, or NULL. */
static char *cut(char **text, const char *mark) {
    char *before = *text;
    char *at = strstr(before, mark);
    *text = at ? at + strlen(mark) : NULL;
    if (at) {
        *at = '\0';
    }
    return before;
}

/* Has the solver's own parser read one value, or with a NULL `text` a key without one. */
static ikb_status read_value(double *value, reader *self, const char *text, ikb_error *error) {
    ikb_options options;
    ikb_error reason;
    const char *spec =
        formatted(self->memory, ":%s%s%s", self->key, text ? "=" : "", text ? text : "");
    if (options_parse(&options, self->method, spec, &reason) != IKB_OK) {
        const char *cause = strstr(reason.message, "': "); /* past the spec, which nobody typed */
        return FAIL(error, IKB_BAD_INPUT, "%s", cause ? cause + 3 : reason.message);
    }
    for (int i = 0; i < options.count; i++) {
        self->setting.option = options.given[i] ? options.declared[i] : self->setting.option;
    }
    *value = ikb_option_value(&options, self->key);
    return IKB_OK;
}

static ikb_status add_value(reader *self, const char *text, ikb_error *error) {
    double value;
    TRY(read_value(&value, self, text, error));
    for (int i = 0; i < self->setting.numbers.count; i++) {
        if (self->setting.numbers.items[i] == value) {
            return IKB_OK;
        }
    }
    if (self->setting.numbers.count == SWEEP_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "%s has more than %d values", self->key, SWEEP_LIMIT);
    }
    APPEND(self->memory, self->setting.numbers, value);
    APPEND(self->memory, self->setting.values, text);
    return IKB_OK;
}

static ikb_status read_spacing(range *out, const reader *self, const char *text, ikb_error *error) {
    if (!text) {
        out->count = fabs(out->last - out->first) + 1;
        return self->setting.option->kind == IKB_OPTION_INTEGER
                   ? IKB_OK
                   : FAIL(error, IKB_BAD_INPUT,
                          "say how many values %s takes: %s..%s:5 for equal steps, or :log5 for "
                          "equal ratios",
                          self->key, out->first_text, out->last_text);
    }
    out->is_log = strncmp(text, "log", 3) == 0;
    if (!text_to_number(&out->count, out->is_log ? text + 3 : text) || !(out->count >= 2) ||
        out->count != floor(out->count)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "a range of %s ends in a number of values from 2 up, as in :5 or :log5, not "
                    "':%s'",
                    self->key, text);
    }
    return out->is_log && !(out->first > 0 && out->last > 0)
               ? FAIL(error, IKB_BAD_INPUT,
                      "a log range of %s needs ends above 0; list 0 apart, as in 0/1..100:log3",
                      self->key)
               : IKB_OK;
}

static ikb_status read_range(range *out, reader *self, char *text, ikb_error *error) {
    char *ends = cut(&text, ":");
    *out = (range){.first_text = cut(&ends, "..")};
    out->last_text = ends;
    if (!ends || ends[0] == '.') {
        return FAIL(error, IKB_BAD_INPUT,
                    "a range of %s is FIRST..LAST, with two dots and a digit after them",
                    self->key);
    }
    TRY(read_value(&out->first, self, out->first_text, error));
    ikb_option_kind kind = self->setting.option->kind;
    if (kind == IKB_OPTION_FLAG || kind == IKB_OPTION_CHOICE) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s is no number and has no range; join its values by '/'", self->key);
    }
    TRY(read_value(&out->last, self, out->last_text, error));
    TRY(read_spacing(out, self, text, error));
    return out->count <= SWEEP_LIMIT
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT, "%s has more than %d values", self->key, SWEEP_LIMIT);
}

static double range_value(const range *self, int index) {
    double share = index / (self->count - 1);
    return self->is_log ? self->first * pow(self->last / self->first, share)
                        : self->first * (1 - share) + self->last * share;
}

/* Four digits keep names short, and alike on every machine. A fine range gets more. */
static const char *spell_between(const reader *self, double value, double step) {
    if (self->setting.option->kind == IKB_OPTION_INTEGER) {
        return formatted(self->memory, "%ld", lround(value));
    }
    double rounded = fabs(value) < 1e-9 * step ? 0 : value;
    for (int digits = 4; rounded != 0 && digits <= 17; digits++) {
        text_to_number(&rounded, formatted(self->memory, "%.*g", digits, value));
        if (fabs(rounded - value) <= step / 100) {
            break;
        }
    }
    return number_to_text(NEW(self->memory, char, NUMBER_TEXT_SIZE), rounded);
}

static ikb_status add_range(reader *self, char *text, ikb_error *error) {
    range span;
    TRY(read_range(&span, self, text, error));
    TRY(add_value(self, span.first_text, error));
    for (int i = 1; i + 1 < span.count; i++) {
        double value = range_value(&span, i);
        double step = fabs(value - range_value(&span, i - 1));
        TRY(add_value(self, spell_between(self, value, step), error));
    }
    return add_value(self, span.last_text, error);
}

static ikb_status read_values(reader *self, char *text, ikb_error *error) {
    /* A plugin's choice may itself have a slash in it. */
    ikb_status status = add_value(self, text, error);
    self->setting.varies = status != IKB_OK && text && (strchr(text, '/') || strstr(text, ".."));
    if (!self->setting.varies) {
        return status;
    }
    while (text) {
        char *item = cut(&text, "/");
        TRY(strstr(item, "..") ? add_range(self, item, error) : add_value(self, item, error));
    }
    return IKB_OK;
}

static ikb_status read_setting(sweep *self, arena *memory, char *text, ikb_error *error) {
    text += strspn(text, " ");
    reader values = {memory, self->method, cut(&text, "=")};
    double unused;
    if (!text && self->settings.count > 0 && text_to_number(&unused, values.key)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "'%s' is no option; a sweep's values are joined by '/', and decimals have a "
                    "point, as in 0.1/0.5",
                    values.key);
    }
    TRY(read_values(&values, text, error));
    for (int i = 0; i < self->settings.count; i++) {
        if (self->settings.items[i].option == values.setting.option) {
            return FAIL(error, IKB_BAD_INPUT, "%s is given twice", values.key);
        }
    }
    APPEND(memory, self->settings, values.setting);
    if (values.setting.varies) {
        self->keys = self->keys ? formatted(memory, "%s,%s", self->keys, values.key) : values.key;
    }
    return IKB_OK;
}

static ikb_status find_method(sweep *self, const plugin_set *plugins, ikb_error *error) {
    ikb_solver_config config = plugins_config(plugins);
    for (int i = 0; (self->method = registry_method(&config, i)); i++) {
        if (strcmp(self->method->name, self->name) == 0) {
            return IKB_OK;
        }
    }
    config.spec = self->name;
    registry_find(&self->method, &config, error); /* for its message, which suggests a name */
    return IKB_BAD_INPUT;
}

ikb_status sweep_parse(sweep *self, arena *memory, const char *spec, const plugin_set *plugins,
                       ikb_error *error) {
    char *rest = formatted(memory, "%s", spec);
    *self = (sweep){.name = cut(&rest, ":")};
    TRY(find_method(self, plugins, error));
    while (rest) {
        if (read_setting(self, memory, cut(&rest, ","), error) != IKB_OK) {
            error_prefix(error, "solver '%s': ", spec);
            return IKB_BAD_INPUT;
        }
    }
    return IKB_OK;
}

double sweep_size(const sweep *self) {
    double size = 1;
    for (int i = 0; i < self->settings.count; i++) {
        size *= self->settings.items[i].values.count;
    }
    return size;
}

/* A point's settings, joined by commas: all, or only those that vary. */
static const char *settings_at(const sweep *self, arena *memory, int index, bool all) {
    const char *tail = "";
    for (int i = self->settings.count - 1; i >= 0; i--) {
        const sweep_setting *each = &self->settings.items[i];
        if (all || each->varies) {
            tail =
                formatted(memory, "%s=%s%s%s", each->option->name,
                          each->values.items[index % each->values.count], *tail ? "," : "", tail);
        }
        index /= each->values.count;
    }
    return tail;
}

const char *sweep_point(const sweep *self, arena *memory, int index) {
    const char *settings = settings_at(self, memory, index, true);
    return formatted(memory, "%s%s%s", self->name, *settings ? ":" : "", settings);
}

const char *sweep_label(const sweep *self, arena *memory, const char *label, int index) {
    return formatted(memory, "%s %s", label, settings_at(self, memory, index, false));
}
