/* A walk on flat ground. Time is counted in cycles of two steps, from a heel strike of the left
 * foot. A foot lands on its heel, lies flat, rolls over its ball, and swings to its next footfall.
 */
#include "scenarios/characters/motion_generator.h"

#define TOE_OFF 0.62
#define HIPS_OVER_ANKLE 0.22

typedef struct gait {
    double step, cycles_per_second;
    double offset;    /* of the first footfall along the path */
    double curvature; /* of the path */
    double half_width, toe_out, lift;
    double heel_strike, push_off; /* the most that the foot pitches, each way */
} gait;

static gait choose_gait(const motion_generator *self, double pace) {
    double leg = self->editor.body->limbs[LIMB_LEG].length;
    gait style = {.step = pace * leg * generator_trait(self, "step", 0.6, 0.78),
                  .cycles_per_second = generator_trait(self, "cadence", 0.8, 1),
                  .half_width = generator_trait(self, "width", 0.075, 0.1),
                  .toe_out = generator_trait(self, "toe out", 2, 9) * DEGREE,
                  .lift = generator_trait(self, "lift", 0.04, 0.06),
                  .heel_strike = 16 * DEGREE * pace,
                  .push_off = 50 * DEGREE * pace};
    if (terrain_has_steps(&self->ground)) {
        style.step = self->ground.tread;
        style.cycles_per_second *= 0.85;
        style.offset = self->ground.rise > 0 ? -0.11 : -0.05;
        style.heel_strike = 4 * DEGREE;
        style.push_off = (self->ground.rise > 0 ? 30 : 55) * DEGREE;
    } else if (self->ground.kind != TERRAIN_FLAT) {
        style.step *= 0.85;
    } else {
        style.curvature = generator_trait(self, "curve", -0.2, 0.2);
    }
    return style;
}

static frame along_path(const gait *style, double steps) {
    double distance = style->offset + steps * style->step;
    double turn = style->curvature * distance;
    double chord = fabs(turn) > 1e-9 ? 2 * sin(turn / 2) / style->curvature : distance;
    return (frame){{chord * sin(turn / 2), 0, chord * cos(turn / 2)}, quat_about(STAGE_UP, turn)};
}

static void step_foot(motion_generator *self, const gait *style, int side, double cycles) {
    const body_foot *foot = &self->editor.body->feet[side];
    double outward = self->editor.body->limbs[LIMB_LEG + side].outward;
    double own_cycles = cycles - 0.5 * side;
    double phase = own_cycles - floor(own_cycles);
    frame sole = along_path(style, 2 * (floor(own_cycles) + ease(phase, TOE_OFF, 1)) + side);
    vec3 aside = {outward * style->half_width, style->lift * arch(phase, TOE_OFF, 0.8, 1), 0};
    sole = frame_mul(sole, (frame){aside, quat_about(STAGE_UP, outward * style->toe_out)});

    double heel_rises = self->ground.kind == TERRAIN_DOWN ? 0.15 : 0.3;
    double on_ball = style->push_off * arch(phase, heel_rises, 0.68, 0.95);
    double on_heel = style->heel_strike * (1 - ease(phase, 0, 0.12) + ease(phase, 0.8, 1));
    sole = frame_mul(sole, frame_pivot(foot->heel, quat_about(STAGE_ACROSS, -on_heel)));
    sole = frame_mul(sole, frame_pivot(foot->ball, quat_about(STAGE_ACROSS, on_ball)));
    generator_set_leg(self, side, sole, on_ball * (1 - ease(phase, TOE_OFF, 0.8)));
}

double generator_stride(motion_generator *self, quat *heading, double pace) {
    gait style = choose_gait(self, pace);
    double cycles = generator_trait(self, "phase", 0, 1) + style.cycles_per_second * self->time;
    double left = self->editor.body->limbs[LIMB_LEG].outward;
    double swing = cos(2 * PI * cycles);
    double on_left = sin(2 * PI * (cycles - 0.03));
    double bob = 0.012 * pace * (1 + cos(4 * PI * (cycles - 0.03)));
    frame path = along_path(&style, 2 * (cycles - HIPS_OVER_ANKLE));
    vec3 hips = {0.02 * left * on_left, generator_hip_height(self, 0.985) - bob, 0};
    quat sway = quat_turning(-left * swing * 5 * DEGREE, 2 * DEGREE, left * on_left * 2 * DEGREE);
    generator_set_pelvis(self, frame_apply(path, hips), quat_mul(path.rotation, sway));
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        step_foot(self, &style, side, cycles);
    }
    *heading = path.rotation;
    return swing;
}
