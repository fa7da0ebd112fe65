#include "scenarios/loader/lists.h"

#include "scenarios/loader/problem_config.h"
#include "solvers/core/lister.h"

enum { USUAL_MOST = 16, MOST_SCORED = 256 };

ikb_status lists_read(scenario *self, const setting *section, ikb_error *error) {
    if (!section) {
        return IKB_OK;
    }
    self->lists.most = USUAL_MOST;
    TRY(setting_keys(section, WORDS("most", "searches"), error));
    TRY(setting_integer(&self->lists.most, setting_get(section, "most"), 1, MOST_SCORED, error));
    TRY(setting_integer(&self->lists.searches, setting_get(section, "searches"), 1,
                        MOST_LIST_SEARCHES, error));
    if (self->frames > 1 || self->character || self->config->has_blend) {
        return SETTING_FAIL(section, error,
                            "lists are scored on separate problems, without a path, a character or "
                            "a blend; 'solve --all' lists the solutions of each frame");
    }
    return IKB_OK;
}
