#include "bench/execute/walk.h"

#include <inttypes.h>

#include "base/csv.h"
#include "scenarios/formats/tables.h"
#include "solvers/core/error.h"

enum { CHUNK_VALUES = 1 << 18 };

ikb_status scenario_load_one(scenario **out, text_list operands,
                             const scenario_overrides *overrides, ikb_error *error) {
    *out = NULL;
    const char *source = operands.count > 0 ? operands.items[0] : NULL;
    if (!source && !overrides->rig) {
        return FAIL(error, IKB_BAD_INPUT, "give a scenario, or --rig FILE and --tip LINK");
    }
    scenario_list list = {0};
    ikb_status status = scenarios_load(&list, source, overrides, error);
    if (status == IKB_OK && list.count != 1) {
        status = FAIL(error, IKB_BAD_INPUT, "'%s' holds %d scenarios; name one",
                      source ? source : "", list.count);
        for (int i = 0; i < list.count; i++) {
            error_append(error, "%s%s", i == 0 ? ": " : ", ", list.items[i]->name);
        }
    }
    if (status == IKB_OK) {
        *out = list.items[--list.count];
    }
    scenario_list_free(&list);
    return status;
}

static size_t pose_size_of(const scenario *from) {
    return (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
}

ikb_status scenario_walk(const scenario *from, chunk_visitor *visit, void *context,
                         ikb_error *error) {
    size_t frames = (size_t)from->frames;
    size_t chunk = (CHUNK_VALUES / pose_size_of(from) / frames + 1) * frames;
    for (uint64_t first = 0; first < from->count; first += chunk) {
        uint64_t left = from->count - first;
        problem_set set;
        TRY(problems_generate(&set, from, first, left < chunk ? (size_t)left : chunk, error));
        ikb_status status = visit(context, &set, error);
        problem_set_free(&set);
        TRY(status);
    }
    return IKB_OK;
}

ikb_batch problems_batch(const problem_set *set, const scenario *from, size_t row, size_t count) {
    problem_view first = problem_at(set, from, row);
    ikb_batch batch = ikb_default_batch();
    batch.count = count;
    batch.starts = first.start;
    batch.targets = first.targets;
    batch.seed = from->seed;
    batch.first_id = first.id;
    batch.blends = set->blends ? set->blends + row : NULL;
    batch.fk_poses = set->fk_poses ? set->fk_poses + row * pose_size_of(from) : NULL;
    return batch;
}

void problems_track(problem_set *set, const scenario *from, size_t row, const double *answer) {
    if ((row + 1) % (size_t)from->frames == 0) {
        return;
    }
    size_t pose_size = pose_size_of(from);
    double *start = set->starts + row * pose_size;
    bool finite = answer;
    for (size_t i = 0; finite && i < pose_size; i++) {
        finite = isfinite(answer[i]);
    }
    memcpy(start + pose_size, finite ? answer : start, pose_size * sizeof *start);
}

void verdict_write(FILE *out, uint64_t problem, const verdict *given) {
    fprintf(out, "%" PRIu64 ",%s", problem, outcome_name(given->outcome));
    csv_write_numbers(out, (const double[]){given->position_error, given->rotation_error}, 2);
}
