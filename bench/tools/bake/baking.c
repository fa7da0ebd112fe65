#include "bench/tools/bake/baking.h"

#include <ctype.h>

#include "base/warnings.h"
#include "bench/judge/motion/replay.h"
#include "bench/tools/bake/conversion.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/formats/animation.h"

typedef struct bakery {
    const bake_request *request;
    const scenario *from;
    const clip_player *player; /* of the clip that is followed; or NULL */
    replay played;
    arena memory;
    frame *links;  /* of every frame, in the world */
    double *times; /* of every frame, in the clip that is followed */
    motion moves;
} bakery;

const char *bake_clip_name(arena *memory, const char *scenario_name, const char *solver) {
    char *name = formatted(memory, "%s_%s", scenario_name, solver);
    for (char *each = name; *each; each++) {
        *each = (char)(isalnum((unsigned char)*each) || *each == '-' ? *each : '_');
    }
    return name;
}

static frame answered_link(const replay *played, int frame_index, int joint) {
    return stage_to_world(&played->instance.stage,
                          replay_links(played, &played->answer, frame_index)[joint]);
}

static ikb_status place_answer(frame *links, const bakery *self, int f, ikb_error *error) {
    const replay *played = &self->played;
    for (int joint = 0; joint < ikb_rig_joint_count(self->moves.rig); joint++) {
        links[joint] = answered_link(played, f, joint);
    }
    if (!self->player) {
        return IKB_OK;
    }
    self->times[f] = walk_cycle_phase(&self->from->character->recording,
                                      played->instance.begin + f * played->frame_time);
    return self->player->root_carries_hips
               ? player_put_root_back(links, self->player, self->times[f], error)
               : IKB_OK;
}

/* A path moves only its chain, and the rest of the skeleton hangs from that as at rest. */
static void place_chain(frame *links, const bakery *self, int f) {
    const ikb_rig *rig = self->moves.rig;
    frame base = FRAME_IDENTITY;
    for (int joint = self->from->base; joint >= 0; joint = joint_parent(rig, joint)) {
        base = frame_mul(frame_read(&ikb_rig_joint(rig, joint)->origin), base);
    }
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int solved = ikb_rig_find_link(self->played.binding.whole, joint->link);
        frame parent = joint->parent < 0 ? FRAME_IDENTITY : links[joint->parent];
        links[i] = solved >= 0 ? frame_mul(base, answered_link(&self->played, f, solved))
                               : frame_mul(parent, frame_read(&joint->origin));
    }
}

static ikb_status place_links(bakery *self, ikb_error *error) {
    const replay *played = &self->played;
    bool is_chain = self->from->asset->animation && !character_binding(self->from);
    const ikb_rig *rig = is_chain ? self->from->asset->rig : played->binding.whole;
    size_t count = (size_t)ikb_rig_joint_count(rig);
    self->links = NEW(&self->memory, frame, (size_t)played->frames * count);
    self->moves =
        (motion){self->request->name, rig, self->links, played->frames, played->frame_time};
    self->times = NEW(&self->memory, double, played->frames);
    int broken = 0;
    for (int f = 0; f < played->frames; f++) {
        frame *links = self->links + (size_t)f * count;
        if (is_chain) {
            place_chain(links, self, f);
        } else {
            TRY(place_answer(links, self, f, error));
        }
        broken += played->broken[f];
    }
    if (broken > 0) {
        warn_user("%d answers are not finite, and repeat the frame before", broken);
    }
    return IKB_OK;
}

static bool has_meshes(const asset *file) {
    for (int i = 0; file->animation && i < file->animation->nodes.count; i++) {
        if (animation_node(file->animation, i)->has_mesh) {
            return true;
        }
    }
    return false;
}

/* Even a file with no mesh gets the clip, which then suits the character that its own clips do.
 * Text FBX is the exception, since fewer programs open it than a new file. */
static bool adds_to_source(const bakery *self) {
    const asset *file = self->from->asset;
    const bake_request *request = self->request;
    const char *format = request->format == FORMAT_GLB ? "gltf" : "fbx";
    return request->format != FORMAT_BVH && strcmp(file->format, format) == 0 &&
           !request->skeleton_only && (has_meshes(file) || !file->animation->is_text_fbx);
}

static ikb_status add_to_source(bakery *self, ikb_error *error) {
    const asset *file = self->from->asset;
    if (self->request->metres_per_unit > 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s keeps its own units when a clip is added; --unit goes with --skeleton, or "
                    "with another format",
                    file->animation->path);
    }
    for (int i = 0, copy = 1; i < file->clip_count; i++) {
        if (strcmp(file->clips[i].name, self->moves.name) == 0) {
            self->moves.name = formatted(&self->memory, "%s_%d", self->request->name, ++copy);
            i = -1;
        }
    }
    if (file->animation->is_text_fbx) {
        warn_user("%s is FBX as text, as its source is, and Blender opens only binary FBX",
                  self->request->path);
    }
    bool is_own = self->player && self->player->from == file;
    motion_source source = {file, is_own ? self->player->clip_index : -1, self->times};
    return motion_add(self->request->path, &self->moves, source, error);
}

static void report_losses(const figure *meshes, const char *path, const char *source_path) {
    const struct {
        bool is_lost;
        const char *what;
    } losses[] = {{meshes->has_morphs, "morph targets"},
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

/* Leaves `meshes` empty if the file is to have the skeleton alone. */
static ikb_status carry_meshes(figure *meshes, bakery *self, conversion change, ikb_error *error) {
    const bake_request *request = self->request;
    const asset *file = self->from->asset;
    if (request->format == FORMAT_BVH || request->skeleton_only || !has_meshes(file)) {
        return IKB_OK;
    }
    ikb_status status = figure_read(meshes, &self->memory, file, error);
    if (status == IKB_OK) {
        conversion_apply_to_figure(meshes, change, ikb_rig_joint_count(file->rig));
        report_losses(meshes, request->path, file->animation->path);
    } else if (status != IKB_FAILED) {
        *meshes = (figure){0};
        warn_user("%s has the skeleton alone, without the meshes of %s: %s", request->path,
                  file->animation->path, error->message);
    }
    return status == IKB_FAILED ? status : IKB_OK;
}

static ikb_status write_new_file(bakery *self, ikb_error *error) {
    const bake_request *request = self->request;
    conversion change = conversion_choose(request, self->from);
    figure meshes = {0};
    TRY(carry_meshes(&meshes, self, change, error));
    ikb_rig *rig;
    TRY(conversion_make_rig(&rig, change, self->moves.rig, error));
    self->moves.rig = rig;
    conversion_apply(self->links, change,
                     (size_t)self->moves.frame_count * (size_t)ikb_rig_joint_count(rig));
    ikb_status status =
        motion_write(request->path, &self->moves, meshes.meshes.count > 0 ? &meshes : NULL, error);
    ikb_rig_destroy(rig);
    return status;
}

ikb_status motion_bake(const bake_request *request, const scenario *from, const problem_set *set,
                       const double *answers, ikb_error *error) {
    bool follows = character_binding(from) && recording_exists(&from->character->recording);
    bakery self = {request, from, follows ? &from->character->recording.player : NULL};
    ikb_status status = replay_create(&self.played, from, set, answers, 0, error);
    status = status == IKB_OK ? place_links(&self, error) : status;
    if (status == IKB_OK) {
        status = adds_to_source(&self) ? add_to_source(&self, error) : write_new_file(&self, error);
    }
    replay_free(&self.played);
    arena_free(self.memory);
    return status;
}
