#include "bench/report/charts/scale.h"

#include <stdlib.h>

#include "bench/report/charts/text_metrics.h"

static void include(scale *self, double value) {
    if (isfinite(value) && (!self->log || value > 0)) {
        self->least = fmin(self->least, value);
        self->most = fmax(self->most, value);
    }
}

static void include_layer(scale *self, const chart *owner, const axis *which, const layer *each) {
    const axis *ranged = each->mark == MARK_BAND    ? &owner->y
                         : each->mark == MARK_CELLS ? &owner->colour
                                                    : &owner->x;
    for (int i = 0; i < each->points.count; i++) {
        chart_point point = each->points.items[i];
        if (point_is_drawn(owner, point)) {
            include(self, which == &owner->x ? point.x : which == &owner->y ? point.y : NAN);
            include(self, which == ranged ? point.low : NAN);
            include(self, which == ranged ? point.high : NAN);
        }
    }
}

static void fit_data(scale *self, const chart *owner, const axis *which) {
    self->least = INFINITY;
    self->most = -INFINITY;
    for (int g = 0; g < owner->groups.count; g++) {
        for (int p = 0; p < owner->groups.items[g]->panels.count; p++) {
            const panel *each = owner->groups.items[g]->panels.items[p];
            for (int i = 0; i < each->layers.count; i++) {
                include_layer(self, owner, which, each->layers.items[i]);
            }
        }
    }
    include(self, which->guide_label ? which->guide : NAN);
    if (self->least > self->most) {
        self->least = self->most = 1;
    }
}

scale scale_fit(const chart *self, const axis *which) {
    scale fitted = {which->least, which->most, which->log};
    if (which->categories.count > 0) {
        return (scale){-0.5, which->categories.count - 0.5};
    }
    if (which->least != which->most) {
        return fitted;
    }
    fit_data(&fitted, self, which);
    double margin = which == &self->colour ? 0 : 0.04;
    if (fitted.log) {
        double ratio = fitted.most / fitted.least;
        double padding = fmax(pow(ratio, margin), sqrt(1.3 / ratio));
        return (scale){fitted.least / padding, fitted.most * padding, true};
    }
    double span = fitted.most - fitted.least;
    double padding = span > 0 ? margin * span : fmax(0.05 * fabs(fitted.most), 0.01);
    return (scale){fitted.least - padding, fitted.most + padding};
}

static const char *power_text(arena *memory, double value) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    int exponent = (int)floor(log10(fabs(value)) + 1e-9);
    double mantissa = value / pow(10, exponent);
    const char *text = fabs(mantissa - 1) < 1e-6 ? "" : formatted(memory, "%.3g×", mantissa);
    text = formatted(memory, "%s10%s", text, exponent < 0 ? "⁻" : "");
    for (const char *digit = formatted(memory, "%d", abs(exponent)); *digit; digit++) {
        text = formatted(memory, "%s%s", text, raised[*digit - '0']);
    }
    return text;
}

static const char *tick_text(arena *memory, const scale *self, quantity kind, double value) {
    static const char *const times[] = {" ns", " µs", " ms", " s"};
    static const char *const counts[] = {"", "k", "M", "G"};
    int thousands = (int)fmin(3, fmax(0, floor(log10(fmax(value, 1)) / 3 + 1e-9)));
    switch (kind) {
    case QUANTITY_RATE:
        return formatted(memory, "%.6g%%", 100 * value);
    case QUANTITY_RATIO:
        return formatted(memory, "%.6g×", value);
    case QUANTITY_TIME:
        return formatted(memory, "%.4g%s", value / pow(1000, thousands), times[thousands]);
    case QUANTITY_COUNT:
        return value < 1e4
                   ? formatted(memory, "%.6g", value)
                   : formatted(memory, "%.4g%s", value / pow(1000, thousands), counts[thousands]);
    default:
        return self->log && (self->least < 1e-3 || self->most > 1e5)
                   ? power_text(memory, value)
                   : formatted(memory, "%.6g", value);
    }
}

static void add_tick(scale *self, arena *memory, const axis *which, double place, bool named) {
    double slack = 1e-9 * (self->log ? place : self->most - self->least);
    bool impossible = which->kind == QUANTITY_RATE && (place < -slack || place > 1 + slack);
    if (place >= self->least - slack && place <= self->most + slack && !impossible) {
        APPEND(memory, self->ticks,
               (tick){place, named ? tick_text(memory, self, which->kind, place) : ""});
    }
}

/* Each `coarseness` gives fewer names than the one before. */
static void propose_linear(scale *self, arena *memory, const axis *which, int coarseness) {
    static const double steps[] = {1, 2, 5};
    double unit = pow(10, floor(log10((self->most - self->least) / 10)));
    double step = steps[coarseness % 3] * unit * pow(10, floor(coarseness / 3.0));
    double first = ceil(self->least / step - 1e-9);
    for (int i = 0; i <= 100 && (which->kind != QUANTITY_COUNT || step >= 1); i++) {
        add_tick(self, memory, which, (first + i) * step + 0.0, true);
    }
}

static void propose_logarithmic(scale *self, arena *memory, const axis *which, int coarseness) {
    static const unsigned named_digits[] = {1 << 1 | 1 << 2 | 1 << 5, 1 << 1 | 1 << 3};
    double decades = log10(self->most / self->least);
    int stride = coarseness < 2 ? 1 : coarseness - 1;
    unsigned named = coarseness < 2 && decades < 2.2 ? named_digits[coarseness] : 1 << 1;
    for (int power = (int)floor(log10(self->least)); power <= log10(self->most) + 1e-9; power++) {
        for (int digit = 1; digit <= (decades < 6 && stride == 1 ? 9 : 1); digit++) {
            add_tick(self, memory, which, digit * pow(10, power),
                     (named >> digit & 1) && power % stride == 0);
        }
    }
}

static void propose(scale *self, arena *memory, const axis *which, int coarseness) {
    self->ticks.count = 0;
    if (which->categories.count > 0) {
        for (int i = 0; i < which->categories.count; i += coarseness + 1) {
            APPEND(memory, self->ticks, (tick){i, which->categories.items[i].name});
        }
    } else if (which->ticks.count > 0 && coarseness == 0) {
        for (int i = 0; i < which->ticks.count; i++) {
            add_tick(self, memory, which, which->ticks.items[i], true);
        }
    } else if (self->log && self->most / self->least > 4) {
        propose_logarithmic(self, memory, which, coarseness - (which->ticks.count > 0));
    } else {
        propose_linear(self, memory, which, coarseness);
    }
}

double widest_tick(const scale *self) {
    double widest = 0;
    for (int i = 0; i < self->ticks.count; i++) {
        widest = fmax(widest, text_width(self->ticks.items[i].text));
    }
    return widest;
}

static bool legible(const scale *self, double length, double least_gap) {
    const tick *before = NULL;
    for (int i = 0; i < self->ticks.count; i++) {
        const tick *each = &self->ticks.items[i];
        if (before && *each->text) {
            double share = self->log
                               ? log(each->place / before->place) / log(self->most / self->least)
                               : (each->place - before->place) / (self->most - self->least);
            if (share * length < least_gap) {
                return false;
            }
        }
        before = *each->text ? each : before;
    }
    return before != NULL;
}

void scale_add_ticks(scale *self, arena *memory, const axis *which, double length, bool level) {
    bool given = which->categories.count > 0 || which->ticks.count > 0;
    for (int coarseness = 0; !which->hidden && coarseness < 64; coarseness++) {
        propose(self, memory, which, coarseness);
        double gap = level ? widest_tick(self) + (given ? 3 : 7) : 1.6 * LINE_HEIGHT;
        if (legible(self, length, given ? gap : fmax(gap, length / 8))) {
            return;
        }
    }
    self->ticks.count = 0;
}
