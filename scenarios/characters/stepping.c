/* Procedural stepping, as a game gives it to a player in a headset:
 *   1. The head and hands suggest where the body is, which way it faces and how fast it goes.
 *   2. A foot stays planted until it is too far from its place under that body, or turned too far.
 *   3. It then swings, one foot at a time, to where its place will be half way through the stance.
 *   4. A foot that the body would pull off the ground rolls onto its ball, and then does leave it.
 */
#include "scenarios/characters/stepping.h"

#include "scenarios/characters/legs.h"

#define HEADING_LAG 0.25 /* seconds */
#define VELOCITY_LAG 0.15
#define LANDING_LAG 0.05
#define DUCKING_LEAN                                                                               \
    0.45 /* how far the head goes ahead of the feet, for each length that it sinks */
#define MOST_LEAN 0.2

#define HALF_STANCE 0.1
#define LEAST_GAP 0.1 /* between the feet, across the body */
#define TOE_OUT (6 * DEGREE)
#define STEP_DISTANCE 0.16
#define STEP_TURN (35 * DEGREE)
#define MOST_SPEED 3.0 /* metres a second; a tracker that moves faster has jumped */
#define COMMITTED 0.55 /* the share of a swing after which its foothold stays */
#define STEP_HEIGHT 0.06
#define PUSH_OFF (20 * DEGREE)

#define EASY_EXTENSION 0.98
#define MOST_ROLL (50 * DEGREE)
#define POLE_LEAD 0.6

enum { ROLL_HALVINGS = 30 };

static const body_limb *leg_of(const humanoid *body, int side) {
    return &body->limbs[LIMB_LEG + side];
}

static double trunk_height(const humanoid *body) {
    return body->rest[body->roles[ROLE_HEAD]].position.y - body->between_hips.y;
}

double stepping_head_height(const humanoid *body) {
    return body->feet[0].ankle_height + EASY_EXTENSION * leg_of(body, 0)->length +
           trunk_height(body);
}

/* The share of the way to its input that a first-order filter goes. */
static double catch_up(double seconds, double lag) {
    return 1 - exp(-seconds / lag);
}

static vec3 ahead_of(double heading) {
    return (vec3){sin(heading), 0, cos(heading)};
}

/* Between the way that the head looks and the way that is square to the hands. */
static double suggested_heading(const humanoid *body, trackers seen) {
    quat at_rest = body->rest[body->roles[ROLE_HEAD]].rotation;
    vec3 gaze = ahead_of(quat_twist(quat_mul(seen.head.rotation, quat_inverse(at_rest)), STAGE_UP));
    vec3 across = vec3_scale(vec3_sub(seen.hands[SIDE_LEFT], seen.hands[SIDE_RIGHT]),
                             body->limbs[LIMB_ARM].outward);
    vec3 square = vec3_cross(across, STAGE_UP);
    /* Crossed hands do not mean that the body has turned about. */
    double trust = 2 * ease(vec3_dot(square, gaze), -0.1, 0.2);
    vec3 facing = vec3_add(gaze, vec3_scale(square, trust));
    return atan2(facing.x, facing.z);
}

static double floor_under_feet(const stepper *self) {
    double heights[] = {self->soles[0].position.y, self->soles[1].position.y};
    double middle = (heights[0] + heights[1]) / 2;
    return self->has_begun ? middle : terrain_height(self->ground, self->centre);
}

static void follow_body(stepper *self, trackers seen, double seconds) {
    const humanoid *body = self->body;
    double turn = remainder(suggested_heading(body, seen) - self->heading, 2 * PI);
    self->heading += self->has_begun ? turn * catch_up(seconds, HEADING_LAG) : turn;
    vec3 before = self->centre;
    self->centre = vec3_level(seen.head.position);
    double sunk = floor_under_feet(self) + stepping_head_height(body) - seen.head.position.y;
    double lean = body->rest[body->roles[ROLE_HEAD]].position.z - body->between_hips.z +
                  clamp_between(DUCKING_LEAN * sunk, 0, MOST_LEAN);
    self->centre = vec3_sub(self->centre, vec3_scale(ahead_of(self->heading), lean));
    if (self->has_begun) {
        vec3 velocity = vec3_scale(vec3_sub(self->centre, before), 1 / seconds);
        velocity = vec3_scale(vec3_unit(velocity), fmin(vec3_length(velocity), MOST_SPEED));
        self->velocity = vec3_mix(self->velocity, velocity,
                                  self->knows_velocity ? catch_up(seconds, VELOCITY_LAG) : 1);
        self->knows_velocity = true;
    }
}

static double swing_time(const stepper *self) {
    return fmax(0.45 - 0.08 * vec3_length(self->velocity), 0.25);
}

/* A sole's place under the body, `seconds` from now. It never crosses the other one. */
static frame place_for(const stepper *self, int side, double seconds) {
    double outward = leg_of(self->body, side)->outward;
    vec3 aside = vec3_scale(vec3_cross(STAGE_UP, ahead_of(self->heading)), outward);
    vec3 at = vec3_add(vec3_add(self->centre, vec3_scale(self->velocity, seconds)),
                       vec3_scale(aside, HALF_STANCE));
    double gap = vec3_dot(vec3_sub(at, self->soles[1 - side].position), aside);
    at = vec3_add(at, vec3_scale(aside, self->has_begun ? fmax(LEAST_GAP - gap, 0) : 0));
    return (frame){at, quat_about(STAGE_UP, self->heading + outward * TOE_OUT)};
}

static frame foothold_for(const stepper *self, int side, frame sole) {
    const body_foot *foot = &self->body->feet[side];
    frame hold =
        terrain_foothold(self->ground, sole.position, quat_rotate(sole.rotation, foot->heel),
                         quat_rotate(sole.rotation, foot->ball));
    return (frame){hold.position, quat_mul(hold.rotation, sole.rotation)};
}

/* Above 1, the foot wants to step. */
static double discomfort(const stepper *self, int side) {
    frame wanted = place_for(self, side, swing_time(self) / 2);
    frame sole = self->soles[side];
    vec3 bound = foothold_for(self, side, wanted).position;
    double turn = quat_twist(quat_mul(wanted.rotation, quat_inverse(sole.rotation)), STAGE_UP);
    return fmax(vec3_length(vec3_level(vec3_sub(bound, sole.position))) / STEP_DISTANCE,
                fabs(turn) / STEP_TURN);
}

static void start_step_if_needed(stepper *self) {
    double needs[] = {discomfort(self, SIDE_LEFT), discomfort(self, SIDE_RIGHT)};
    int side = needs[1 - self->side] > 1 ? 1 - self->side : self->side;
    if (needs[side] > 1) {
        self->is_swinging = true;
        self->side = side;
        self->progress = 0;
    }
}

/* The foothold follows the body until the foot is committed to it. It may leap from one tread to
 * the next, so the foot is led there smoothly. */
static frame aim_landing(stepper *self, double seconds, bool is_new) {
    if (self->progress < COMMITTED || is_new) {
        double ahead = (1.5 - self->progress) * swing_time(self);
        self->foothold = foothold_for(self, self->side, place_for(self, self->side, ahead));
    }
    self->landing = is_new
                        ? self->foothold
                        : frame_mix(self->landing, self->foothold, catch_up(seconds, LANDING_LAG));
    return frame_mix(self->landing, self->foothold, ease(self->progress, COMMITTED, 1));
}

static frame rolled(const body_foot *foot, frame sole, double angle) {
    return frame_mul(sole, frame_pivot(foot->ball, quat_about(STAGE_ACROSS, angle)));
}

/* A foot climbs early and comes down late, to clear an edge between its footholds. */
static frame swing(stepper *self, double seconds) {
    bool is_new = self->progress == 0;
    double share = self->progress = fmin(self->progress + seconds / swing_time(self), 1);
    frame from = self->soles[self->side];
    frame to = aim_landing(self, seconds, is_new);
    frame sole = frame_mix(from, to, ease(share, 0, 1));
    double rise = to.position.y - from.position.y;
    sole.position.y = from.position.y +
                      rise * (rise > 0 ? ease(share, 0, 0.5) : ease(share, 0.5, 1)) +
                      STEP_HEIGHT * arch(share, 0, 0.45, 1);
    if (share == 1) {
        self->soles[self->side] = to;
        self->is_swinging = false;
    }
    return rolled(&self->body->feet[self->side], sole, PUSH_OFF * arch(share, 0, 0.35, 0.9));
}

static frame ankle_over(const body_foot *foot, frame sole) {
    return frame_mul(sole, frame_inverse(foot->sole));
}

/* `hip` is where the hip would be under an upright back, and a solver can always put it there. */
static frame ankle_in_reach(const humanoid *body, int side, frame sole, vec3 hip) {
    const body_foot *foot = &body->feet[side];
    double reach = (1 + EASY_EXTENSION) / 2 * leg_of(body, side)->length;
    double least = 0;
    double most = MOST_ROLL;
    for (int i = 0; i < ROLL_HALVINGS; i++) {
        double tried = (least + most) / 2;
        vec3 at = ankle_over(foot, rolled(foot, sole, tried)).position;
        *(vec3_distance(hip, at) > reach ? &least : &most) = tried;
    }
    frame ankle = ankle_over(foot, rolled(foot, sole, least));
    vec3 line = vec3_sub(hip, ankle.position);
    double aside = fmin(vec3_length(vec3_level(line)), 0.8 * reach);
    ankle.position.y += fmax(line.y - sqrt(reach * reach - aside * aside), 0);
    return ankle;
}

static leg_plan plan_leg(const stepper *self, int side, frame sole, vec3 head) {
    const humanoid *body = self->body;
    vec3 aside = {body->rest[leg_of(body, side)->root].position.x - body->between_hips.x,
                  -trunk_height(body), 0};
    vec3 hip = vec3_add(head, quat_rotate(quat_about(STAGE_UP, self->heading), aside));
    frame ankle = ankle_in_reach(body, side, sole, hip);
    vec3 knee = vec3_cross(quat_rotate(sole.rotation, STAGE_ACROSS), STAGE_UP);
    return (leg_plan){ankle,
                      vec3_add(vec3_mix(hip, ankle.position, 0.5), vec3_scale(knee, POLE_LEAD))};
}

step_plan stepper_advance(stepper *self, trackers seen, double seconds) {
    follow_body(self, seen, seconds);
    for (int side = SIDE_LEFT; side < SIDE_NONE && !self->has_begun; side++) {
        self->soles[side] = foothold_for(self, side, place_for(self, side, 0));
    }
    if (self->has_begun && !self->is_swinging) {
        start_step_if_needed(self);
    }
    self->has_begun = true;
    frame soles[] = {self->soles[0], self->soles[1]};
    if (self->is_swinging) {
        soles[self->side] = swing(self, seconds);
    }
    step_plan plan = {{self->centre, quat_about(STAGE_UP, self->heading)}};
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        plan.legs[side] = plan_leg(self, side, soles[side], seen.head.position);
    }
    return plan;
}

void stepping_pose_legs(const pose_editor *figure, const step_plan *plan) {
    const humanoid *body = figure->body;
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        const body_limb *leg = leg_of(body, side);
        int top = joint_towards(figure->rig, body->roles[ROLE_HIPS], leg->root);
        for (int joint = top; joint < ikb_rig_joint_count(figure->rig); joint++) {
            if (joint_hangs_from(figure->rig, joint, top)) {
                pose_fit_joint(figure->pose, figure->rig, joint,
                               pose_local_frame(figure->rig, body->rest_pose, joint));
            }
        }
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        const body_limb *leg = leg_of(body, side);
        const leg_plan *wanted = &plan->legs[side];
        editor_reach(figure, leg, wanted->ankle.position,
                     vec3_sub(wanted->pole, editor_link(figure, leg->root).position));
        editor_orient(figure, leg->end, wanted->ankle.rotation);
    }
}
