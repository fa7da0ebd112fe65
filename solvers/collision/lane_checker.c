#include "solvers/collision/collider.h"
#include "solvers/core/checker.h"
#include "solvers/core/error.h"

typedef struct lane_checker {
    wave wave;
    collider collider;
} lane_checker;

static ikb_status create(void **state, size_t *bytes, const ikb_task *task, ikb_error *error) {
    wave *made;
    TRY(wave_create(&made, sizeof(lane_checker), task, error));
    *state = made;
    collider_init(&((lane_checker *)made)->collider, made);
    *bytes = made->memory.bytes;
    return made->memory.failed ? FAIL_MEMORY(error) : IKB_OK;
}

static unsigned check(void *state, pose_wave *poses) {
    lane_checker *self = state;
    wave *w = &self->wave;
    for (int lane = poses->count; lane < LANES; lane++) {
        poses->poses[lane] = poses->poses[0];
        poses->obstacles[lane] = poses->obstacles[0];
    }
    rows_load(w->pose, poses->poses, 0, w->model.pose_size);
    for (const node *n = w->model.nodes; n < w->model.nodes + w->model.node_count; n++) {
        if (n->kind == NODE_BALL) {
            wquat_write(w->pose + n->value, wquat_unit(wquat_read(w->pose + n->value)));
        }
    }
    wave_place(w, w->pose);
    if (poses->count == 1) {
        return collider_check_one(&self->collider, poses->obstacles[0]);
    }
    collider_load(&self->collider, poses->obstacles);
    return mask_bits(collider_check(&self->collider, mask_of((1U << poses->count) - 1)));
}

const checker_variant VARIANT_OF(checker) = {
    LANES_ISA, BY_PRECISION(IKB_F32, IKB_F64), LANES, create, wave_destroy, check};
