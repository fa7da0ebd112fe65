#include "bench/run/shared_batch.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include "bench/execute/split.h"
#include "bench/store/identity.h"
#include "solvers/core/error.h"

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void *carve(const board *self, size_t *used, size_t bytes) {
    size_t start = *used;
    *used += (bytes + page_size() - 1) / page_size() * page_size();
    return self->memory ? self->memory + start : NULL;
}

/* Places the arrays, if there is memory yet, and gives the size of it all. */
static size_t lay_out(board *self) {
    size_t rows = unit_size(self->scenario);
    size_t poses = rows * self->pose_size * sizeof(double);
    size_t used = 0;
    self->contents = carve(self, &used, sizeof *self->contents);
    self->ids = carve(self, &used, rows * sizeof *self->ids);
    self->starts = carve(self, &used, poses / self->frames);
    self->targets = carve(self, &used, rows * self->goals * sizeof *self->targets);
    self->blends = carve(self, &used, rows * sizeof *self->blends);
    self->fk_poses = carve(self, &used, poses);
    self->activity = carve(self, &used, sizeof *self->activity);
    self->answers = carve(self, &used, poses);
    self->results = carve(self, &used, rows * sizeof *self->results);
    self->latencies = carve(self, &used, rows * sizeof *self->latencies);
    return used;
}

static board unmapped_board(const scenario *of) {
    return (board){.scenario = of,
                   .frames = (size_t)of->frames,
                   .pose_size = scenario_pose_size(of),
                   .goals = scenario_goal_count(of)};
}

static ikb_status map(board *self, int id, ikb_error *error) {
    void *memory = id < 0 ? NULL : shmat(id, NULL, 0);
    if (!memory || (intptr_t)memory == -1) {
        return FAIL(error, IKB_FAILED, "cannot share memory with the worker: %s", strerror(errno));
    }
    self->id = id;
    self->memory = memory;
    lay_out(self);
    return IKB_OK;
}

/* System V memory, since the kinds with a file behind them fail under a file size limit or in a
 * small /dev/shm. Linux lets workers attach to a segment that is already marked for removal. */
ikb_status board_create(board *self, const scenario *of, ikb_error *error) {
    *self = unmapped_board(of);
    int id = shmget(IPC_PRIVATE, lay_out(self), 0600);
    ikb_status status = map(self, id, error);
    if (id >= 0) {
        shmctl(id, IPC_RMID, NULL);
    }
    return status;
}

ikb_status board_attach(board *self, const scenario *of, int id, ikb_error *error) {
    *self = unmapped_board(of);
    TRY(map(self, id, error));
    size_t posted_bytes = (size_t)((char *)self->activity - self->memory);
    mprotect(self->memory, posted_bytes, PROT_READ);
    /* Take the page faults now, and not in a timing. */
    for (size_t at = 0; at < posted_bytes; at += page_size()) {
        (void)*(volatile char *)&self->memory[at];
    }
    return IKB_OK;
}

void board_release(board *self) {
    if (self->memory) {
        shmdt(self->memory);
    }
    *self = (board){0};
}

static void post_problem(board *self, size_t row, const problem_set *set, size_t problem) {
    size_t pose = self->pose_size;
    self->ids[row] = set->first + problem;
    memcpy(&self->targets[row * self->goals], &set->targets[problem * self->goals],
           self->goals * sizeof(ikb_target));
    if (row < self->contents->clips) {
        memcpy(&self->starts[row * pose], &set->starts[problem * pose], pose * sizeof(double));
    }
    if (set->blends) {
        self->blends[row] = set->blends[problem];
    }
    if (set->fk_poses) {
        memcpy(&self->fk_poses[row * pose], &set->fk_poses[problem * pose], pose * sizeof(double));
    }
}

void board_post(board *self, const problem_set *set, const bool *left_out) {
    size_t kept = 0;
    for (size_t clip_index = 0; clip_index < set->count / self->frames; clip_index++) {
        kept += !(left_out && left_out[clip_index]);
    }
    *self->contents = (board_contents){kept, set->blends != NULL, set->fk_poses != NULL};
    for (size_t problem = 0, place = 0; problem < set->count; problem++) {
        if (!(left_out && left_out[problem / self->frames])) {
            post_problem(self, board_row(self, place++), set, problem);
        }
    }
}

size_t board_row(const board *self, size_t place) {
    return place % self->frames * self->contents->clips + place / self->frames;
}

double *board_answer(const board *self, size_t row) {
    return &self->answers[row * self->pose_size];
}

ikb_batch board_batch(const board *self, size_t frame, size_t first_clip, size_t clips) {
    size_t row = frame * self->contents->clips + first_clip;
    ikb_batch batch = ikb_default_batch();
    batch.count = clips;
    batch.seed = self->scenario->seed;
    batch.ids = &self->ids[row];
    batch.starts = frame == 0 ? &self->starts[row * self->pose_size]
                              : board_answer(self, row - self->contents->clips);
    batch.targets = &self->targets[row * self->goals];
    batch.answers = board_answer(self, row);
    batch.results = &self->results[row];
    batch.blends = self->contents->has_blends ? &self->blends[row] : NULL;
    batch.fk_poses = self->contents->has_fk_poses ? &self->fk_poses[row * self->pose_size] : NULL;
    return batch;
}

void board_erase(board *self, size_t row, size_t count) {
    double *values = board_answer(self, row);
    for (size_t i = 0; i < count * self->pose_size; i++) {
        values[i] = NAN;
    }
    memset(&self->results[row], 0, count * sizeof *self->results);
}

bool board_answer_is_finite(const board *self, size_t row) {
    const double *answer = board_answer(self, row);
    for (size_t i = 0; i < self->pose_size; i++) {
        if (!isfinite(answer[i])) {
            return false;
        }
    }
    return true;
}

uint64_t answer_hash(uint64_t problem, const double *answer, size_t pose_size) {
    return hash_numbers(problem * 0xd1342543de82ef95U, answer, pose_size);
}

uint64_t board_hash(const board *self, size_t clips) {
    uint64_t sum = 0;
    for (size_t frame = 0; frame < self->frames; frame++) {
        size_t first = frame * self->contents->clips;
        for (size_t row = first; row < first + clips; row++) {
            sum += answer_hash(self->ids[row], board_answer(self, row), self->pose_size);
        }
    }
    return sum;
}
