#include "bench/execute/pool.h"

#include <omp.h>
#include <stdlib.h>

#include "base/clock.h"
#include "bench/execute/cores.h"
#include "bench/execute/plugins.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

/* Lanes run empty at the end of every chunk, so a chunk should fill each of them many times. */
enum { FILLS_PER_CHUNK = 8, WAVE_LIMIT = 12 };

struct pool {
    const ikb_task *task;
    int threads;
    size_t lanes;
    bool pinned, lists;
    double setup_ns;
    plugin_set plugin;
    ikb_solver *solvers[];
};

static ikb_status create_solvers(pool *self, const variant *solver, ikb_error *error) {
    if (solver->plugin) {
        TRY(plugins_load(&self->plugin, solver->plugin, error));
    }
    ikb_solver_config config = plugins_config_of(&self->plugin, solver);
    int threads = self->threads;
    double began = clock_now_ns();
    ikb_status status = ikb_solver_create(&self->solvers[0], self->task, &config, error);
    self->setup_ns = clock_now_ns() - began;
    /* Each thread allocates its own workspace, so that no two share a cache line. They take turns,
     * since a plugin need not expect otherwise. */
#pragma omp parallel for num_threads(threads) schedule(static, 1) if (status == IKB_OK)
    for (int thread = 0; thread < threads; thread++) {
#pragma omp critical
        if (thread > 0 && status == IKB_OK) {
            status = ikb_solver_create(&self->solvers[thread], self->task, &config, error);
        }
    }
    return status;
}

ikb_status pool_create(pool **out, const ikb_task *task, const variant *solver, ikb_error *error) {
    pool *self = calloc(1, sizeof *self + (size_t)solver->threads * sizeof(ikb_solver *));
    *out = NULL;
    if (!self) {
        return FAIL_MEMORY(error);
    }
    *self = (pool){.task = task,
                   .threads = solver->threads,
                   .pinned = solver->pinned,
                   .lists = solver->lists.most > 0};
    ikb_status status = create_solvers(self, solver, error);
    if (status != IKB_OK) {
        pool_destroy(self);
        return status;
    }
    self->lanes = (size_t)isa_lane_count(pool_method(self)->isa, pool_method(self)->precision);
    *out = self;
    return IKB_OK;
}

bool pool_lists(const pool *self) {
    return self->lists;
}

void pool_destroy(pool *self) {
    for (int thread = 0; self && thread < self->threads; thread++) {
        ikb_solver_destroy(self->solvers[thread]);
    }
    if (self) {
        plugins_free(&self->plugin);
    }
    free(self);
}

/* A batch is dealt in waves of one chunk per thread. Each wave takes two thirds of what is left:
 * the large early chunks keep the lanes full, and the small late ones even out the finish. Writes
 * where each wave starts and how large its chunks are, and returns the number of waves. */
static int plan_waves(size_t *starts, size_t *sizes, const pool *self, size_t count) {
    size_t threads = (size_t)self->threads;
    size_t smallest = self->lanes > 1 ? self->lanes * FILLS_PER_CHUNK : 4;
    int waves = 0;
    for (size_t dealt = 0; dealt < count; waves++) {
        size_t share = (count - dealt + threads - 1) / threads;
        size_t size = share / 3 < smallest || waves == WAVE_LIMIT - 1 ? share : share - share / 3;
        starts[waves] = dealt;
        sizes[waves] = (size + self->lanes - 1) / self->lanes * self->lanes;
        dealt += sizes[waves] * threads;
    }
    return waves;
}

void pool_solve(pool *self, const ikb_batch *batch) {
    if (self->threads == 1) {
        ikb_solve(self->solvers[0], batch);
        return;
    }
    size_t starts[WAVE_LIMIT];
    size_t sizes[WAVE_LIMIT];
    int chunks = plan_waves(starts, sizes, self, batch->count) * self->threads;
    int next = self->threads;
    /* A thread's first chunk is always the same one, which its cache may still hold. */
#pragma omp parallel for num_threads(self->threads) schedule(static, 1)
    for (int thread = 0; thread < self->threads; thread++) {
        for (int chunk = thread; chunk < chunks;) {
            size_t size = sizes[chunk / self->threads];
            size_t first = starts[chunk / self->threads] + size * (size_t)(chunk % self->threads);
            if (first < batch->count) {
                size_t left = batch->count - first;
                ikb_batch part = ikb_default_batch();
                ikb_batch_slice(&part, batch, self->task, first, least_of(size, left));
                ikb_solve(self->solvers[thread], &part);
            }
#pragma omp atomic capture
            chunk = next++;
        }
    }
}

void pool_solve_clips(pool *self, ikb_clip opening, size_t count) {
#pragma omp parallel for num_threads(self->threads) schedule(dynamic) if (self->threads > 1)
    for (size_t i = 0; i < count; i++) {
        ikb_clip each = opening;
        each.first += i;
        solver_solve_clip(self->solvers[omp_get_thread_num()], &each);
    }
}

void pool_wake(pool *self) {
    if (self->threads == 1 && !self->pinned) {
        return;
    }
    /* A new thread may share its maker's core for milliseconds, so even unpinned ones are placed.
     */
    int first = self->pinned ? 0 : cores_current();
#pragma omp parallel num_threads(self->threads)
    {
        cores_pin(first + omp_get_thread_num());
#pragma omp barrier
        if (!self->pinned) {
            cores_unpin();
        }
    }
}

void pool_rest(pool *self) {
    if (self->pinned) {
#pragma omp parallel num_threads(self->threads)
        cores_unpin();
    }
    cores_rest();
}

ikb_solver *pool_solver(const pool *self) {
    return self->solvers[0];
}

const ikb_method *pool_method(const pool *self) {
    return solver_method(self->solvers[0]);
}

ikb_usage pool_usage(const pool *self) {
    ikb_usage total = solver_usage(self->solvers[0]);
    for (int thread = 1; thread < self->threads; thread++) {
        ikb_usage usage = solver_usage(self->solvers[thread]);
        total.lane_slots += usage.lane_slots;
        total.busy_lane_slots += usage.busy_lane_slots;
    }
    return total;
}

double pool_setup_ns(const pool *self) {
    return self->setup_ns;
}
