#include "bench/judge/motion/drawing.h"

#include "scenarios/characters/scene.h"
#include "scenarios/loader/character_tracks.h"

quat upright_turn(const scenario *from) {
    const asset *file = from->asset;
    if (from->character && character_units_per_metre(from->character) > 0) {
        return QUAT_IDENTITY;
    }
    /* A robot's X, which is ahead, also takes the place of the stage's Z. */
    if (!rig_is_skeleton(file)) {
        return quat_aligning(STAGE_FORWARD, STAGE_ACROSS, STAGE_UP, STAGE_FORWARD);
    }
    /* A clip is replayed in the file's world, and a path in its base's frame. */
    frame base = pose_link_frame(file->rig, NULL, from->character ? -1 : from->base, -1);
    return quat_mul(quat_read(file->to_y_up), base.rotation);
}

bool replay_has_ground(const replay *self) {
    return self->instance.body || replay_leg_count(self) > 0 ||
           self->instance.ground.kind != TERRAIN_FLAT;
}

/* A creature's root bones lie at the origin of its file, in a row. */
int replay_hips(const replay *self) {
    if (self->instance.body) {
        return self->instance.body->roles[ROLE_HIPS];
    }
    const ikb_rig *rig = self->binding.whole;
    int fork = ikb_rig_joint_count(rig);
    for (int link = 1; link < ikb_rig_joint_count(rig); link++) {
        int parent = joint_parent(rig, link);
        fork = parent != link - 1 && parent < fork ? parent : fork;
    }
    int hips = 0;
    while (self->instance.poses && fork < ikb_rig_joint_count(rig) && hips < fork &&
           vec3_length(vec3_read(ikb_rig_joint(rig, hips)->origin.position)) == 0) {
        hips++;
    }
    return hips;
}

bool replay_has_bone(const replay *self, int link) {
    const ikb_rig *rig = self->binding.whole;
    const humanoid *body = self->instance.body;
    int parent = joint_parent(rig, link);
    if (!body) {
        return parent >= replay_hips(self);
    }
    int head = body->roles[ROLE_HEAD];
    return parent >= 0 && joint_hangs_from(rig, parent, body->roles[ROLE_HIPS]) &&
           (head < 0 || !joint_hangs_from(rig, parent, head) || replay_solves(self, link));
}
