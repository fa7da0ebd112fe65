/* Options of searches, wherever they run: on the lanes, or around a method's `solve_one`. */
#ifndef IKBENCH_CORE_SEARCH_OPTIONS_H
#define IKBENCH_CORE_SEARCH_OPTIONS_H

#include <ikbench/plugin.h>

#define ITERATIONS_OPTION(value)                                                                   \
    {                                                                                              \
        .name = "iterations", .kind = IKB_OPTION_INTEGER, .initial = (value), .least = 0,          \
        .most = 1e7, .help = "most iterations in one search"                                       \
    }

/* The options `restarts`, `restart` and `table`, for a method's list. */
#define SEED_OPTIONS                                                                               \
    {.name = "restarts",                                                                           \
     .kind = IKB_OPTION_INTEGER,                                                                   \
     .initial = 0,                                                                                 \
     .least = 0,                                                                                   \
     .most = 1e5,                                                                                  \
     .help = "further searches after the first has failed"},                                       \
        {.name = "restart",                                                                        \
         .kind = IKB_OPTION_CHOICE,                                                                \
         .initial = 0,                                                                             \
         .most = 2,                                                                                \
         .help = "where searches start again: at random, along a low-discrepancy sequence, or at " \
                 "the table's nearest poses (the first search too)",                               \
         .choices = "uniform|low-discrepancy|table"},                                              \
    {                                                                                              \
        .name = "table", .kind = IKB_OPTION_INTEGER, .initial = 4096, .least = 16, .most = 1e6,    \
        .help = "poses in the table"                                                               \
    }

#define LIMBS_OPTION                                                                               \
    {                                                                                              \
        .name = "limbs", .kind = IKB_OPTION_FLAG, .initial = 1, .most = 1,                         \
        .help = "on a tree, restart only the limbs that failed"                                    \
    }

#define RACE_OPTION                                                                                \
    {                                                                                              \
        .name = "race", .kind = IKB_OPTION_FLAG, .initial = 0, .most = 1,                          \
        .help = "give all lanes to one problem, each with a search of its own: for single queries" \
    }

#endif
