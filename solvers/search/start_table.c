/* A balanced k-d tree over the tips' positions and rotations, searched without backtracking: a
 * near pose found at once is worth more than the nearest found slowly. */
#include "solvers/search/start_table.h"

#include "solvers/core/miss.h"

enum { CELL = TABLE_CELL };
/* Keeps gcc from unrolling a short loop into scalars before it has tried vectors. */
#define LOOP_AS_VECTORS _Pragma("GCC unroll 1")
#define TABLE_SEED 0x7ab1e
/* Makes a radian count like a quarter of the reach. */
#define ROTATION_SCALE 0.5

typedef struct split {
    int feature;
    float value;
} split;

typedef struct entry {
    float key;
    int pose;
} entry;

struct start_table {
    const ikb_task *task;
    int goal_count, pose_size, feature_count, cell_count;
    double inverse_reach;
    ikb_match *matches;
    split *splits;   /* as a heap, from index 1 */
    float *features; /* by cell, then feature, then entry, so that a cell is scanned as vectors */
    float *poses;
    float *query;
    size_t bytes;
};

static float *describe(float *out, const start_table *self, int goal, const double *position,
                       const double *rotation) {
    ikb_match match = self->matches[goal];
    for (int k = 0; match != IKB_MATCH_ORIENTATION && k < 3; k++) {
        *out++ = (float)(position[k] * self->inverse_reach);
    }
    for (int k = 0; (match == IKB_MATCH_POSE || match == IKB_MATCH_ORIENTATION) && k < 4; k++) {
        *out++ = (float)(rotation[k] * copysign(ROTATION_SCALE, rotation[3]));
    }
    return out;
}

static void describe_pose(float *out, const start_table *self, const double *pose,
                          ikb_transform *frames) {
    ikb_forward_kinematics(frames, ikb_task_rig(self->task), pose);
    for (int g = 0; g < self->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        ikb_transform tip;
        frame_write(&tip, goal_tip_frame(goal, frames));
        if (goal->match == IKB_MATCH_AIM) {
            vec3 ahead = vec3_scale(vec3_read(goal->forward), ikb_task_reach(self->task));
            vec3_write(tip.position, frame_apply(frame_read(&tip), ahead));
        }
        out = describe(out, self, g, tip.position, tip.rotation);
    }
}

static int compare_entries(const void *a, const void *b) {
    const entry *first = a;
    const entry *second = b;
    return first->key != second->key ? (first->key > second->key ? 1 : -1)
                                     : first->pose - second->pose;
}

/* Sorts the entries along the feature in which they vary most, and gives the median. */
static split choose_split(entry *entries, int count, const float *features, size_t width) {
    split best = {0, 0};
    double widest = -1;
    for (size_t feature = 0; feature < width; feature++) {
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            double value = features[(size_t)entries[i].pose * width + feature];
            sum += value;
            squares += value * value;
        }
        if (squares - sum * sum / count > widest) {
            widest = squares - sum * sum / count;
            best.feature = (int)feature;
        }
    }
    for (int i = 0; i < count; i++) {
        entries[i].key = features[(size_t)entries[i].pose * width + (size_t)best.feature];
    }
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    best.value = (entries[count / 2 - 1].key + entries[count / 2].key) / 2;
    return best;
}

static bool fill(start_table *self, arena *scratch) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    int count = self->cell_count * CELL;
    size_t width = (size_t)self->feature_count;
    entry *entries = ARENA_NEW(scratch, entry, count);
    float *features = ARENA_NEW(scratch, float, (size_t)count *width);
    double *pose = ARENA_NEW(scratch, double, self->pose_size);
    ikb_transform *frames = ARENA_NEW(scratch, ikb_transform, ikb_rig_joint_count(rig));
    if (scratch->failed) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        entries[i].pose = i;
        ikb_pose_random(pose, rig, TABLE_SEED, (uint64_t)i);
        describe_pose(features + (size_t)i * width, self, pose, frames);
    }
    for (int level = 1; level < self->cell_count; level *= 2) {
        for (int part = 0; part < level; part++) {
            self->splits[level + part] =
                choose_split(entries + part * (count / level), count / level, features, width);
        }
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        ikb_pose_random(pose, rig, TABLE_SEED, (uint64_t)entries[i].pose);
        for (int k = 0; k < self->pose_size; k++) {
            self->poses[i * (size_t)self->pose_size + (size_t)k] = (float)pose[k];
        }
        for (size_t k = 0; k < width; k++) {
            self->features[(i / CELL * width + k) * CELL + i % CELL] =
                features[(size_t)entries[i].pose * width + k];
        }
    }
    return true;
}

start_table *start_table_create(const ikb_task *task, int size, arena *memory) {
    size_t before = memory->bytes;
    int goals = ikb_task_settings(task)->goal_count;
    start_table *self = ARENA_NEW(memory, start_table, 1);
    ikb_match *matches = ARENA_NEW(memory, ikb_match, goals);
    if (!self || !matches) {
        return NULL;
    }
    *self = (start_table){.task = task,
                          .goal_count = goals,
                          .pose_size = ikb_rig_pose_size(ikb_task_rig(task)),
                          .cell_count = 1,
                          .inverse_reach = 1 / ikb_task_reach(task),
                          .matches = matches};
    for (int g = 0; g < goals; g++) {
        matches[g] = ikb_task_goal(task, g)->match;
        self->feature_count += matches[g] == IKB_MATCH_POSE          ? 7
                               : matches[g] == IKB_MATCH_ORIENTATION ? 4
                                                                     : 3;
    }
    while (self->cell_count * CELL < size) {
        self->cell_count *= 2;
    }
    size_t count = (size_t)self->cell_count * CELL;
    self->splits = ARENA_NEW(memory, split, self->cell_count);
    self->features = ARENA_NEW(memory, float, count *(size_t)self->feature_count);
    self->poses = ARENA_NEW(memory, float, count *(size_t)self->pose_size);
    self->query = ARENA_NEW(memory, float, self->feature_count);
    self->bytes = memory->bytes - before;
    arena scratch = {0};
    memory->failed = memory->failed || !fill(self, &scratch);
    arena_free(scratch);
    return memory->failed ? NULL : self;
}

size_t start_table_bytes(const start_table *self) {
    return self->bytes;
}

/* Each distance becomes an integer with the entry's number in its last bits, so that no two tie
 * and ranks can be counted without branches. */
static void rank_entries(int32_t *ranks, const float *distances) {
    int32_t keys[CELL];
    memcpy(keys, distances, sizeof keys);
    for (int i = 0; i < CELL; i++) {
        keys[i] = (keys[i] & (INT32_MAX - (CELL - 1))) | i;
    }
    for (int other = 0; other < CELL; other++) {
        LOOP_AS_VECTORS
        for (int i = 0; i < CELL; i++) {
            ranks[i] += keys[other] < keys[i];
        }
    }
}

void start_table_find(start_table *self, const float *poses[TABLE_CELL],
                      const ikb_target *targets) {
    float *query = self->query;
    float *end = query;
    for (int g = 0; g < self->goal_count; g++) {
        end = describe(end, self, g, targets[g].position, targets[g].rotation);
    }
    int place = 1;
    while (place < self->cell_count) {
        place = 2 * place + (query[self->splits[place].feature] > self->splits[place].value);
    }
    size_t first = (size_t)(place - self->cell_count) * CELL;
    const float *features = self->features + first * (size_t)self->feature_count;
    float distances[CELL] = {0};
    for (; query < end; query++, features += CELL) {
        LOOP_AS_VECTORS
        for (int i = 0; i < CELL; i++) {
            distances[i] += (features[i] - *query) * (features[i] - *query);
        }
    }
    int32_t ranks[CELL] = {0};
    rank_entries(ranks, distances);
    for (size_t i = 0; i < CELL; i++) {
        poses[ranks[i]] = self->poses + (first + i) * (size_t)self->pose_size;
    }
}
