#include "bench/execute/problem_iterator.h"

#include "bench/execute/cores.h"

enum { PIECE_PROBLEMS = 512 };

/* Makes room in an array that is there, or notes the failure. */
static void *widen(void *array, size_t bytes, bool *fits) {
    void *wider = array ? realloc(array, bytes + 1) : NULL;
    *fits = *fits && (wider || !array);
    return wider ? wider : array;
}

static bool widen_set(problem_set *set, const scenario *of, size_t count) {
    size_t poses = count * scenario_pose_size(of) * sizeof(double);
    bool fits = true;
    set->count = count;
    set->starts = widen(set->starts, poses, &fits);
    set->targets = widen(set->targets, count * scenario_goal_count(of) * sizeof(ikb_target), &fits);
    set->obstacles =
        widen(set->obstacles, count * problem_obstacle_count(of) * sizeof(ikb_shape), &fits);
    set->labels = widen(set->labels, count * sizeof(target_label), &fits);
    set->true_poses = widen(set->true_poses, poses, &fits);
    set->blends = widen(set->blends, count * sizeof(double), &fits);
    set->fk_poses = widen(set->fk_poses, poses, &fits);
    set->durations = widen(set->durations, count * sizeof(double), &fits);
    return fits;
}

static void copy_array(void *to, const void *from, size_t bytes) {
    if (to && from) {
        memcpy(to, from, bytes);
    }
}

static ikb_status generate_into(problem_set rows, const scenario *of, ikb_error *error) {
    problem_set piece;
    TRY(problems_generate(&piece, of, rows.first, rows.count, error));
    size_t poses = rows.count * scenario_pose_size(of) * sizeof(double);
    copy_array(rows.starts, piece.starts, poses);
    copy_array(rows.targets, piece.targets,
               rows.count * scenario_goal_count(of) * sizeof(ikb_target));
    copy_array(rows.obstacles, piece.obstacles,
               rows.count * problem_obstacle_count(of) * sizeof(ikb_shape));
    copy_array(rows.labels, piece.labels, rows.count * sizeof(target_label));
    copy_array(rows.true_poses, piece.true_poses, poses);
    copy_array(rows.blends, piece.blends, rows.count * sizeof(double));
    copy_array(rows.fk_poses, piece.fk_poses, poses);
    copy_array(rows.durations, piece.durations, rows.count * sizeof(double));
    problem_set_free(&piece);
    return IKB_OK;
}

ikb_status unit_generate(problem_set *set, const scenario *of, uint64_t first, size_t count,
                         ikb_error *error) {
    size_t frames = (size_t)of->frames;
    size_t piece = most_of(1, PIECE_PROBLEMS / frames) * frames;
    /* The first clip shows which arrays the scenario has. */
    TRY(problems_generate(set, of, first, frames, error));
    shared_status shared = {widen_set(set, of, count) ? IKB_OK : FAIL_MEMORY(error), error};
    size_t end = shared.status == IKB_OK ? count : 0;
#pragma omp parallel for num_threads(cores_usable()) schedule(dynamic)
    for (size_t at = frames; at < end; at += piece) {
        ikb_error own;
        problem_set rows = problem_rows(set, of, at, least_of(piece, count - at));
        share_status(&shared, generate_into(rows, of, &own), &own);
    }
    if (shared.status != IKB_OK) {
        problem_set_free(set);
    }
    return shared.status;
}

ikb_status problems_visit(const scenario *of, problem_range range, unit_visitor *visit,
                          void *context, ikb_error *error) {
    for (uint64_t first = range.first; first < range.end; first += unit_size(of)) {
        problem_set set;
        TRY(unit_generate(&set, of, first, unit_count(of, first, range), error));
        ikb_status status = visit(context, &set, error);
        problem_set_free(&set);
        TRY(status);
    }
    return IKB_OK;
}
