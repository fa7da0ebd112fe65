/* Planted feet as a viewer sees them, on any creature: not what a solver adds, but how they slide
 * in the clip, how they slide in the answer, and how far they are off the ground. */
#include "bench/judge/motion/measures.h"

enum { HEEL, BALL, SOLE_POINT_COUNT };

/* One point of one sole. */
typedef struct contact {
    const replay *played;
    int leg;
    vec3 point;
} contact;

static vec3 place_in(const contact *self, const link_track *which, int f) {
    return frame_apply(replay_sole(self->played, which, f, self->leg), self->point);
}

/* Before any foot was placed. */
static vec3 place_in_clip(const contact *self, int f) {
    const clip_instance *instance = &self->played->instance;
    return instance->clip_soles
               ? frame_apply(instance->clip_soles[f * instance->legs->count + self->leg],
                             self->point)
               : place_in(self, &self->played->intended, f);
}

static double height_over_ground(const contact *self, vec3 place) {
    return place.y - terrain_height(&self->played->instance.ground, place);
}

/* Whether the clip holds it still on arriving at this frame, and lower than `ceiling`. */
static bool is_planted(const contact *self, int f, double ceiling) {
    const clip_instance *instance = &self->played->instance;
    vec3 place = place_in_clip(self, f);
    double speed = vec3_distance(place, place_in_clip(self, f - 1)) / self->played->frame_time;
    return speed < STILL_SPEED * instance->legs->pace &&
           (instance->clip_soles ? place.y : height_over_ground(self, place)) < ceiling;
}

/* Those of the legs that the solver's answer moves. Gives how many. */
static int list_contacts(contact contacts[LEG_LIMIT][SOLE_POINT_COUNT], const replay *played) {
    int count = 0;
    for (int i = 0; i < replay_leg_count(played); i++) {
        const body_leg *leg = &played->instance.legs->items[i];
        if (replay_moves_foot(played, i)) {
            contacts[count][HEEL] = (contact){played, i, leg->foot.heel};
            contacts[count++][BALL] = (contact){played, i, leg->foot.ball};
        }
    }
    return count;
}

/* Only where feet are placed are there a before and an after. */
static void measure_slide(motion_tally *tally, const replay *played, bool of_answer) {
    contact contacts[LEG_LIMIT][SOLE_POINT_COUNT];
    int count = played->instance.clip_soles ? list_contacts(contacts, played) : 0;
    for (int i = 0; i < count * SOLE_POINT_COUNT; i++) {
        const contact *each = &contacts[i / SOLE_POINT_COUNT][i % SOLE_POINT_COUNT];
        for (int f = 1; f < played->frames; f++) {
            if (is_planted(each, f, PLANTED_HEIGHT)) {
                vec3 step = of_answer
                                ? vec3_sub(place_in(each, &played->answer, f),
                                           place_in(each, &played->answer, f - 1))
                                : vec3_sub(place_in_clip(each, f), place_in_clip(each, f - 1));
                tally_add(tally, hypot(step.x, step.z) / played->frame_time / MILLIMETRE);
            }
        }
    }
}

void measure_slide_before(motion_tally *tally, const replay *played) {
    measure_slide(tally, played, false);
}

void measure_slide_after(motion_tally *tally, const replay *played) {
    measure_slide(tally, played, true);
}

void measure_foot_float(motion_tally *tally, const replay *played) {
    contact contacts[LEG_LIMIT][SOLE_POINT_COUNT];
    int count = list_contacts(contacts, played);
    for (int i = 0; i < count; i++) {
        const contact *heel = &contacts[i][HEEL];
        const contact *ball = &contacts[i][BALL];
        for (int f = 1; f < played->frames; f++) {
            if (is_planted(heel, f, FLOOR_HEIGHT) || is_planted(ball, f, FLOOR_HEIGHT)) {
                double gap = fmin(height_over_ground(heel, place_in(heel, &played->answer, f)),
                                  height_over_ground(ball, place_in(ball, &played->answer, f)));
                tally_add(tally, fmax(gap, 0) / MILLIMETRE);
            }
        }
    }
}
