#include "base/progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

enum { LABEL_WIDTH = 56 }; /* keeps the line from wrapping, which a carriage return cannot undo */

static struct {
    char label[256];
    double steps, done;
    double began_ns, drawn_ns;
    bool on_terminal, line_is_open;
} stage;

static void draw(void) {
    stage.drawn_ns = clock_now_ns();
    if (stage.on_terminal) {
        fprintf(stderr, "\r\033[K%.*s", LABEL_WIDTH, stage.label);
    } else {
        fputs(stage.label, stderr);
    }
    double share = fmin(1, stage.done / stage.steps);
    double seconds_left = (stage.drawn_ns - stage.began_ns) * 1e-9 * (1 - share) / share;
    if (share > 0) {
        fprintf(stderr, " %3.0f%%, %.0f s left", 100 * share, ceil(seconds_left));
    }
    fputs(stage.on_terminal ? "" : "\n", stderr);
    stage.line_is_open = stage.on_terminal;
}

void progress_stage(double steps, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(stage.label, sizeof stage.label, format, values);
    va_end(values);
    for (char *letter = stage.label; *letter; letter++) {
        *letter = (char)((unsigned char)*letter < ' ' ? ' ' : *letter);
    }
    stage.steps = fmax(steps, 1);
    stage.done = 0;
    stage.began_ns = clock_now_ns();
    stage.on_terminal = isatty(STDERR_FILENO);
    draw();
}

void progress_advance(double steps) {
    stage.done += steps;
    if (stage.label[0] && clock_now_ns() - stage.drawn_ns > (stage.on_terminal ? 2e8 : 1e10)) {
        draw();
    }
}

void progress_clear(void) {
    if (stage.line_is_open) {
        fputs("\r\033[K", stderr);
        stage.line_is_open = false;
    }
}
