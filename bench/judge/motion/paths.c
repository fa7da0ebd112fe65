/* The figures of a robot's path, from its joint values: a hinge that unwinds by a whole turn has
 * jumped, though no link has moved. */
#include "bench/judge/motion/measures.h"
#include "scenarios/formats/joint_order.h"
#include "solvers/core/joint.h"

#define JUMP (30 * DEGREE)

enum { MOST_DRAWN_JOINTS = 16, MOST_DRAWN_STRETCHES = 500 };

/* One step of the path, over all its joints. */
typedef struct path_step {
    bool is_too_fast; /* for a joint's speed limit */
    bool is_long;     /* some joint moves by more than JUMP, */
    bool leaps;       /* and one that does has no speed limit */
    double length;
    motion_event furthest; /* the joint that travels most, in degrees */
} path_step;

static const ikb_joint *moving_joint(const replay *played, int index) {
    const ikb_joint *joint = ikb_rig_joint(ikb_task_rig(played->task), index);
    return joint->leader < 0 && ikb_task_joint_moves(played->task, index) ? joint : NULL;
}

static int joint_count(const replay *played) {
    return ikb_rig_joint_count(ikb_task_rig(played->task));
}

static double joint_value(const replay *played, int f, int index) {
    return played->poses[f][ikb_rig_pose_offset(ikb_task_rig(played->task), index)];
}

bool is_robot_path(const replay *played) {
    bool is_robot = !played->instance.poses;
    for (int i = 0; i < joint_count(played) && is_robot; i++) {
        is_robot = !moving_joint(played, i) || joint_is_scalar(moving_joint(played, i));
    }
    return is_robot;
}

static path_step step_to(const replay *played, int f) {
    path_step step = {0};
    for (int i = 0; i < joint_count(played); i++) {
        const ikb_joint *joint = moving_joint(played, i);
        if (!joint) {
            continue;
        }
        double change = fabs(joint_value(played, f, i) - joint_value(played, f - 1, i));
        double travel = joint->kind == IKB_SLIDER ? change / ikb_task_reach(played->task) : change;
        double allowed = joint->max_speed * played->durations[f];
        if (change > allowed) {
            step.is_too_fast = true;
            replay_note(played, EVENT_RECONFIGURATION, f, i, change / allowed);
        } else if (travel > JUMP && isinf(joint->max_speed)) {
            step.leaps = true;
            replay_note(played, EVENT_RECONFIGURATION, f, i, travel / JUMP);
        }
        step.is_long |= travel > JUMP;
        if (travel / DEGREE > step.furthest.size) {
            step.furthest = (motion_event){travel / DEGREE, i};
        }
        step.length += travel * travel;
    }
    step.length = sqrt(step.length);
    return step;
}

static bool reconfigures(const replay *played, int f) {
    path_step step = step_to(played, f);
    return step.is_too_fast || step.leaps;
}

void measure_reconfigurations(motion_tally *tally, const replay *played) {
    if (is_robot_path(played)) {
        for (int f = 1; f < played->frames; f++) {
            tally->sum += reconfigures(played, f);
        }
        tally->weight += 1;
    }
}

void measure_over_speed(motion_tally *tally, const replay *played) {
    bool has_limits = false;
    for (int i = 0; i < joint_count(played); i++) {
        has_limits |= moving_joint(played, i) && isfinite(moving_joint(played, i)->max_speed);
    }
    has_limits &= is_robot_path(played);
    for (int f = 1; has_limits && f < played->frames; f++) {
        tally_add(tally, step_to(played, f).is_too_fast);
    }
}

void measure_joint_travel(motion_tally *tally, const replay *played) {
    if (is_robot_path(played)) {
        for (int f = 1; f < played->frames; f++) {
            tally->sum += step_to(played, f).length;
        }
        tally->weight += 1;
    }
}

/* In the frame that the goal's targets are in. */
static frame goal_tool_frame(const ikb_goal *goal, const ikb_transform *links) {
    frame tool = frame_read(&links[goal->tip]);
    return goal->relative_to < 0
               ? tool
               : frame_mul(frame_inverse(frame_read(&links[goal->relative_to])), tool);
}

/* In reaches and radians, over what the goal matches. */
static double tool_distance(const ikb_task *task, const ikb_goal *goal, frame one, frame other) {
    double apart = vec3_distance(one.position, other.position) / ikb_task_reach(task);
    quat turn = quat_mul(quat_inverse(one.rotation), other.rotation);
    double turned = 2 * atan2(vec3_length(quat_vector(turn)), fabs(turn.w));
    vec3 forward = vec3_read(goal->forward);
    vec3 looks = quat_rotate(turn, forward);
    double tilted = atan2(vec3_length(vec3_cross(forward, looks)), vec3_dot(forward, looks));
    switch (goal->match) {
    case IKB_MATCH_POSITION:
        return apart;
    case IKB_MATCH_POSE:
        return apart + turned;
    case IKB_MATCH_ORIENTATION:
        return turned;
    default:
        return apart + tilted;
    }
}

/* On one branch, the tool is near the middle of its step when
 * the joints are in the middle of theirs, however long the step. */
static bool leaves_the_path(const replay *played, int f) {
    double *halfway = played->spare_pose;
    ikb_transform *links = played->spare_links;
    const ikb_rig *rig = ikb_task_rig(played->task);
    ikb_transform *after = links + joint_count(played);
    ikb_transform *between = after + joint_count(played);
    for (int i = 0; i < ikb_rig_pose_size(rig); i++) {
        halfway[i] = (played->poses[f - 1][i] + played->poses[f][i]) / 2;
    }
    ikb_forward_kinematics(links, rig, played->poses[f - 1]);
    ikb_forward_kinematics(after, rig, played->poses[f]);
    ikb_forward_kinematics(between, rig, halfway);
    bool leaves = false;
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(played->task, g);
        frame from = goal_tool_frame(goal, links);
        frame to = goal_tool_frame(goal, after);
        frame middle = {vec3_mix(from.position, to.position, 0.5),
                        quat_slerp(from.rotation, to.rotation, 0.5)};
        leaves |= tool_distance(played->task, goal, middle, goal_tool_frame(goal, between)) >
                  tool_distance(played->task, goal, from, to) + 1e-9;
    }
    return leaves;
}

void measure_branch_jumps(motion_tally *tally, const replay *played) {
    if (!is_robot_path(played)) {
        return;
    }
    for (int f = 1; f < played->frames; f++) {
        path_step step = step_to(played, f);
        tally->sum +=
            step.is_long && leaves_the_path(played, f) &&
            replay_note(played, EVENT_BRANCH_JUMP, f, step.furthest.link, step.furthest.size);
    }
    tally->weight += 1;
}

static int stretch_of(const replay *played) {
    return (played->frames + MOST_DRAWN_STRETCHES - 1) / MOST_DRAWN_STRETCHES;
}

/* A long clip is drawn by the least and the greatest value of each stretch, which keeps jumps. */
static void draw_joint(sketch_sink *sink, void *context, const replay *played, int index,
                       int number) {
    const ikb_joint *joint = moving_joint(played, index);
    bool slides = joint->kind == IKB_SLIDER;
    int stretch = stretch_of(played);
    double seconds = 0;
    for (int first = 0; first < played->frames; first += stretch) {
        int end = first + stretch < played->frames ? first + stretch : played->frames;
        int least = first;
        int most = first;
        for (int f = first; f < end; f++) {
            double value = joint_value(played, f, index);
            least = value < joint_value(played, least, index) ? f : least;
            most = value >= joint_value(played, most, index) ? f : most;
        }
        for (int f = first; f < end; f++) {
            seconds += f > 0 ? played->durations[f] : 0;
            if (f == least || f == most) {
                double value = joint_value(played, f, index) / (slides ? 1 : DEGREE);
                sink(context, (sketch_row){slides ? "slider" : "hinge", 0, number, seconds, value,
                                           joint->name});
            }
        }
    }
}

bool sketch_joints(sketch_sink *sink, void *context, const replay *played) {
    int moving = 0;
    for (int i = 0; i < joint_count(played); i++) {
        moving += moving_joint(played, i) != NULL;
    }
    if (moving > MOST_DRAWN_JOINTS || !is_robot_path(played)) {
        return false;
    }
    joint_order order = joint_order_begin(ikb_task_rig(played->task));
    for (int i = joint_order_next(&order), number = 0; i >= 0; i = joint_order_next(&order)) {
        if (moving_joint(played, i)) {
            draw_joint(sink, context, played, i, number++);
        }
    }
    double seconds = 0;
    for (int f = 1, next = 1; f < played->frames; f++) {
        seconds += played->durations[f];
        if (f >= next && reconfigures(played, f)) {
            next = f + stretch_of(played);
            sink(context, (sketch_row){"reconfiguration", f, 0, seconds, 0});
        }
    }
    return true;
}
