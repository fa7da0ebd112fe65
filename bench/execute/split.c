#include "bench/execute/split.h"

#include <stdlib.h>

#include "bench/execute/cores.h"
#include "solvers/core/error.h"

enum {
    UNIT_PROBLEMS = 16384,
    UNIT_CLIPS = 256, /* a tracking batch has a problem per clip, and must fill the lanes too */
    UNIT_BYTES = 128 << 20,
    BLOCKS = 64,
    PIECE_PROBLEMS = 512
};

size_t scenario_pose_size(const scenario *of) {
    return (size_t)ikb_rig_pose_size(ikb_task_rig(of->task));
}

size_t scenario_goal_count(const scenario *of) {
    return (size_t)ikb_task_settings(of->task)->goal_count;
}

bool scenario_has_motion(const scenario *of) {
    return of->frames > 1 || of->character;
}

static size_t most_clips(const scenario *of) {
    size_t frames = (size_t)of->frames;
    size_t problem_bytes = 6 * scenario_pose_size(of) * sizeof(double) +
                           2 * scenario_goal_count(of) * sizeof(ikb_target);
    size_t wanted = most_of(UNIT_PROBLEMS / frames, UNIT_CLIPS);
    return most_of(1, least_of(wanted, UNIT_BYTES / (problem_bytes * frames)));
}

size_t block_size(const scenario *of) {
    size_t clips = of->count / (size_t)of->frames;
    size_t share = scenario_has_motion(of) ? (clips + BLOCKS - 1) / BLOCKS : 1;
    return most_of(1, least_of(share, most_clips(of))) * (size_t)of->frames;
}

size_t unit_size(const scenario *of) {
    size_t most = most_clips(of) * (size_t)of->frames;
    return of->count <= most ? of->count : most / block_size(of) * block_size(of);
}

static uint64_t shard_start(const scenario *of, int index, int count) {
    uint64_t block = block_size(of);
    uint64_t blocks = (of->count + block - 1) / block;
    uint64_t shards = (uint64_t)count;
    uint64_t before = blocks / shards * (uint64_t)index + least_of(blocks % shards, (size_t)index);
    return least_of(before * block, of->count);
}

problem_range shard_range(const scenario *of, shard part) {
    return (problem_range){shard_start(of, part.index, part.count),
                           shard_start(of, part.index + 1, part.count)};
}

size_t unit_count(const scenario *of, uint64_t first, problem_range within) {
    return least_of(unit_size(of), within.end - first);
}

problem_set problem_rows(const problem_set *whole, const scenario *of, size_t offset,
                         size_t count) {
    size_t values = offset * scenario_pose_size(of);
    return (problem_set){.first = whole->first + offset,
                         .count = count,
                         .starts = whole->starts + values,
                         .targets = whole->targets + offset * scenario_goal_count(of),
                         .labels = whole->labels + offset,
                         .true_poses = whole->true_poses ? whole->true_poses + values : NULL,
                         .blends = whole->blends ? whole->blends + offset : NULL,
                         .fk_poses = whole->fk_poses ? whole->fk_poses + values : NULL};
}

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
    set->labels = widen(set->labels, count * sizeof(target_label), &fits);
    set->true_poses = widen(set->true_poses, poses, &fits);
    set->blends = widen(set->blends, count * sizeof(double), &fits);
    set->fk_poses = widen(set->fk_poses, poses, &fits);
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
    copy_array(rows.labels, piece.labels, rows.count * sizeof(target_label));
    copy_array(rows.true_poses, piece.true_poses, poses);
    copy_array(rows.blends, piece.blends, rows.count * sizeof(double));
    copy_array(rows.fk_poses, piece.fk_poses, poses);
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
