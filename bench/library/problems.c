/* The public calls that make a scenario's problems. */
#include <inttypes.h>

#include "bench/library/handles.h"
#include "scenarios/loader/clips.h"

ikb_status ikbs_problems_generate(ikbs_problems **problems, const ikbs_scenario *from,
                                  uint64_t first, size_t count, ikb_error *error) {
    *problems = NULL;
    if (first > from->count || count > from->count - first) {
        return FAIL(error, IKB_BAD_INPUT,
                    "'%s' has %" PRIu64 " problems, which is too few for %zu from number %" PRIu64,
                    from->name, from->count, count, first);
    }
    problems_handle *made = TRY_NEW(NULL, problems_handle, 1);
    if (!made) {
        return FAIL_MEMORY(error);
    }
    made->from = ((const scenario_handle *)from)->loaded;
    ikb_status status = problems_generate(&made->set, made->from, first, count, error);
    if (status != IKB_OK) {
        free(made);
        return status;
    }
    made->batch = problems_as_batch(&made->set, made->from);
    made->shown = (ikbs_problems){.size = sizeof made->shown,
                                  .batch = &made->batch,
                                  .true_poses = made->set.true_poses,
                                  .hash = problems_hash(&made->set, made->from)};
    status = clips_hide_later_starts(&made->set, made->from, error);
    if (status != IKB_OK) {
        ikbs_problems_destroy(&made->shown);
        return status;
    }
    *problems = &made->shown;
    return IKB_OK;
}

void ikbs_problems_destroy(ikbs_problems *problems) {
    problems_handle *made = (problems_handle *)problems;
    if (made) {
        problem_set_free(&made->set);
        free(made);
    }
}
