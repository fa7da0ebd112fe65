#include "scenarios/loader/clip_memory.h"

#include "scenarios/characters/scene_parts.h"

static size_t pose_bytes(const ikb_rig *rig) {
    return (size_t)ikb_rig_pose_size(rig) * sizeof(double);
}

/* The pose that IK corrects, its links and those at the targets, and two frames for each foot. */
static size_t animation_bytes(const character_scene *scene) {
    size_t frames = 2 * (size_t)ikb_rig_joint_count(scene->rig) + 2 * (size_t)scene->legs.count;
    return scene->options.feet.is_given || scene->options.starts_from_animation
               ? pose_bytes(scene->rig) + frames * sizeof(frame)
               : 0;
}

/* A start, a true pose and two copies of the answer and of the targets, and with a blend two of the
 * FK pose. Scoring then places every link of the skeleton, for the answer and for the source. */
static size_t frame_bytes(const scenario *of) {
    const ikb_rig *rig = ikb_task_rig(of->task);
    const character_scene *scene = character_binding(of) ? of->character : NULL;
    size_t poses = scene && scene->options.blend_count > 0 ? 6 : 4;
    size_t goals = (size_t)ikb_task_settings(of->task)->goal_count;
    size_t links = (size_t)ikb_rig_joint_count(scene ? scene->rig : rig);
    size_t tracks = scene && (scene->track || scene->options.has_stepping_legs) ? 3 : 2;
    return poses * pose_bytes(rig) + 2 * goals * sizeof(ikb_target) +
           tracks * links * sizeof(frame) +
           (scene ? pose_bytes(scene->rig) + animation_bytes(scene) : 0);
}

ikb_status clip_check_memory(const scenario *of, ikb_error *error) {
    size_t bytes = frame_bytes(of);
    size_t most = of->clip_bytes / bytes;
    if (of->frames == 1 || (size_t)of->frames <= most) {
        return IKB_OK;
    }
    error_set(error, "a clip of %d frames on this rig needs %zu MB, and the limit is %zu MB; ",
              of->frames, (bytes * (size_t)of->frames >> 20) + 1, of->clip_bytes >> 20);
    if (character_binding(of) && of->character->options.frames == 0) {
        error_append(error, "cut it to %zu frames, or give 'character' a lower 'rate'", most);
    } else {
        error_append(error, "give at most %zu frames, and more clips", most);
    }
    return IKB_BAD_INPUT;
}
