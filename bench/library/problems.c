/* The public calls that make a scenario's problems. */
#include <inttypes.h>

#include "bench/library/handles.h"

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
    /* The later starts of a clip lie on the motion that its targets were taken from. */
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    for (size_t row = 0; row < count; row++) {
        memmove(made->set.starts + row * pose_size,
                made->set.starts + (row - row % (size_t)from->frames) * pose_size,
                pose_size * sizeof(double));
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
