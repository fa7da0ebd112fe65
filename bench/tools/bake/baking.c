#include "bench/tools/bake/baking.h"

#include "base/warnings.h"
#include "bench/judge/motion/replay.h"
#include "scenarios/characters/scene_parts.h"
#include "solvers/core/error.h"

typedef struct bakery {
    const replay *played;
    const clip_player *player; /* where the root must be put back under the hips; or NULL */
    const ikb_rig *rig;        /* as it is written */
    frame *links;              /* of one frame, in the world */
    double *poses;
} bakery;

static ikb_status place_links(const bakery *self, int f, ikb_error *error) {
    const replay *played = self->played;
    for (int joint = 0; joint < ikb_rig_joint_count(self->rig); joint++) {
        self->links[joint] = stage_to_world(&played->instance.stage,
                                            replay_links(played, &played->answer, f)[joint]);
    }
    double seconds = played->instance.begin + f * played->frame_time;
    return self->player ? player_put_root_back(self->links, self->player, seconds, error) : IKB_OK;
}

/* Gives how far the worst link then is from where the answer has it. */
static double fit_pose(double *pose, const bakery *self) {
    const ikb_rig *rig = self->rig;
    double worst = 0;
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        frame parent = pose_link_frame(rig, pose, joint_parent(rig, joint), -1);
        frame local = frame_mul(frame_inverse(parent), self->links[joint]);
        pose_fit_joint(pose, rig, joint, local);
        vec3 baked = pose_local_frame(rig, pose, joint).position;
        worst = fmax(worst, vec3_distance(baked, local.position));
    }
    return worst;
}

static ikb_status write_frames(const char *path, const bakery *self, ikb_error *error) {
    const replay *played = self->played;
    size_t pose_size = (size_t)ikb_rig_pose_size(self->rig);
    double worst = 0;
    int broken = 0;
    for (int f = 0; f < played->frames; f++) {
        TRY(place_links(self, f, error));
        worst = fmax(worst, fit_pose(self->poses + f * pose_size, self));
        broken += played->broken[f];
    }
    if (broken > 0) {
        warn_user("%d answers are not finite, and repeat the frame before", broken);
    }
    if (worst > 1e-6 * played->instance.stage.units_per_metre) {
        warn_user(
            "the skeleton's own joints cannot stretch or turn as the answers do, so a bone is "
            "baked up to %g from its place",
            worst);
    }
    return motion_write(path, self->rig, self->poses, played->frames, played->frame_time, error);
}

/* The player's rig, in which all that hangs from a bone above the hips takes position keys. */
static ikb_status loosen_hips(ikb_rig **out, arena *memory, const clip_player *player,
                              ikb_error *error) {
    int count = ikb_rig_joint_count(player->rig);
    ikb_joint *joints = TRY_NEW(memory, ikb_joint, count);
    TRY(arena_status(memory, error));
    for (int i = 0; i < count; i++) {
        joints[i] = *ikb_rig_joint(player->rig, i);
        int above = joints[i].parent;
        if (above != player->hips && joint_hangs_from(player->rig, player->hips, above)) {
            joints[i].kind = IKB_FLOATING;
        }
    }
    return ikb_rig_create(out, joints, count, error);
}

static ikb_status write_replay(const char *path, bakery self, ikb_error *error) {
    arena memory = {0};
    ikb_rig *loose = NULL;
    ikb_status status = self.player ? loosen_hips(&loose, &memory, self.player, error) : IKB_OK;
    self.rig = loose ? loose : self.played->binding.whole;
    self.links = TRY_NEW(&memory, frame, ikb_rig_joint_count(self.rig));
    self.poses =
        TRY_NEW(&memory, double, (size_t)self.played->frames *(size_t)ikb_rig_pose_size(self.rig));
    status = status == IKB_OK ? arena_status(&memory, error) : status;
    status = status == IKB_OK ? write_frames(path, &self, error) : status;
    ikb_rig_destroy(loose);
    arena_free(memory);
    return status;
}

ikb_status motion_bake(const char *path, const scenario *from, const problem_set *set,
                       const double *answers, ikb_error *error) {
    replay played;
    ikb_status status = replay_create(&played, from, set, answers, 0, error);
    const clip_player *player = from->character ? &from->character->recording.player : NULL;
    bakery self = {&played, player && player->root_carries_hips ? player : NULL};
    status = status == IKB_OK ? write_replay(path, self, error) : status;
    replay_free(&played);
    return status;
}
