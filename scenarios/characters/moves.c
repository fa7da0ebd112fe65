/* The generated motions. Angles are in radians. */
#include "scenarios/characters/motion_generator.h"

/* Each side has signals of its own. */
static double wander_side(const motion_generator *self, int side, const char *name, double hertz,
                          double lower, double upper) {
    motion_generator half = *self;
    half.seed += (uint64_t)side;
    return generator_wander(&half, name, hertz, lower, upper);
}

static arm_pose arm_mix(arm_pose from, arm_pose to, double share) {
    return (arm_pose){mix(from.raise, to.raise, share),
                      mix(from.spread, to.spread, share),
                      mix(from.yaw, to.yaw, share),
                      mix(from.extension, to.extension, share),
                      mix(from.swivel, to.swivel, share),
                      mix(from.wrist_bend, to.wrist_bend, share),
                      mix(from.wrist_twist, to.wrist_twist, share)};
}

/* From the waist to above the head, and from folded to almost straight, where knees and elbows pop.
 */
static arm_pose reaching_arm(const motion_generator *self, int side) {
    return (arm_pose){.raise = wander_side(self, side, "raise", 0.45, 0.5, 2),
                      .spread = 0.1,
                      .yaw = wander_side(self, side, "yaw", 0.4, -0.15, 1.1),
                      .extension = wander_side(self, side, "extension", 0.55, 0.6, 0.998),
                      .swivel = wander_side(self, side, "swivel", 0.35, 0.2, 1),
                      .wrist_bend = wander_side(self, side, "wrist", 0.6, -0.35, 0.35),
                      .wrist_twist = wander_side(self, side, "twist", 0.5, -0.5, 0.5)};
}

static quat gaze(const motion_generator *self, double size) {
    return quat_turning(size * generator_wander(self, "gaze yaw", 0.4, -1.3, 1.3),
                        size * generator_wander(self, "gaze pitch", 0.45, -0.5, 0.6), 0);
}

/* The pelvis, and legs that stand on the spot. */
static void stand(motion_generator *self, vec3 between_hips, quat turn) {
    generator_set_pelvis(self, between_hips, turn);
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        double outward = self->editor.body->limbs[LIMB_LEG + side].outward;
        frame sole = {{0.13 * outward, 0, 0}, quat_about(STAGE_UP, 0.14 * outward)};
        generator_set_leg(self, side, sole, 0);
    }
}

static void stand_at_ease(motion_generator *self) {
    vec3 hips = {generator_wander(self, "weight", 0.25, -0.03, 0.03),
                 generator_hip_height(self, 0.975), 0};
    stand(self, hips, QUAT_IDENTITY);
}

void generator_stand(motion_generator *self) {
    stand(self, (vec3){0, generator_hip_height(self, 0.975), 0}, QUAT_IDENTITY);
    generator_set_arm(self, SIDE_LEFT, ARM_RELAXED);
    generator_set_arm(self, SIDE_RIGHT, ARM_RELAXED);
}

static void walk(motion_generator *self) {
    quat heading;
    double swing = generator_stride(self, &heading, 1);
    double left = self->editor.body->limbs[LIMB_LEG].outward;
    double stoop = generator_trait(self, "stoop", 0.02, 0.09) + 0.8 * fmax(self->ground.rise, 0);
    generator_set_spine(self, quat_mul(heading, quat_turning(0.07 * left * swing, stoop, 0)),
                        quat_mul(heading, gaze(self, 0.2)));
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        double ahead = side == SIDE_LEFT ? -swing : swing;
        arm_pose arm = ARM_RELAXED;
        arm.raise += generator_trait(self, "arm swing", 0.2, 0.42) * ahead;
        arm.extension = 0.96 - 0.02 * ahead;
        arm.wrist_bend = 0.08 * ahead;
        generator_set_arm(self, side, arm);
    }
}

static void reach(motion_generator *self) {
    stand_at_ease(self);
    generator_set_spine(self, gaze(self, 0.15), gaze(self, 0.4));
    generator_set_arm(self, SIDE_LEFT, reaching_arm(self, SIDE_LEFT));
    generator_set_arm(self, SIDE_RIGHT, reaching_arm(self, SIDE_RIGHT));
}

static void look(motion_generator *self) {
    stand_at_ease(self);
    generator_set_spine(self, gaze(self, 0.4), gaze(self, 1));
    generator_set_arm(self, SIDE_LEFT, ARM_RELAXED);
    generator_set_arm(self, SIDE_RIGHT, ARM_RELAXED);
}

/* The arms as an animator keys them: onto the table, and then not again until they leave it. So
 * they swing with the chest, unless IK pins the hands. */
static void lean(motion_generator *self) {
    double in = ease(self->share, 0, LEAN_CONTACT) - ease(self->share, 1 - LEAN_CONTACT, 1);
    double restless = ease(self->share, LEAN_CONTACT, 0.4) - ease(self->share, 0.65, 0.9);
    double bow = in * generator_trait(self, "bow", 0.4, 0.55) +
                 restless * generator_wander(self, "dip", 0.6, 0, 0.18);
    double aside = restless * generator_wander(self, "aside", 0.6, -1, 1);
    vec3 hips = {0.06 * aside, generator_hip_height(self, 0.97 - 0.05 * bow), -0.12 * bow};
    stand(self, hips, quat_turning(0.1 * aside, 0.55 * bow, 0));
    generator_set_spine(self, quat_turning(0.1 * aside, bow, -0.06 * aside),
                        quat_mul(gaze(self, 0.3), quat_turning(0, 0.5 * bow, 0)));
    arm_pose on_table = {.raise = generator_trait(self, "table", 0.8, 0.95),
                         .spread = 0.15,
                         .extension = 0.84,
                         .swivel = 0.6};
    generator_set_arm(self, SIDE_LEFT, arm_mix(ARM_RELAXED, on_table, in));
    generator_set_arm(self, SIDE_RIGHT, arm_mix(ARM_RELAXED, on_table, in));
}

static void hold(motion_generator *self) {
    const arm_pose holding = {.raise = 0.85, .spread = 0.05, .extension = 0.72, .swivel = 0.6};
    stand_at_ease(self);
    generator_set_spine(self, gaze(self, 0.1), gaze(self, 0.4));
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        generator_set_arm(self, side, arm_mix(holding, reaching_arm(self, side), 0.15));
    }
}

/* A generator in a headset: looks about and reaches, while ducking or else strolling. */
static void play(motion_generator *self) {
    quat heading = QUAT_IDENTITY;
    double duck = 0;
    if (generator_walks(self, MOTION_PLAY)) {
        generator_stride(self, &heading, 0.6);
    } else {
        duck = pow(generator_wander(self, "duck", 0.35, 0, 1), 2);
        vec3 hips = {generator_wander(self, "weight", 0.3, -0.08, 0.08),
                     generator_hip_height(self, 0.96 - 0.2 * duck), -0.14 * duck};
        stand(self, hips,
              quat_turning(generator_wander(self, "turn", 0.3, -0.3, 0.3), 0.35 * duck, 0));
    }
    quat trunk = quat_mul(gaze(self, 0.25), quat_turning(0, 0.05 + 0.45 * duck, 0));
    quat head = quat_mul(gaze(self, 0.7), quat_turning(0, 0.25 * duck, 0));
    generator_set_spine(self, quat_mul(heading, trunk), quat_mul(heading, head));
    generator_set_arm(self, SIDE_LEFT, reaching_arm(self, SIDE_LEFT));
    generator_set_arm(self, SIDE_RIGHT, reaching_arm(self, SIDE_RIGHT));
}

/* The hands draw circles in front of a body that stays still. */
static void circle(motion_generator *self) {
    double angle = 2 * PI * (self->frame_index % CIRCLE_LAP_FRAMES) / CIRCLE_LAP_FRAMES;
    double radius = generator_trait(self, "radius", 0.2, 0.35);
    arm_pose arm = {.raise = generator_trait(self, "height", 1.1, 1.5) + radius * sin(angle),
                    .yaw = generator_trait(self, "bearing", 0.4, 0.7) + radius * cos(angle),
                    .extension = generator_trait(self, "distance", 0.7, 0.85) + 0.05 * sin(angle),
                    .swivel = 0.5};
    stand(self, (vec3){0, generator_hip_height(self, 0.975), 0}, QUAT_IDENTITY);
    generator_set_arm(self, SIDE_LEFT, arm);
    generator_set_arm(self, SIDE_RIGHT, arm);
}

void generator_perform(motion_generator *self, motion_kind motion) {
    static void (*const moves[])(motion_generator *) = {
        [MOTION_WALK] = walk, [MOTION_REACH] = reach, [MOTION_LOOK] = look,    [MOTION_LEAN] = lean,
        [MOTION_HOLD] = hold, [MOTION_PLAY] = play,   [MOTION_CIRCLE] = circle};
    moves[motion](self);
}

bool generator_walks(const motion_generator *self, motion_kind motion) {
    return motion == MOTION_WALK || (motion == MOTION_PLAY && self->clip % 2 == 1);
}
