#include "bench/tools/bake/meshes.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/warnings.h"
#include "scenarios/formats/animation.h"

bool asset_has_meshes(const asset *file) {
    for (int i = 0; file->animation && i < file->animation->nodes.count; i++) {
        if (animation_node(file->animation, i)->has_mesh) {
            return true;
        }
    }
    return false;
}

static bool scales_bones(motion_source from, int frame_count) {
    const animation *scene = from.file->animation;
    affine *rest = memory_or_exit(animation_sample(scene, -1, 0));
    bool scales = false;
    for (int f = 0; from.clip_index >= 0 && !scales && f < frame_count; f++) {
        affine *played = memory_or_exit(animation_sample(scene, from.clip_index, from.times[f]));
        for (int i = 0; i < scene->joint_count; i++) {
            vec3 before = affine_to_placement(rest[scene->joint_nodes[i]]).scale;
            vec3 now = affine_to_placement(played[scene->joint_nodes[i]]).scale;
            scales |= vec3_length(vec3_sub(before, now)) > 1e-3 * vec3_length(before);
        }
        free(played);
    }
    free(rest);
    return scales;
}

static void report_losses(const figure *meshes, motion_source from, int frame_count,
                          const char *path) {
    const char *source_path = from.file->animation->path;
    const struct {
        bool is_lost;
        const char *what;
    } losses[] = {{meshes->has_morphs, "morph targets"},
                  {scales_bones(from, frame_count), "the scaling of bones by the clip"},
                  {meshes->has_loose_meshes, "meshes that no bone moves"},
                  {meshes->lacks_images, "images that are missing, or neither PNG nor JPEG"}};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        if (losses[i].is_lost) {
            warn_user("%s leaves out %s; in the format of %s nothing is lost", path, losses[i].what,
                      source_path);
        }
    }
    if (meshes->misfit > 1e-4) {
        warn_user("the meshes of %s have no one bind pose, so in %s a vertex may be %.2g mm off",
                  source_path, path, 1000 * meshes->misfit);
    }
}

/* Assimp aborts on some damaged meshes, so another process tries them first. */
static ikb_status read_meshes(figure *meshes, arena *memory, const asset *file, ikb_error *error) {
    pid_t trial = fork();
    if (trial == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO);
        (void)figure_read(meshes, memory, file, error);
        _exit(0);
    }
    int fate = 0;
    if (trial > 0 && waitpid(trial, &fate, 0) == trial && fate != 0) {
        return FAIL(error, IKB_UNSUPPORTED, "Assimp crashes on them; is the file damaged?");
    }
    return figure_read(meshes, memory, file, error);
}

ikb_status meshes_carry(figure *meshes, arena *memory, motion_source from, int frame_count,
                        conversion change, const char *path, ikb_error *error) {
    const asset *file = from.file;
    if (!asset_has_meshes(file)) {
        return IKB_OK;
    }
    ikb_status status = read_meshes(meshes, memory, file, error);
    if (status == IKB_OK) {
        conversion_apply_to_figure(meshes, change, ikb_rig_joint_count(file->rig));
        report_losses(meshes, from, frame_count, path);
    } else if (status != IKB_FAILED) {
        *meshes = (figure){0};
        warn_user("%s has the skeleton alone, without the meshes of %s: %s", path,
                  file->animation->path, error->message);
    }
    return status == IKB_FAILED ? status : IKB_OK;
}
