#include "scenarios/characters/legs.h"

leg_set legs_of_humanoid(const humanoid *body) {
    leg_set self = {.count = 2, .root = body->root, .pace = 1};
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        self.items[side] = (body_leg){body->limbs[LIMB_LEG + side], body->feet[side]};
    }
    return self;
}

const body_limb *limb_ending_at(const humanoid *body, const leg_set *legs, int joint) {
    for (int i = 0; legs && joint >= 0 && i < legs->count; i++) {
        if (legs->items[i].limb.end == joint) {
            return &legs->items[i].limb;
        }
    }
    return humanoid_limb_ending_at(body, joint);
}

vec3 legs_centre(const leg_set *self, const pose_editor *figure) {
    vec3 sum = {0, 0, 0};
    int count = 0;
    for (const body_leg *leg = self->items; leg < self->items + self->count; leg++) {
        if (limb_exists(&leg->limb)) {
            sum = vec3_add(sum, editor_link(figure, leg->limb.root).position);
            count++;
        }
    }
    return vec3_scale(vec3_level(sum), 1 / fmax(count, 1));
}

frame legs_sole(const leg_set *self, const pose_editor *figure, int leg) {
    const body_leg *each = &self->items[leg];
    return limb_exists(&each->limb)
               ? frame_mul(editor_link(figure, each->limb.end), each->foot.sole)
               : editor_sole(figure, leg);
}
