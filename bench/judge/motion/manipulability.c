/* Yoshikawa's manipulability, sqrt(det(J J')), of the rows that the goals match and the joints that
 * the task moves. Where those are fewer than the rows it is sqrt(det(J'J)): either way, the product
 * of J's singular values, which is the volume that the rows or the columns span. */
#include "bench/judge/motion/measures.h"
#include "solvers/core/goal.h"

/* Beyond this many rows or joints, the figure would cost more than solving. */
enum { MOST_SIZE = 32 };

typedef struct goal_jacobian {
    int rows, columns;
    double entries[MOST_SIZE][MOST_SIZE];
} goal_jacobian;

typedef struct velocity {
    vec3 linear, angular;
} velocity;

/* Of the point `at`, as carried by the link `carrier`, when the joint `driver` moves at rate 1. */
static velocity carried_by(const ikb_rig *rig, const ikb_transform *links, int carrier, int driver,
                           vec3 at) {
    velocity sum = {{0}, {0}};
    for (int i = carrier; i >= 0; i = ikb_rig_joint(rig, i)->parent) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (i != driver && joint->leader != driver) {
            continue;
        }
        frame link = frame_read(&links[i]);
        vec3 axis = vec3_scale(quat_rotate(link.rotation, vec3_read(joint->axis)),
                               i == driver ? 1 : joint->multiplier);
        bool slides = joint->kind == IKB_SLIDER;
        sum.linear =
            vec3_add(sum.linear, slides ? axis : vec3_cross(axis, vec3_sub(at, link.position)));
        sum.angular = slides ? sum.angular : vec3_add(sum.angular, axis);
    }
    return sum;
}

/* Writes the goal's part of one column, and gives its length. */
static int goal_rows(double *rows, const ikb_rig *rig, const ikb_transform *links,
                     const ikb_goal *goal, int driver) {
    frame tool = frame_read(&links[goal->tip]);
    velocity own = carried_by(rig, links, goal->tip, driver, tool.position);
    velocity other = carried_by(rig, links, goal->relative_to, driver, tool.position);
    vec3 angular = vec3_sub(own.angular, other.angular);
    int count = 0;
    if (goal_matches_position(goal)) {
        vec3_write(rows, vec3_sub(own.linear, other.linear));
        count = 3;
    }
    if (goal->match == IKB_MATCH_POSITION) {
        return count;
    }
    bool rolls_freely = goal->match == IKB_MATCH_AIM || goal->match == IKB_MATCH_AXIS;
    /* In a frame whose z is the tool's forward axis, roll is the last row. */
    quat facing = quat_mul(tool.rotation, quat_between((vec3){0, 0, 1}, vec3_read(goal->forward)));
    vec3_write(rows + count, quat_rotate(quat_inverse(facing), angular));
    return count + (rolls_freely ? 2 : 3);
}

/* False if it is too large. */
static bool build(goal_jacobian *self, const ikb_task *task, const ikb_transform *links) {
    const ikb_rig *rig = ikb_task_rig(task);
    self->rows = self->columns = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_rig_joint(rig, i)->leader >= 0 || !ikb_task_joint_moves(task, i)) {
            continue;
        }
        self->rows = 0;
        for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
            if (self->columns == MOST_SIZE || self->rows + 6 > MOST_SIZE) {
                return false;
            }
            self->rows += goal_rows(self->entries[self->columns] + self->rows, rig, links,
                                    ikb_task_goal(task, g), i);
        }
        self->columns++;
    }
    return self->columns > 0;
}

/* The rows or the columns, whichever are fewer, as vectors. */
static double *entry(goal_jacobian *self, int vector, int place) {
    return self->rows <= self->columns ? &self->entries[place][vector]
                                       : &self->entries[vector][place];
}

/* By Gram-Schmidt. */
static double spanned_volume(goal_jacobian *self) {
    int vectors = self->rows <= self->columns ? self->rows : self->columns;
    int length = self->rows + self->columns - vectors;
    double volume = 1;
    for (int v = 0; v < vectors && volume > 0; v++) {
        double squared = 0;
        for (int k = 0; k < length; k++) {
            squared += *entry(self, v, k) * *entry(self, v, k);
        }
        volume *= sqrt(squared);
        for (int later = v + 1; later < vectors && squared > 0; later++) {
            double along = 0;
            for (int k = 0; k < length; k++) {
                along += *entry(self, v, k) * *entry(self, later, k);
            }
            for (int k = 0; k < length; k++) {
                *entry(self, later, k) -= along / squared * *entry(self, v, k);
            }
        }
    }
    return volume;
}

void measure_least_manipulability(motion_tally *tally, const replay *played) {
    if (!is_robot_path(played)) {
        return;
    }
    double least = HUGE_VAL;
    for (int f = 0; f < played->frames; f++) {
        goal_jacobian jacobian;
        ikb_forward_kinematics(played->spare_links, ikb_task_rig(played->task), played->poses[f]);
        if (!build(&jacobian, played->task, played->spare_links)) {
            return;
        }
        least = fmin(least, spanned_volume(&jacobian));
    }
    tally_add(tally, least);
}
