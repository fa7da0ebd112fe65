#include "bench/run/shared_batch.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include "bench/execute/split.h"

static ikb_status map(clip_batch *batch, int id, const scenario *of, ikb_error *error) {
    void *block = id < 0 ? NULL : shmat(id, NULL, 0);
    if (!block || (intptr_t)block == -1) {
        return FAIL(error, IKB_FAILED, "cannot share memory with the worker: %s", strerror(errno));
    }
    clip_batch_lay_out(batch, of, unit_size(of), block);
    return IKB_OK;
}

/* System V memory, since the kinds with a file behind them fail under a file size limit or in a
 * small /dev/shm. Linux lets workers attach to a segment that is already marked for removal. */
ikb_status shared_batch_create(clip_batch *batch, int *id, const scenario *of, ikb_error *error) {
    *id = shmget(IPC_PRIVATE, clip_batch_lay_out(batch, of, unit_size(of), NULL), 0600);
    ikb_status status = map(batch, *id, of, error);
    if (*id >= 0) {
        shmctl(*id, IPC_RMID, NULL);
    }
    return status;
}

ikb_status shared_batch_attach(clip_batch *batch, int id, const scenario *of, ikb_error *error) {
    TRY(map(batch, id, of, error));
    size_t posted_bytes = (size_t)((char *)batch->activity - batch->block);
    mprotect(batch->block, posted_bytes, PROT_READ);
    /* Take the page faults now, and not in a timing. */
    for (size_t at = 0; at < posted_bytes; at += (size_t)sysconf(_SC_PAGESIZE)) {
        (void)*(volatile char *)&batch->block[at];
    }
    return IKB_OK;
}

void shared_batch_release(clip_batch *batch) {
    if (batch->block) {
        shmdt(batch->block);
    }
    *batch = (clip_batch){0};
}
