#include "solvers/algorithms/arms/six_hinges.h"

#include "solvers/core/goal.h"
#include "solvers/core/pose_distance.h"

/* Two exact solutions that are nearer than this in every hinge are one. */
#define SAME_ANGLE 1e-5
/* The share of a tolerance that a solution may use, which leaves the rest for rounding. */
#define USABLE_TOLERANCE 0.95

static bool is_plain_pose(const ikb_goal *goal) {
    return goal->match == IKB_MATCH_POSE && !goal->has_pole && goal->relative_to < 0 &&
           !goal_has_ranges(goal);
}

static bool find_hinges(six_hinges *self) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    int count = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (!ikb_task_joint_moves(self->task, i)) {
            continue;
        }
        if (joint->kind != IKB_HINGE || joint->leader >= 0 || count == HINGES) {
            return false;
        }
        self->joints[count] = i;
        self->places[count++] = ikb_rig_pose_offset(rig, i);
    }
    return count == HINGES;
}

static void read_tolerances(six_hinges *self) {
    const ikb_task_config *settings = ikb_task_settings(self->task);
    const ikb_goal *goal = ikb_task_goal(self->task, 0);
    double position = goal_position_tolerance(self->task, goal);
    double rotation = goal_rotation_tolerance(self->task, goal);
    if (settings->energy_tolerance > 0) {
        position = rotation = sqrt(settings->energy_tolerance);
    }
    self->position_tolerance = USABLE_TOLERANCE * position / ikb_task_reach(self->task);
    self->rotation_tolerance = USABLE_TOLERANCE * rotation;
}

bool six_hinges_init(six_hinges *self, const ikb_task *task, arena *memory) {
    const ikb_rig *rig = ikb_task_rig(task);
    *self = (six_hinges){.task = task, .pose_size = (size_t)ikb_rig_pose_size(rig)};
    if (ikb_task_settings(task)->goal_count != 1 || !is_plain_pose(ikb_task_goal(task, 0)) ||
        !find_hinges(self)) {
        return false;
    }
    read_tolerances(self);
    self->pose = ARENA_NEW(memory, double, self->pose_size);
    self->frames = ARENA_NEW(memory, ikb_transform, ikb_rig_joint_count(rig));
    return true;
}

void six_hinges_links(hinge_links *out, const six_hinges *self, const double *start) {
    const ikb_rig *rig = ikb_task_rig(self->task);
    memcpy(self->pose, start, self->pose_size * sizeof *start);
    for (int i = 0; i < HINGES; i++) {
        self->pose[self->places[i]] = 0;
    }
    ikb_forward_kinematics(self->frames, rig, self->pose);
    frame next = frame_read(&self->frames[ikb_task_goal(self->task, 0)->tip]);
    for (int i = HINGES - 1; i >= 0; i--) {
        frame hinge = frame_read(&self->frames[self->joints[i]]);
        vec3 axis = vec3_read(ikb_rig_joint(rig, self->joints[i])->axis);
        hinge.rotation = quat_mul(hinge.rotation, quat_between((vec3){0, 0, 1}, axis));
        out->from_base = frame_inverse(hinge);
        frame link = frame_mul(out->from_base, next);
        out->links[i] =
            (frame){vec3_scale(link.position, 1 / ikb_task_reach(self->task)), link.rotation};
        next = hinge;
    }
}

static double error_of(const hinge_solution *self) {
    return self->distance + self->angle;
}

/* Near a singular pose, an error in the tip moves the joints by its square root. */
static bool are_one(const hinge_solution *one, const hinge_solution *other) {
    double limit = SAME_ANGLE * SAME_ANGLE + 16 * (error_of(one) + error_of(other));
    for (int i = 0; i < HINGES; i++) {
        double apart = angle_wrapped(one->angles[i] - other->angles[i]);
        if (apart * apart > limit) {
            return false;
        }
    }
    return true;
}

int solutions_gather(gathered_solutions *self, const hinge_solution *found) {
    for (int i = 0; i < self->count; i++) {
        if (are_one(&self->items[i], found)) {
            self->items[i] = error_of(found) < error_of(&self->items[i]) ? *found : self->items[i];
            return i;
        }
    }
    if (self->count == MOST_GATHERED) {
        return -1;
    }
    self->items[self->count] = *found;
    return self->count++;
}

/* What a hinge's values are measured from, and the middle of the turn that they are taken in. */
typedef struct hinge_window {
    double reference, centre, lower, upper;
} hinge_window;

static hinge_window window_of(const ikb_joint *joint, double start) {
    double reference = joint->has_preferred ? joint->preferred[0] : start;
    double centre = joint->upper - joint->lower < 2 * PI
                        ? (joint->lower + joint->upper) / 2
                        : fmin(fmax(reference, joint->lower + PI), joint->upper - PI);
    return (hinge_window){reference, centre, joint->lower, joint->upper};
}

/* Gives the squared distance from the start, or NaN if the limits rule the solution out. A hinge
 * that is a hair beyond a limit stops there, and moves the tip by less than that many reaches. */
static double fit_to_limits(double *values, const six_hinges *self, const hinge_window *windows,
                            const hinge_solution *found) {
    double excess = 0;
    double distance = 0;
    for (int i = 0; i < HINGES; i++) {
        const hinge_window *window = &windows[i];
        double wanted = window->centre + angle_wrapped(found->angles[i] - window->centre);
        double value = wanted < window->lower ? window->lower : wanted;
        values[i] = value > window->upper ? window->upper : value;
        excess += fabs(wanted - values[i]);
        distance += (values[i] - window->reference) * (values[i] - window->reference);
    }
    bool is_met = found->distance + excess <= self->position_tolerance &&
                  found->angle + excess <= self->rotation_tolerance;
    return is_met ? distance : (double)NAN;
}

int six_hinges_write(double *poses, size_t capacity, const six_hinges *self,
                     const gathered_solutions *found, const double *start) {
    hinge_window windows[HINGES];
    for (int i = 0; i < HINGES; i++) {
        windows[i] = window_of(ikb_rig_joint(ikb_task_rig(self->task), self->joints[i]),
                               start[self->places[i]]);
    }
    double values[MOST_GATHERED][HINGES];
    double distances[MOST_GATHERED];
    int order[MOST_GATHERED];
    size_t count = 0;
    for (int k = 0; k < found->count; k++) {
        distances[k] = fit_to_limits(values[k], self, windows, &found->items[k]);
        if (isnan(distances[k])) {
            continue;
        }
        size_t place = count++;
        for (; place > 0 && distances[k] < distances[order[place - 1]]; place--) {
            order[place] = order[place - 1];
        }
        order[place] = k;
    }
    count = count < capacity ? count : capacity;
    for (size_t k = 0; k < count; k++) {
        double *pose = memcpy(poses + k * self->pose_size, start, self->pose_size * sizeof *start);
        for (int i = 0; i < HINGES; i++) {
            pose[self->places[i]] = values[order[k]][i];
        }
    }
    return (int)count;
}
