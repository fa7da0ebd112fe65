/* Branch and bound over the joints between the two parts. From the middle of a box of joint values,
 * a hinge moves a point by at most its half range times the point's distance from the axis, and a
 * slider by its half range. Where the clearance at the middle is more than the sum of those, the
 * whole box is clear. Otherwise the box is halved across the joint that adds most. */
#include "bench/tools/spheres/never_touch.h"

#include "base/memory.h"
#include "solvers/core/joint.h"

enum { PATH_LIMIT = 8, DEPTH_LIMIT = 60 };

/* Of the reach. It allows for answers that the judge accepts just past a limit. */
#define LEAST_CLEARANCE 1e-4

typedef struct path_joint {
    int joint;
    int side; /* which of the two parts it carries */
    double lower, upper;
} path_joint;

typedef struct proof {
    const ikb_task *task;
    const ikb_part *parts[2];
    path_joint path[PATH_LIMIT];
    int length, budget;
    double *pose;
    ikb_transform *links;
    vec3 *centres[2];
} proof;

/* False where the path has a joint that is no plain hinge or bounded slider, or is too long. */
static bool find_path(proof *self) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    int ends[] = {self->parts[0]->joint, self->parts[1]->joint};
    while (ends[0] != ends[1]) {
        int side = ends[1] > ends[0];
        const ikb_joint *joint = ikb_rig_joint(rig, ends[side]);
        path_joint added = {ends[side], side, joint->lower, joint->upper};
        ends[side] = joint->parent;
        if (joint->kind == IKB_FIXED) {
            continue;
        }
        if (joint_turns_fully(joint)) {
            added.lower = -PI;
            added.upper = PI;
        }
        if (joint_value_count(joint) != 1 || self->length == PATH_LIMIT ||
            !isfinite(added.upper - added.lower)) {
            return false;
        }
        self->path[self->length++] = added;
    }
    return true;
}

static double clearance_at_middle(proof *self) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    for (const path_joint *each = self->path; each < self->path + self->length; each++) {
        self->pose[ikb_rig_pose_offset(rig, each->joint)] = (each->lower + each->upper) / 2;
    }
    ikb_forward_kinematics(self->links, rig, self->pose);
    for (int side = 0; side < 2; side++) {
        const ikb_part *part = self->parts[side];
        frame link = part->joint < 0 ? FRAME_IDENTITY : frame_read(&self->links[part->joint]);
        for (int i = 0; i < part->shape_count; i++) {
            self->centres[side][i] = frame_apply(link, vec3_read(part->shapes[i].frame.position));
        }
    }
    double least = HUGE_VAL;
    for (int i = 0; i < self->parts[0]->shape_count; i++) {
        for (int k = 0; k < self->parts[1]->shape_count; k++) {
            double gap = vec3_length(vec3_sub(self->centres[0][i], self->centres[1][k])) -
                         self->parts[0]->shapes[i].radius - self->parts[1]->shapes[k].radius;
            least = gap < least ? gap : least;
        }
    }
    return least - self->parts[0]->self_margin - self->parts[1]->self_margin -
           LEAST_CLEARANCE * ikb_task_reach(self->task);
}

static double most_travel(const proof *self, const path_joint *along) {
    const ikb_joint *joint = ikb_rig_joint(ikb_task_rig(self->task), along->joint);
    frame link = frame_read(&self->links[along->joint]);
    vec3 axis = quat_rotate(link.rotation, vec3_read(joint->axis));
    double lever = joint->kind == IKB_SLIDER;
    for (int i = 0; joint->kind == IKB_HINGE && i < self->parts[along->side]->shape_count; i++) {
        vec3 arm = vec3_sub(self->centres[along->side][i], link.position);
        lever = fmax(lever, vec3_length(vec3_cross(axis, arm)));
    }
    return lever * (along->upper - along->lower) / 2;
}

static bool box_is_clear(proof *self, int depth) {
    double room = self->budget-- > 0 && depth < DEPTH_LIMIT ? clearance_at_middle(self) : 0;
    if (room <= 0) {
        return false;
    }
    path_joint *widest = self->path;
    double most = 0;
    for (path_joint *each = self->path; each < self->path + self->length; each++) {
        double travel = most_travel(self, each);
        widest = travel > most ? each : widest;
        most = fmax(most, travel);
        room -= travel;
    }
    if (room > 0) {
        return true;
    }
    path_joint whole = *widest;
    widest->upper = (whole.lower + whole.upper) / 2;
    bool is_clear = box_is_clear(self, depth + 1);
    widest->lower = widest->upper;
    widest->upper = whole.upper;
    is_clear = is_clear && box_is_clear(self, depth + 1);
    *widest = whole;
    return is_clear;
}

bool parts_never_touch(const ikb_task *task, ikb_part_pair pair, int budget) {
    const ikb_rig *rig = ikb_task_rig(task);
    arena memory = {0};
    proof self = {.task = task,
                  .parts = {ikb_task_part(task, pair.first), ikb_task_part(task, pair.second)},
                  .budget = budget,
                  .pose = NEW(&memory, double, ikb_rig_pose_size(rig)),
                  .links = NEW(&memory, ikb_transform, ikb_rig_joint_count(rig))};
    for (int side = 0; side < 2; side++) {
        self.centres[side] = NEW(&memory, vec3, self.parts[side]->shape_count);
    }
    ikb_pose_zero(self.pose, rig);
    bool is_proved = find_path(&self) && box_is_clear(&self, 0);
    arena_free(memory);
    return is_proved;
}
