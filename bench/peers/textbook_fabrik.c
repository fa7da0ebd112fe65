/* FABRIK as a textbook gives it: one problem at a time, in plain floats, with an early exit. It is
 * the yardstick for our own, and so shares none of its code. */
#include <stdio.h>
#include <stdlib.h>

#include <ikbench/plugin.h>

#include "solvers/core/joint.h"

typedef struct point {
    float x, y, z;
} point;

typedef struct chain {
    int bones;
    bool rotations;
    float tolerance;
    struct {
        point rest, now; /* of each joint, and last of the tip */
        float length;    /* to the next */
    } joints[];
} chain;

static float distance(point a, point b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static point reach(point from, point towards, float length) {
    float share = length / distance(from, towards);
    return (point){from.x + (towards.x - from.x) * share, from.y + (towards.y - from.y) * share,
                   from.z + (towards.z - from.z) * share};
}

static vec3 bone_direction(point from, point to) {
    return vec3_unit((vec3){to.x - from.x, to.y - from.y, to.z - from.z});
}

static void write_rotations(double *answer, const chain *self) {
    quat parent = QUAT_IDENTITY;
    for (int i = 0; i < self->bones; i++, answer += 4) {
        vec3 wanted = bone_direction(self->joints[i].now, self->joints[i + 1].now);
        quat local = quat_between(bone_direction(self->joints[i].rest, self->joints[i + 1].rest),
                                  quat_rotate(quat_inverse(parent), wanted));
        quat_write(answer, local);
        parent = quat_mul(parent, local);
    }
}

/* Always starts from the rest pose. */
static void solve(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    chain *self = state;
    int tip = self->bones;
    const double *given = problem->targets->position;
    point target = {(float)given[0], (float)given[1], (float)given[2]};
    for (int i = 0; i <= tip; i++) {
        self->joints[i].now = self->joints[i].rest;
    }
    while (!(result->solved = distance(self->joints[tip].now, target) <= self->tolerance) &&
           result->iterations < problem->iterations) {
        point anchor = self->joints[tip].now = target;
        for (int i = tip - 1; i > 0; i--) {
            anchor = self->joints[i].now =
                reach(anchor, self->joints[i].now, self->joints[i].length);
        }
        anchor = self->joints[0].now;
        for (int i = 1; i <= tip; i++) {
            anchor = self->joints[i].now =
                reach(anchor, self->joints[i].now, self->joints[i - 1].length);
        }
        result->iterations++;
    }
    if (self->rotations) {
        write_rotations(answer, self);
    } else {
        memcpy(answer, problem->start, 4 * sizeof(double) * (size_t)tip);
    }
}

static bool is_plain_chain(const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    int count = ikb_rig_joint_count(rig);
    for (int i = 0; i < count; i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->kind != (i + 1 < count ? IKB_BALL : IKB_FIXED) || joint_is_limited_ball(joint) ||
            joint->origin.rotation[3] != 1) {
            return false;
        }
    }
    return true;
}

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    if (!is_plain_chain(task)) {
        (void)snprintf(error->message, sizeof error->message,
                       "%s takes only a chain of free balls with a position goal", method->name);
        return IKB_UNSUPPORTED;
    }
    const ikb_rig *rig = ikb_task_rig(task);
    int count = ikb_rig_joint_count(rig);
    chain *self = *state = calloc(1, sizeof *self + (size_t)count * sizeof self->joints[0]);
    if (!self) {
        return IKB_FAILED;
    }
    self->bones = count - 1;
    self->rotations = ikb_option_value(options, "rotations") != 0;
    self->tolerance = (float)(0.999 * ikb_task_settings(task)->position_tolerance);
    vec3 at = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        at = vec3_add(at, vec3_read(ikb_rig_joint(rig, i)->origin.position));
        self->joints[i].rest = (point){(float)at.x, (float)at.y, (float)at.z};
    }
    for (int i = 0; i < self->bones; i++) {
        self->joints[i].length = distance(self->joints[i].rest, self->joints[i + 1].rest);
    }
    return IKB_OK;
}

static const ikb_option options[] = {
    {.name = "rotations",
     .kind = IKB_OPTION_FLAG,
     .initial = 1,
     .most = 1,
     .help = "off times the points alone, and answers with the start"},
    {0},
};

static const ikb_method method = {.size = sizeof method,
                                  .name = "textbook-fabrik",
                                  .takes =
                                      IKB_TAKES_POSITION_GOALS | IKB_TAKES_POLES | IKB_TAKES_BALLS,
                                  .summary = "scalar FABRIK with an early exit, from the rest pose",
                                  .source = "Aristidou and Lasenby 2011",
                                  .options = options,
                                  .flags = IKB_METHOD_ITERATIVE,
                                  .precision = IKB_F32,
                                  .create = create,
                                  .destroy = free,
                                  .solve_one = solve};

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method *const methods[] = {&method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    return &plugin;
}
