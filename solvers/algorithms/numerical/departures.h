/* The ways in which the numerical solvers all depart from their papers, each with its switch. */
#ifndef IKBENCH_ALGORITHMS_NUMERICAL_DEPARTURES_H
#define IKBENCH_ALGORITHMS_NUMERICAL_DEPARTURES_H

#include "solvers/search/search.h"

enum { POLES_SWIVEL, POLES_IGNORE, POLES_DECLINE };
enum { UNITS_REACH, UNITS_RIG };
enum { ANGLES_FAST, ANGLES_EXACT };

#define POLES_OPTION                                                                               \
    {                                                                                              \
        .name = "poles", .kind = IKB_OPTION_CHOICE, .most = 2,                                     \
        .help = "swivel a limb towards its pole between steps, leave the pole unused, or decline " \
                "the task",                                                                        \
        .choices = "swivel|ignore|decline"                                                         \
    }

#define UNITS_OPTION                                                                               \
    {                                                                                              \
        .name = "units", .kind = IKB_OPTION_CHOICE, .most = 1,                                     \
        .help = "the unit of length in errors, weights and damping: the reach, or the rig's own",  \
        .choices = "reach|rig"                                                                     \
    }

#define JACOBIAN_OPTIONS                                                                           \
    POLES_OPTION, UNITS_OPTION,                                                                    \
        {.name = "angles",                                                                         \
         .kind = IKB_OPTION_CHOICE,                                                                \
         .most = 1,                                                                                \
         .help = "rotation errors as chords and a ball's turn to fourth order, or both exact",     \
         .choices = "fast|exact"},                                                                 \
    {                                                                                              \
        .name = "depth-scale", .kind = IKB_OPTION_FLAG, .initial = 1, .most = 1,                   \
        .help = "on a chain of over ten joints, damp more and cap steps lower in proportion"       \
    }

/* Ends a method's `departures`. */
#define SEARCH_DEPARTURES                                                                          \
    "; rescales errors, nudges or ends a stalled search, and keeps the best iterate"

/* Ends a method's textbook values: nothing but its steps, until the goals are met. A method need
 * not have every option. */
#define NO_DEPARTURES                                                                              \
    {"max-error", 0}, {"max-step", 0}, {"limits", 0}, {"nullspace", 0}, {"poles", POLES_DECLINE},  \
        {"units", UNITS_RIG}, {"angles", ANGLES_EXACT}, {"depth-scale", 0}, {"rotation", 1},       \
        {"restarts", 0}, {"restart", 0}, {"race", 0}, {"patience", 0}, {"standstill", 0},          \
        {"shrink", 1}, {"nudge", 0}, {"prefer", 0}, {"keep-best", 0}, {                            \
        0                                                                                          \
    }

/* For a parameter whose textbook default depends on the rig or on another option. */
#define CHOSEN_LATER ((double)NAN)

static inline double option_or(const ikb_options *given, const char *name, double otherwise) {
    double value = ikb_option_value(given, name);
    return isnan(value) ? otherwise : value;
}

static inline bool is_textbook(const ikb_options *given) {
    return ikb_option_value(given, "textbook") == 1;
}

/* Applies the options above; the first thing that a solver's `prepare` does. A textbook form
 * declines aim, axis, ranged and relative goals, which none of the papers has. */
ikb_status departures_apply(search *self, const ikb_options *given, ikb_error *error)
    PER_VARIANT(departures_apply);

/* The reach, in the unit that `units` names. */
double departures_reach(const search *self, const ikb_options *given) PER_VARIANT(departures_reach);

/* The option `lambda` of damped least squares, or the textbook form's default for this rig. */
double departures_lambda(const search *self, const ikb_options *given)
    PER_VARIANT(departures_lambda);

#endif
