#include "scenarios/characters/target_track.h"

#include "scenarios/characters/scene_parts.h"
#include "solvers/core/goal.h"

#define HAND_WEIGHT 0.01 /* hands say little about where a body is, unless nothing else does */
#define HAND_SPREAD 0.25 /* where they are taken to be, to each side and in front */

static int goal_count(const character_scene *scene) {
    return ikb_task_settings(scene->binding.task)->goal_count;
}

/* Where a goal's target would put its link, on the stage. Gives that link, or -1 if the target is
 * no place in the world. */
static int wanted_link(frame *wanted, const character_scene *scene, size_t row, int index) {
    const ikb_task *task = scene->binding.task;
    const ikb_goal *goal = ikb_task_goal(task, index);
    const ikb_target *target = &scene->track->targets[row * (size_t)goal_count(scene) + index];
    frame tool = {vec3_read(target->position), quat_read(target->rotation)};
    *wanted = stage_from_world(&scene->recording.stage,
                               frame_mul(tool, frame_inverse(binding_tool(&scene->binding, goal))));
    bool is_place = scene->binding.base < 0 && goal->relative_to < 0 && goal_matches_position(goal);
    return is_place ? binding_goal_link(&scene->binding, goal) : -1;
}

static bool is_hand(const humanoid *body, int link) {
    return link == body->roles[ROLE_HAND] || link == body->roles[ROLE_HAND + 1];
}

static bool moves_figure(const character_scene *scene) {
    int root =
        scene->body && scene->body->root >= 0 ? scene->binding.task_joints[scene->body->root] : -1;
    return root >= 0 && ikb_task_joint_moves(scene->binding.task, root);
}

/* Of a link in a figure that stands at the origin. */
static vec3 usual_place(const humanoid *body, int link) {
    vec3 at = vec3_sub(body->rest[link].position, body->between_hips);
    return is_hand(body, link) ? (vec3){copysign(HAND_SPREAD, at.x), 0, HAND_SPREAD} : at;
}

/* Each pair of targets votes by which is on the left, and each rotation but a hand's by itself. */
static double find_heading(const character_scene *scene, size_t row) {
    const humanoid *body = scene->body;
    vec3 facing = vec3_scale(STAGE_FORWARD, 1e-9);
    for (int g = 0; g < goal_count(scene); g++) {
        frame wanted;
        int link = wanted_link(&wanted, scene, row, g);
        if (link >= 0 && !is_hand(body, link) &&
            ikb_task_goal(scene->binding.task, g)->match == IKB_MATCH_POSE) {
            quat turn = quat_mul(wanted.rotation, quat_inverse(body->rest[link].rotation));
            facing = vec3_add(facing, quat_rotate(turn, STAGE_FORWARD));
        }
        for (int earlier = 0; link >= 0 && earlier < g; earlier++) {
            frame other;
            int other_link = wanted_link(&other, scene, row, earlier);
            double apart =
                other_link < 0 ? 0 : usual_place(body, link).x - usual_place(body, other_link).x;
            vec3 left = vec3_scale(vec3_sub(wanted.position, other.position), apart);
            facing = vec3_add(facing, vec3_cross(left, STAGE_UP));
        }
    }
    return atan2(facing.x, facing.z);
}

frame track_standing_place(const character_scene *scene, size_t row) {
    if (!moves_figure(scene)) {
        return FRAME_IDENTITY;
    }
    frame place = {{0, 0, 0}, quat_about(STAGE_UP, find_heading(scene, row))};
    double total = 0;
    for (int g = 0; g < goal_count(scene); g++) {
        frame wanted;
        int link = wanted_link(&wanted, scene, row, g);
        if (link >= 0) {
            double weight = is_hand(scene->body, link) ? HAND_WEIGHT : 1;
            vec3 at = vec3_sub(wanted.position,
                               quat_rotate(place.rotation, usual_place(scene->body, link)));
            total += weight;
            place.position = vec3_mix(place.position, vec3_across(at, STAGE_UP), weight / total);
        }
    }
    return place;
}

trackers track_trackers(const character_scene *scene, size_t row) {
    const int *roles = scene->body->roles;
    trackers seen = {FRAME_IDENTITY};
    int hands = 0;
    for (int g = 0; g < goal_count(scene); g++) {
        frame wanted;
        int link = wanted_link(&wanted, scene, row, g);
        seen.head = link == roles[ROLE_HEAD] ? wanted : seen.head;
        if (link >= 0 && is_hand(scene->body, link)) {
            int side = link == roles[ROLE_HAND] ? SIDE_LEFT : SIDE_RIGHT;
            seen.hands[side] = wanted.position;
            hands |= 1 << side;
        }
    }
    seen.hands[SIDE_RIGHT] = hands == 3 ? seen.hands[SIDE_RIGHT] : seen.hands[SIDE_LEFT];
    return seen;
}
