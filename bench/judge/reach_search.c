#include "bench/judge/reach_search.h"

#include "scenarios/loader/pivots.h"

#define SEARCH_SEED UINT64_C(0x7265616368)

/* Only arriving matters here, so steps are long and a slow descent is soon given up. */
#define HASTY_DESCENT ((descent_rules){0.7, 1e-3, 150})

/* Steps times freedoms, after which no attempt begins. A large rig gets fewer, and needs fewer. */
enum { SEARCH_WORK = 24000 };

/* The descent keeps a valid pose valid. */
static bool read_valid_pose(posture *into, const double *pose) {
    bool valid = posture_read(into, pose);
    for (int b = 0; valid && b < into->model->body_count; b++) {
        valid = joint_within_limits(&into->joints[b], &into->model->bodies[b]);
    }
    return valid;
}

static bool attempt(reach_search *self) {
    descent *down = self->descent;
    const model *of = down->here.model;
    if (self->attempts == 0) {
        memcpy(self->pose, self->start, (size_t)of->pose_size * sizeof *self->pose);
    } else {
        ikb_pose_random(self->pose, ikb_task_rig(of->task), SEARCH_SEED, (uint64_t)self->attempts);
    }
    pose_hold_still(self->pose, self->held, of->task);
    self->attempts++;
    if (!read_valid_pose(&down->here, self->pose)) {
        return false;
    }
    weights_from_goals(down->weights, of);
    descent_end end = descent_run(down, self->targets, HASTY_DESCENT);
    self->steps += down->steps;
    return end == DESCENT_SOLVED && !posture_collides(&down->here, self->probe);
}

bool reach_search_continue(reach_search *self, int attempts) {
    int most_steps = SEARCH_WORK / (self->descent->here.model->freedom_count + 1);
    while (self->attempts < attempts && (self->attempts < 2 || self->steps < most_steps)) {
        if (attempt(self)) {
            return true;
        }
    }
    return false;
}
