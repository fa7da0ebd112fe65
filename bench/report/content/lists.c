#include "bench/report/content/lists.h"

table *lists_table(const ranking *ranks) {
    static const column_choice columns[] = {{"list_length_mean"},
                                            {"list_needed_mean"},
                                            {"list_completeness", COLUMN_DETAILED_INTERVAL},
                                            {"list_generating_rate", COLUMN_DETAILED_INTERVAL},
                                            {"list_wrong_rate", COLUMN_DETAILED_INTERVAL},
                                            {"list_duplicate_rate", COLUMN_DETAILED_INTERVAL},
                                            {"list_spread", COLUMN_DETAILED_INTERVAL},
                                            {NULL}};
    table *self =
        table_create(ranks->scenario->run->memory, "Lists",
                     "How much of each problem's reference the lists hold, and what else. "
                     "Spread is the distance from a solution to its nearest neighbour in "
                     "the list, in radians; it matters where a solver must choose.");
    for (int i = 0; scenario_has_lists(ranks->scenario) && i < ranks->shown.count; i++) {
        start_solver_row(self, ranks, ranks->shown.items[i]);
        put_chosen_columns(self, columns, ranks->shown.items[i]);
    }
    table_trim(self);
    return self;
}

const char *lists_remark(const scenario_result *scenario) {
    return scenario_has_lists(scenario)
               ? "Each answer is a list of solutions. A problem is solved when its list is "
                 "complete "
                 "and has no wrong entry, and a time is that of a whole list."
               : "";
}

const char *lists_method(const results *all) {
    for (int i = 0; i < all->scenarios.count; i++) {
        if (scenario_has_lists(all->scenarios.items[i])) {
            return "Where a scenario asked for lists of solutions, a problem counted as solved "
                   "only "
                   "if every entry was right and the list was complete. It was measured against "
                   "the solutions that the judge accepted among the generating pose, the list of "
                   "auto and restarts of lm, both with seeds of their own. Where those were more "
                   "than a list could hold, any distinct solutions that filled it were enough.";
        }
    }
    return "";
}
