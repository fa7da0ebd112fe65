#include "solvers/core/soften.h"

#include "solvers/core/joint.h"

static bool carries_another_goal(const ikb_task *task, int joint, int goal) {
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        int above = ikb_task_goal(task, g)->tip;
        while (above > joint) {
            above = ikb_rig_joint(ikb_task_rig(task), above)->parent;
        }
        if (above == joint && g != goal) {
            return true;
        }
    }
    return false;
}

int soften_find_root(const ikb_task *task, int goal) {
    const ikb_rig *rig = ikb_task_rig(task);
    int root = -1;
    for (int i = ikb_task_goal(task, goal)->tip; i >= 0 && !carries_another_goal(task, i, goal);
         i = ikb_rig_joint(rig, i)->parent) {
        if (ikb_task_joint_moves(task, i) && ikb_rig_joint(rig, i)->kind == IKB_FLOATING) {
            return -1;
        }
        root = ikb_task_joint_moves(task, i) ? i : root;
    }
    return root;
}

static bool turns(const ikb_task *task, int joint) {
    return ikb_task_joint_moves(task, joint) &&
           ikb_rig_joint(ikb_task_rig(task), joint)->kind != IKB_SLIDER;
}

/* The distances from each turning joint to the next, and the travel that sliders have left. */
static double full_length(const ikb_task *task, int root, int end, const double *start,
                          const ikb_transform *frames) {
    const ikb_rig *rig = ikb_task_rig(task);
    double length = 0;
    vec3 below = vec3_read(frames[end].position);
    for (int i = end; i >= root; i = ikb_rig_joint(rig, i)->parent) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (turns(task, i) || i == root) {
            length += vec3_length(vec3_sub(vec3_read(frames[i].position), below));
            below = vec3_read(frames[i].position);
        }
        if (joint->kind == IKB_SLIDER && joint->leader < 0 && ikb_task_joint_moves(task, i)) {
            length += fmax(joint->upper - start[ikb_rig_pose_offset(rig, i)], 0);
        }
    }
    return length;
}

bool soften_target(ikb_target *target, const ikb_task *task, int goal, int root, double share,
                   const double *start, const ikb_transform *frames) {
    const ikb_goal *wanted = ikb_task_goal(task, goal);
    /* A pose goal fixes where the wrist has to be, and it is the wrist that runs out of reach. */
    int end = wanted->tip;
    vec3 end_target = vec3_read(target->position);
    if (wanted->match == IKB_MATCH_POSE) {
        while (end > root && !turns(task, end)) {
            end = ikb_rig_joint(ikb_task_rig(task), end)->parent;
        }
        vec3 wrist = frame_apply(frame_inverse(frame_read(&frames[wanted->tip])),
                                 vec3_read(frames[end].position));
        end_target =
            frame_apply((frame){end_target, quat_unit(quat_read(target->rotation))}, wrist);
    }
    vec3 line = vec3_sub(end_target, vec3_read(frames[root].position));
    double distance = vec3_length(line);
    double length = full_length(task, root, end, start, frames);
    double soft = share * length;
    if (!(soft > 0 && distance > length - soft)) {
        return false;
    }
    double eased = length - soft * exp((length - soft - distance) / soft);
    vec3 retreat = vec3_scale(line, eased / distance - 1);
    vec3_write(target->position, vec3_add(vec3_read(target->position), retreat));
    return true;
}
