/* A limb's end keeps its place at the moment of a switch, so a switch never makes it jump. */
#include "scenarios/characters/spaces.h"

#define RELEASE_TIME 0.4 /* seconds to ease back to the animation */

typedef struct attachment {
    space_kind space; /* the last one held, which a release eases away from */
    int bone;
    frame offset; /* of the limb's end in that space */
    double released_at;
} attachment;

static frame prop_frame(const prop *self, double seconds) {
    double angle = 2 * PI * seconds / self->period;
    vec3 sway = {self->travel[0] * sin(angle), self->travel[1] * cos(angle),
                 self->travel[2] * sin(2 * angle)};
    return (frame){vec3_add(vec3_read(self->position), sway),
                   quat_about(STAGE_UP, self->turn * sin(angle))};
}

typedef struct moment {
    const character_options *options;
    pose_editor figure;
    double seconds;
} moment;

static frame space_frame(const moment *now, const attachment *held) {
    switch (held->space) {
    case SPACE_PROP:
        return prop_frame(&now->options->prop, now->seconds);
    case SPACE_BONE:
        return editor_link(&now->figure, held->bone);
    default:
        return FRAME_IDENTITY;
    }
}

static void follow(const moment *now, const attachment *held, const body_limb *limb) {
    double release = ease(now->seconds - held->released_at, 0, RELEASE_TIME);
    if (held->space != SPACE_FREE && release < 1) {
        frame end = frame_mul(space_frame(now, held), held->offset);
        frame animated = editor_link(&now->figure, limb->end);
        editor_place(&now->figure, limb, frame_mix(end, animated, release));
    }
}

static void change_space(attachment *held, const moment *now, const space_switch *change) {
    if (change->space == SPACE_FREE) {
        held->released_at = fmin(held->released_at, now->seconds);
        return;
    }
    *held = (attachment){change->space, change->bone, .released_at = HUGE_VAL};
    frame end = editor_link(&now->figure, now->figure.body->limbs[change->limb].end);
    held->offset = frame_mul(frame_inverse(space_frame(now, held)), end);
}

void spaces_apply(clip_instance *self, const character_options *options, double *spare_pose) {
    attachment held[LIMB_COUNT] = {{SPACE_FREE}};
    int next = 0;
    for (int f = 0; f < self->frames; f++) {
        moment now = {options, clip_instance_editor(self, f), f * self->frame_time};
        double share = f / (self->frames - 1.0);
        memcpy(spare_pose, now.figure.pose, (size_t)ikb_rig_pose_size(self->rig) * sizeof(double));
        /* Limbs that follow a bone go last, as it may belong to another limb. */
        for (int i = 0; i < 2 * LIMB_COUNT; i++) {
            int limb = i % LIMB_COUNT;
            if ((held[limb].space == SPACE_BONE) == (i >= LIMB_COUNT)) {
                follow(&now, &held[limb], &self->body->limbs[limb]);
            }
        }
        for (; next < options->switch_count && options->switches[next].at <= share; next++) {
            change_space(&held[options->switches[next].limb], &now, &options->switches[next]);
        }
        pose_blend(now.figure.pose, self->rig, spare_pose,
                   1 - character_options_blend_at(options, share));
    }
}
