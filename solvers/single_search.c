#include "solvers/single_search.h"

#include <stdlib.h>

#include "solvers/support/error.h"

struct single_search {
    const ikb_method *method;
    void *state;
    size_t pose_size, goal_count;
    int32_t iterations;
    double start[];
};

const ikb_option *single_search_options(const ikb_method *method) {
    static const ikb_option options[] = {
        {"iterations", IKB_OPTION_INTEGER, 100, 0, 1e7, "most iterations in one search"}, {0}};
    return !method->solve_batch && (method->flags & IKB_METHOD_ITERATIVE) ? options : NULL;
}

ikb_status single_search_create(single_search **search, const ikb_method *method, void *state,
                                const ikb_task *task, const ikb_options *options,
                                ikb_error *error) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(task));
    *search = malloc(sizeof **search + pose_size * sizeof(double));
    if (!*search) {
        return FAIL_MEMORY(error);
    }
    double iterations = ikb_option_value(options, "iterations");
    **search =
        (single_search){method, state, pose_size, (size_t)ikb_task_settings(task)->goal_count,
                        isnan(iterations) ? 0 : (int32_t)iterations};
    return IKB_OK;
}

void single_search_destroy(single_search *search) {
    free(search);
}

void single_search_solve(single_search *search, const ikb_batch *batch) {
    bool capped = batch->budget >= 0 && batch->budget < search->iterations;
    for (size_t i = 0; i < batch->count; i++) {
        memcpy(search->start, batch->starts + i * search->pose_size,
               search->pose_size * sizeof(double));
        ikb_problem problem = {.size = sizeof problem,
                               .start = search->start,
                               .targets = batch->targets + i * search->goal_count,
                               .seed = batch->seed,
                               .id = batch->ids ? batch->ids[i] : batch->first_id + i,
                               .iterations = capped ? batch->budget : search->iterations};
        batch->results[i] = (ikb_result){.searches = 1};
        search->method->solve_one(search->state, &problem, batch->answers + i * search->pose_size,
                                  &batch->results[i]);
    }
}
