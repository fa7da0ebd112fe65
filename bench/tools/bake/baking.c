#include "bench/tools/bake/baking.h"

#include <ctype.h>

#include "base/warnings.h"
#include "bench/judge/motion/replay.h"
#include "bench/tools/bake/conversion.h"
#include "bench/tools/bake/meshes.h"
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

/* Even a file with no mesh gets the clip, which then suits the character that its own clips do.
 * Text FBX is the exception, since fewer programs open it than a new file. */
static bool adds_to_source(const bakery *self) {
    const asset *file = self->from->asset;
    const bake_request *request = self->request;
    const char *format = request->format == FORMAT_GLB ? "gltf" : "fbx";
    return request->format != FORMAT_BVH && strcmp(file->format, format) == 0 &&
           !request->skeleton_only && (asset_has_meshes(file) || !file->animation->is_text_fbx);
}

static motion_source source_of(const bakery *self) {
    const asset *file = self->from->asset;
    bool is_own = self->player && self->player->from == file;
    return (motion_source){file, is_own ? self->player->clip_index : -1, self->times};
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
    return motion_add(self->request->path, &self->moves, source_of(self), error);
}

static ikb_status write_new_file(bakery *self, ikb_error *error) {
    const bake_request *request = self->request;
    conversion change = conversion_choose(request, self->from);
    figure meshes = {0};
    if (request->format != FORMAT_BVH && !request->skeleton_only) {
        TRY(meshes_carry(&meshes, &self->memory, source_of(self), self->moves.frame_count, change,
                         request->path, error));
    }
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
