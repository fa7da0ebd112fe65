#include "bench/execute/split.h"

#include "scenarios/loader/clip_memory.h"

enum {
    UNIT_PROBLEMS = 16384,
    UNIT_CLIPS = 256, /* a tracking batch has a problem per clip, and must fill the lanes too */
    BLOCKS = 64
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
    size_t problem_bytes =
        (6 + 3 * (size_t)of->lists.most) * scenario_pose_size(of) * sizeof(double) +
        2 * scenario_goal_count(of) * sizeof(ikb_target) +
        2 * problem_obstacle_count(of) * sizeof(ikb_shape);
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
                         .obstacles = problem_obstacles(whole, of, offset),
                         .labels = whole->labels + offset,
                         .true_poses = whole->true_poses ? whole->true_poses + values : NULL,
                         .durations = whole->durations ? whole->durations + offset : NULL,
                         .blends = whole->blends ? whole->blends + offset : NULL,
                         .fk_poses = whole->fk_poses ? whole->fk_poses + values : NULL};
}
