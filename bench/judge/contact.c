#include "bench/judge/contact.h"

static clearance_probe *placed(const posture *self, clearance_probe *probe) {
    const ikb_task *task = self->model->task;
    for (int part = 0; part < ikb_task_settings(task)->collisions->part_count; part++) {
        int joint = ikb_task_part(task, part)->joint;
        if (joint >= 0) {
            rigid_frame link = {posture_link_frame(self, joint), self->links[joint].position};
            clearance_place_part(probe, part, &link);
        }
    }
    return probe;
}

double posture_clearance(const posture *self, clearance_probe *probe) {
    return probe ? clearance_closest(placed(self, probe)).clearance : NAN;
}

bool posture_collides(const posture *self, clearance_probe *probe) {
    return probe && clearance_collides(placed(self, probe));
}
