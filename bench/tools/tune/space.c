#include "bench/tools/tune/space.h"

#include "base/numbers.h"

enum {
    RUNGS = 16,
    LEAST_ITERATIONS = 4,
    MOST_ITERATIONS = 2000,
    MOST_RESTARTS = 500,
    MOST_WORK = 20000 /* iterations over all searches, which bounds what a trial can cost */
};

static bool is_named(const ikb_option *option, const char *name) {
    return strcmp(option->name, name) == 0;
}

static bool is_ordered(const ikb_option *option) {
    return option->kind == IKB_OPTION_NUMBER || option->kind == IKB_OPTION_INTEGER;
}

static void add_rung(knob *self, arena *memory, rung added) {
    for (int i = 0; i < self->rungs.count; i++) {
        if (self->rungs.items[i].value == added.value) {
            return;
        }
    }
    APPEND(memory, self->rungs, added);
    int at = self->rungs.count - 1;
    for (; at > 0 && self->rungs.items[at - 1].value > added.value; at--) {
        self->rungs.items[at] = self->rungs.items[at - 1];
    }
    self->rungs.items[at] = added;
}

/* Rounds to two digits, since no sample can tell finer values apart. */
static void add_value(knob *self, arena *memory, double value) {
    const ikb_option *option = self->option;
    char *text = NEW(memory, char, 64);
    text_to_number(&value, formatted(memory, "%.2g", value));
    value = option->kind == IKB_OPTION_NUMBER ? value : round(value);
    if (is_ordered(option)) {
        value = fmin(fmax(value, option->least), option->most);
    }
    if (option->kind == IKB_OPTION_NUMBER) {
        number_to_text(text, value);
    } else {
        option_format(text, 64, option, value);
    }
    if (text[0]) {
        add_rung(self, memory, (rung){value, text});
    }
}

static void add_ladder(knob *self, arena *memory, double least, double most) {
    bool is_log = is_ordered(self->option) && least > 0 && most >= 8 * least;
    for (int i = 0; least < most && i < RUNGS; i++) {
        double share = i / (RUNGS - 1.0);
        add_value(self, memory,
                  is_log ? least * pow(most / least, share) : least + (most - least) * share);
    }
}

static knob declared_knob(const ikb_option *option, arena *memory) {
    knob self = {option};
    add_rung(&self, memory, (rung){option->initial, NULL});
    if (is_named(option, "iterations")) {
        add_ladder(&self, memory, LEAST_ITERATIONS, MOST_ITERATIONS);
    } else if (is_named(option, "restarts")) {
        add_value(&self, memory, 0);
        add_ladder(&self, memory, 1, MOST_RESTARTS);
    } else {
        add_ladder(&self, memory, option->tune_least, option->tune_most);
    }
    return self;
}

static knob typed_knob(const sweep_setting *typed, arena *memory) {
    knob self = {typed->option, .is_typed = true};
    for (int i = 0; i < typed->values.count; i++) {
        add_rung(&self, memory, (rung){typed->numbers.items[i], typed->values.items[i]});
    }
    return self;
}

/* It starts on the rung nearest to the default. */
static void add_knob(space *self, arena *memory, knob added) {
    const rung *rungs = added.rungs.items;
    double initial = added.option->initial;
    for (int i = 0; i < added.rungs.count; i++) {
        if (fabs(rungs[i].value - initial) < fabs(rungs[added.start].value - initial)) {
            added.start = i;
        }
    }
    APPEND(memory, self->knobs, added);
}

static int find_knob(const space *self, const char *name) {
    for (int i = 0; i < self->knobs.count; i++) {
        if (is_named(self->knobs.items[i].option, name)) {
            return i;
        }
    }
    return -1;
}

space space_of(const sweep *typed, arena *memory) {
    space self = {typed->name};
    for (int i = 0; i < typed->settings.count; i++) {
        add_knob(&self, memory, typed_knob(&typed->settings.items[i], memory));
    }
    ikb_options options;
    ikb_error unused; /* the sweep has been parsed */
    options_parse(&options, typed->method, sweep_point(typed, memory, 0), &unused);
    for (int i = 0; i < options.count; i++) {
        /* A textbook form stays one. */
        if (find_knob(&self, options.declared[i]->name) < 0 && !options.fixed[i]) {
            add_knob(&self, memory, declared_knob(options.declared[i], memory));
        }
    }
    return self;
}

static rung rung_at(const space *self, const point *at, int index) {
    return self->knobs.items[index].rungs.items[at->rungs[index]];
}

const char *space_spec(const space *self, const point *at, arena *memory) {
    const char *spec = self->name;
    for (int i = 0; i < self->knobs.count; i++) {
        const char *text = rung_at(self, at, i).text;
        if (text) {
            spec = formatted(memory, "%s%c%s=%s", spec, spec == self->name ? ':' : ',',
                             self->knobs.items[i].option->name, text);
        }
    }
    return spec;
}

static bool turns(const space *self, int index) {
    return index >= 0 && self->knobs.items[index].rungs.count > 1;
}

/* Gives up restarts until the work is within bounds, unless the user chose them. */
static point affordable(const space *self, point at) {
    int iterations = find_knob(self, "iterations");
    int restarts = find_knob(self, "restarts");
    if (iterations < 0 || restarts < 0 || self->knobs.items[restarts].is_typed) {
        return at;
    }
    double most_searches = MOST_WORK / fmax(1, rung_at(self, &at, iterations).value);
    while (at.rungs[restarts] > 0 && rung_at(self, &at, restarts).value + 1 > most_searches) {
        at.rungs[restarts]--;
    }
    return at;
}

static int random_below(random_stream *stream, int count) {
    return (int)random_between(stream, 0, count);
}

static void turn(const space *self, point *at, int index, int by) {
    int top = self->knobs.items[index].rungs.count - 1;
    int to = at->rungs[index] + by;
    at->rungs[index] = to < 0 ? 0 : to > top ? top : to;
}

point space_start(const space *self) {
    point at = {0};
    for (int i = 0; i < self->knobs.count; i++) {
        at.rungs[i] = self->knobs.items[i].start;
    }
    return at;
}

point space_random(const space *self, random_stream *stream) {
    point at = {0};
    for (int i = 0; i < self->knobs.count; i++) {
        at.rungs[i] = random_below(stream, self->knobs.items[i].rungs.count);
    }
    return affordable(self, at);
}

point space_nearby(const space *self, point from, double reach, random_stream *stream) {
    int turning = 0;
    for (int i = 0; i < self->knobs.count; i++) {
        turning += turns(self, i);
    }
    for (int i = 0; i < self->knobs.count; i++) {
        if (!turns(self, i) || random_between(stream, 0, turning) > 1.5) {
            continue;
        }
        const knob *each = &self->knobs.items[i];
        int farthest = (int)ceil(each->rungs.count * (is_ordered(each->option) ? reach : 1));
        int by = 1 + random_below(stream, farthest);
        turn(self, &from, i, random_below(stream, 2) ? by : -by);
    }
    return affordable(self, from);
}

point space_harder(const space *self, point from, int rungs) {
    int index = find_knob(self, "restarts");
    index = turns(self, index) ? index : find_knob(self, "iterations");
    if (turns(self, index)) {
        turn(self, &from, index, rungs);
    }
    return affordable(self, from);
}

point space_easier(const space *self, point from, int rungs) {
    const int budgets[] = {find_knob(self, "restarts"), find_knob(self, "iterations")};
    for (int i = 0; i < 2; i++) {
        if (turns(self, budgets[i])) {
            turn(self, &from, budgets[i], -rungs);
        }
    }
    return from;
}
