#include "scenarios/loader/poles.h"

#include "base/warnings.h"
#include "scenarios/characters/poses.h"
#include "solvers/core/goal.h"
#include "solvers/core/joint.h"

#define MUCH_LONGER 1.35
#define LIMB_SHARE 0.4

/* The joints above a goal's tip that a limb can be made of. */
typedef struct goal_chain {
    const ikb_task *task;
    const ikb_rig *rig;
    const ikb_goal *goal;
    bool counts_frozen; /* also those beyond the chain length */
} goal_chain;

typedef struct pole_limb {
    int root, middle, end; /* the end is the tip, or the ball that meets its rotation */
    double size;
} pole_limb;

static ikb_joint_kind kind_of(const goal_chain *chain, int joint) {
    return joint < 0 ? IKB_FIXED : ikb_rig_joint(chain->rig, joint)->kind;
}

static bool serves_another_goal(const goal_chain *chain, int joint) {
    int served = 0;
    for (int g = 0; g < ikb_task_settings(chain->task)->goal_count; g++) {
        served += joint_hangs_from(chain->rig, ikb_task_goal(chain->task, g)->tip, joint);
    }
    return served > 1;
}

/* The nearest joint at or above `joint` that turns and serves the goal alone, or -1. */
static int own_joint(const goal_chain *chain, int joint) {
    for (; joint >= 0 && !serves_another_goal(chain, joint);
         joint = joint_parent(chain->rig, joint)) {
        bool is_free = chain->counts_frozen ? ikb_rig_joint(chain->rig, joint)->stiffness < 1
                                            : ikb_task_joint_moves(chain->task, joint);
        if (is_free && kind_of(chain, joint) != IKB_FIXED && kind_of(chain, joint) != IKB_SLIDER) {
            return joint;
        }
    }
    return -1;
}

static int own_joint_above(const goal_chain *chain, int joint) {
    return own_joint(chain, joint_parent(chain->rig, joint));
}

static double length_along(const goal_chain *chain, int top, int bottom) {
    double length = 0;
    for (; bottom > top; bottom = joint_parent(chain->rig, bottom)) {
        length += vec3_length(vec3_read(ikb_rig_joint(chain->rig, bottom)->origin.position));
    }
    return length;
}

static bool is_ball(const goal_chain *chain, int joint) {
    return kind_of(chain, joint) == IKB_BALL || kind_of(chain, joint) == IKB_FLOATING;
}

/* The last two bones, or two higher ones that are much longer. */
static pole_limb find_two_bones(const goal_chain *chain, bool needs_ball) {
    bool has_rotation = goal_matches_position(chain->goal) && goal_matches_rotation(chain->goal);
    int tip = chain->goal->tip;
    pole_limb best = {-1, -1, -1, 0};
    int middle = own_joint(chain, tip);
    for (int end = tip, root; middle >= 0 && (root = own_joint_above(chain, middle)) >= 0;
         end = middle, middle = root) {
        double size =
            2 * sqrt(length_along(chain, root, middle) * length_along(chain, middle, end));
        bool has_balls = is_ball(chain, root) && (!has_rotation || is_ball(chain, end));
        if ((has_balls || !needs_ball) && size > best.size * MUCH_LONGER) {
            best = (pole_limb){root, middle, has_rotation ? end : tip, size};
        }
    }
    return best;
}

/* From the topmost ball, with the joint that is nearest to half way for a middle. */
static pole_limb find_whole_chain(const goal_chain *chain) {
    int last = own_joint(chain, chain->goal->tip);
    bool ends_in_ball = goal_matches_position(chain->goal) && goal_matches_rotation(chain->goal) &&
                        is_ball(chain, last);
    pole_limb found = {-1, -1, ends_in_ball ? last : chain->goal->tip};
    for (int i = own_joint_above(chain, last); i >= 0; i = own_joint_above(chain, i)) {
        found.root = is_ball(chain, i) ? i : found.root;
    }
    found.size = length_along(chain, found.root, found.end);
    double least = HUGE_VAL;
    double along = length_along(chain, found.root, last);
    for (int i = last; found.root >= 0 && i != found.root;) {
        found.middle = fabs(along - found.size / 2) < least ? i : found.middle;
        least = fmin(least, fabs(along - found.size / 2));
        int above = own_joint_above(chain, i);
        along -= length_along(chain, above, i);
        i = above;
    }
    return found;
}

static vec3 pole_out_from(const ikb_task *task, vec3 joint, vec3 outward) {
    return vec3_add(joint, vec3_scale(outward, ikb_task_reach(task) / 2));
}

vec3 pole_of_pose(const ikb_task *task, const ikb_goal *goal, const frame *links) {
    const ikb_rig *rig = ikb_task_rig(task);
    int top = goal->tip;
    int remaining = goal->chain_length > 0 ? goal->chain_length : RIG_JOINT_LIMIT;
    for (int i = goal->tip; i >= 0 && remaining > 0; i = joint_parent(rig, i)) {
        remaining -= ikb_rig_joint(rig, i)->kind != IKB_FIXED;
        top = ikb_task_joint_moves(task, i) ? i : top;
    }
    vec3 root = links[top].position;
    vec3 line = vec3_unit(vec3_sub(links[goal->tip].position, root));
    vec3 bend = links[goal->tip].position;
    vec3 outward = {0, 0, 0};
    double farthest = 1e-9 * ikb_task_reach(task);
    for (int i = goal->tip; i != top; i = joint_parent(rig, i)) {
        vec3 offset = vec3_across(vec3_sub(links[i].position, root), line);
        if (vec3_length(offset) > farthest) {
            farthest = vec3_length(offset);
            bend = links[i].position;
            outward = vec3_unit(offset);
        }
    }
    return pole_out_from(task, bend, outward);
}

/* In a leg of three bones the knee may be on either side of the line from hip to foot. A hinge with
 * limits still points one way: that of its bend in the middle of its range. 0 for any other limb.
 */
static vec3 hinge_normal(const goal_chain *chain, pole_limb limb, const frame *links,
                         const double *pose) {
    const ikb_joint *hinge = ikb_rig_joint(chain->rig, limb.middle);
    int next = limb.end;
    for (int i = own_joint(chain, limb.end); i > limb.middle; i = own_joint_above(chain, i)) {
        next = i;
    }
    int before = own_joint_above(chain, limb.middle);
    bool has_third_bone = before != limb.root || length_along(chain, next, limb.end) >=
                                                     length_along(chain, limb.middle, next) / 2;
    if (hinge->kind != IKB_HINGE || hinge->leader >= 0 || joint_turns_fully(hinge) ||
        !has_third_bone) {
        return (vec3){0, 0, 0};
    }
    frame middle = links[limb.middle];
    vec3 axis = quat_rotate(middle.rotation, vec3_read(hinge->axis));
    double to_mid_range =
        (hinge->lower + hinge->upper) / 2 - pose[ikb_rig_pose_offset(chain->rig, limb.middle)];
    vec3 upper = vec3_unit(vec3_sub(middle.position, links[before].position));
    vec3 lower = quat_rotate(quat_about(axis, to_mid_range),
                             vec3_unit(vec3_sub(links[next].position, middle.position)));
    double sine = vec3_dot(vec3_cross(upper, lower), axis);
    return vec3_scale(axis, fabs(sine) > 0.1 ? sine : 0);
}

vec3 pole_of_frame(const ikb_task *task, const ikb_goal *goal, const frame *links,
                   const double *pose) {
    goal_chain chain = {task, ikb_task_rig(task), goal};
    pole_limb whole = find_whole_chain(&chain);
    pole_limb limb = find_two_bones(&chain, true);
    limb = limb.size >= LIMB_SHARE * whole.size ? limb : whole;
    if (limb.root < 0 || goal->match == IKB_MATCH_ORIENTATION) {
        return pole_of_pose(task, goal, links);
    }
    vec3 root = links[limb.root].position;
    vec3 line = vec3_unit(vec3_sub(links[limb.end].position, root));
    vec3 middle = links[limb.middle].position;
    vec3 offset = vec3_across(vec3_sub(middle, root), line);
    vec3 normal = hinge_normal(&chain, limb, links, pose);
    if (vec3_length(normal) > 0) {
        return pole_out_from(task, vec3_sub(middle, offset), vec3_unit(vec3_cross(line, normal)));
    }
    return pole_out_from(task, middle, vec3_unit(offset));
}

/* As the user counts them: in the file's rig, where a bone is one joint whatever its controls. */
static int joints_up_to(const scenario *of, int tip, int root) {
    const ikb_rig *rig = ikb_task_rig(of->task);
    int count = 0;
    for (int i = tip; i >= root; i = joint_parent(rig, i)) {
        int own = ikb_rig_find_link(of->asset->rig, ikb_rig_joint(rig, i)->link);
        count += own >= 0 && ikb_rig_joint(of->asset->rig, own)->kind != IKB_FIXED;
    }
    return count;
}

void poles_check(const scenario *of) {
    const ikb_rig *rig = ikb_task_rig(of->task);
    for (int g = 0; g < ikb_task_settings(of->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        if (!goal->has_pole || goal->chain_length == 0 || !goal_matches_position(goal)) {
            continue;
        }
        goal_chain chain = {of->task, rig, goal, .counts_frozen = true};
        pole_limb limb = find_two_bones(&chain, true);
        limb = limb.root >= 0 ? limb : find_two_bones(&chain, false);
        if (limb.root >= 0 && !ikb_task_joint_moves(of->task, limb.root)) {
            warn_user("%s: the chain_length of '%s' holds '%s' still, so the limb cannot turn to "
                      "its pole; give %d. The count starts at the tip's own joint, and Blender's "
                      "at the bone above it",
                      of->name, ikb_rig_joint(rig, goal->tip)->link,
                      ikb_rig_joint(rig, limb.root)->link, joints_up_to(of, goal->tip, limb.root));
        }
    }
}
