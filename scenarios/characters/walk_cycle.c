#include "scenarios/characters/walk_cycle.h"

#include "base/memory.h"
#include "scenarios/characters/recording.h"
#include "solvers/core/error.h"

#define LEAST_SPEED 0.2 /* metres a second; a capture's planted feet slide more slowly */
#define LOW_BAND 0.02   /* above the lowest that a foot comes */
#define STROLL 0.5      /* metres a second, above which the pace is over 1 */
#define SEAM_STEPS 2.5  /* a cycle's ends are no further apart than this many of its mean steps */

enum { SAMPLES = 96 };

static const clip *clip_of(const recording *played) {
    return &played->player.from->clips[played->player.clip_index];
}

double walk_cycle_phase(const recording *played, double seconds) {
    double period = played->cycle.period;
    return seconds - (period > 0 ? floor(seconds / period) * period : 0);
}

void walk_cycle_sample(const pose_editor *figure, const recording *played, double seconds) {
    const walk_cycle *cycle = &played->cycle;
    const clip *source = clip_of(played);
    seconds = cycle->period > 0 ? seconds : clamp_between(seconds, played->begin, played->end);
    double phase = walk_cycle_phase(played, seconds);
    player_sample(figure->pose, &played->player, fmin(phase, source->duration));
    if (phase > source->duration && cycle->period > source->duration) {
        double *first = TRY_NEW(NULL, double, ikb_rig_pose_size(figure->rig));
        if (first) {
            player_sample(first, &played->player, 0);
            pose_blend(figure->pose, figure->rig, first,
                       (phase - source->duration) / (cycle->period - source->duration));
        } else {
            figure->pose[0] = NAN; /* as the player says that memory ran out */
        }
        free(first);
    }
    if (vec3_length(cycle->velocity) > 0) {
        editor_move_root(figure, cycle->root, frame_shift(vec3_scale(cycle->velocity, seconds)));
    }
}

typedef struct feet_sample {
    frame soles[LEG_LIMIT];
} feet_sample;

static feet_sample sample_feet(const pose_editor *figure, const recording *played,
                               const leg_set *legs, double seconds) {
    feet_sample feet = {0};
    player_sample(figure->pose, &played->player, seconds);
    for (int leg = 0; leg < legs->count; leg++) {
        feet.soles[leg] = legs_sole(legs, figure, leg);
    }
    return feet;
}

static double feet_distance(const feet_sample *one, const feet_sample *other, int count) {
    double sum = 0;
    for (int leg = 0; leg < count; leg++) {
        sum += vec3_distance(one->soles[leg].position, other->soles[leg].position);
    }
    return sum;
}

/* The level velocity that the feet have while they are low. A swing may be low too, so this is the
 * one that is nearest to all the others, and not their mean. */
static vec3 planted_velocity(const feet_sample *samples, const leg_set *legs, double interval) {
    vec3 found[SAMPLES * LEG_LIMIT];
    int count = 0;
    for (int leg = 0; leg < legs->count; leg++) {
        const body_foot *foot = &legs->items[leg].foot;
        double lowest = HUGE_VAL;
        for (int i = 0; i < SAMPLES; i++) {
            lowest = fmin(lowest, foot_height(foot, samples[i].soles[leg]));
        }
        for (int i = 1; i < SAMPLES; i++) {
            frame sole = samples[i].soles[leg];
            vec3 step = vec3_sub(sole.position, samples[i - 1].soles[leg].position);
            found[count] = vec3_scale(vec3_level(step), 1 / interval);
            count += foot_height(foot, sole) < lowest + LOW_BAND;
        }
    }
    vec3 median = {0, 0, 0};
    double least = HUGE_VAL;
    for (int i = 0; i < count; i++) {
        double sum = 0;
        for (int k = 0; k < count; k++) {
            sum += vec3_distance(found[i], found[k]);
        }
        median = sum < least ? found[i] : median;
        least = fmin(least, sum);
    }
    return median;
}

/* The last key either repeats the first, or is one step short of it. */
static double find_period(const feet_sample *samples, const pose_editor *figure,
                          const recording *played, const leg_set *legs) {
    const clip *source = clip_of(played);
    double path = 0;
    for (int i = 1; i < SAMPLES; i++) {
        path += feet_distance(&samples[i - 1], &samples[i], legs->count);
    }
    feet_sample first = sample_feet(figure, played, legs, 0);
    double seam = feet_distance(&first, &samples[SAMPLES - 1], legs->count);
    double step = path * source->frame_time / (played->end - played->begin);
    return seam < step / SEAM_STEPS   ? source->duration
           : seam < step * SEAM_STEPS ? source->duration + source->frame_time
                                      : 0;
}

/* How often the first foot goes from well behind the middle of its travel to well ahead of it. */
static int count_strides(const feet_sample *samples, vec3 forward) {
    double ahead[SAMPLES];
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (int i = 0; i < SAMPLES; i++) {
        ahead[i] = vec3_dot(samples[i].soles[0].position, forward);
        least = fmin(least, ahead[i]);
        most = fmax(most, ahead[i]);
    }
    int strides = 0;
    bool is_behind = false;
    for (int i = 0; i < 2 * SAMPLES; i++) { /* the first lap only finds how the second begins */
        bool is_ahead = ahead[i % SAMPLES] > mix(least, most, 0.75);
        strides += is_behind && is_ahead && i >= SAMPLES;
        is_behind = !is_ahead && (is_behind || ahead[i % SAMPLES] < mix(least, most, 0.25));
    }
    return strides > 0 ? strides : 1;
}

static void survey(recording *played, leg_set *legs, const pose_editor *figure,
                   feet_sample *samples, double repeat) {
    double length = played->end - played->begin;
    vec3 began = {0, 0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = sample_feet(figure, played, legs, played->begin + length * i / (SAMPLES - 1));
        began = i == 0 ? legs_centre(legs, figure) : began;
    }
    double travel = vec3_distance(began, legs_centre(legs, figure));
    vec3 planted = planted_velocity(samples, legs, length / (SAMPLES - 1));
    double speed = vec3_length(planted);
    played->travel = fmax(played->travel, travel);
    if (speed < LEAST_SPEED || travel > speed * length / 2) {
        return;
    }
    double period = find_period(samples, figure, played, legs);
    played->cycle = (walk_cycle){period, vec3_scale(planted, -1), legs->root};
    if (period > 0) {
        /* A run covers more ground in a step than its feet are ever apart. */
        played->step = speed * period / (2 * count_strides(samples, played->cycle.velocity));
        played->begin = played->whole_begin = 0;
        played->end = fmax(played->end, period * ceil(repeat / period));
    }
    played->travel = speed * (played->end - played->begin);
    legs->pace = fmax(1, speed / STROLL);
}

ikb_status walk_cycle_find(recording *played, leg_set *legs, double repeat, ikb_error *error) {
    arena memory = {0};
    const ikb_rig *rig = played->player.rig;
    leg_set real = *legs; /* a missing leg has no foot to measure */
    real.count = 0;
    for (int i = 0; i < legs->count; i++) {
        real.items[real.count] = legs->items[i];
        real.count += limb_exists(&legs->items[i].limb);
    }
    pose_editor figure = {rig, NULL, played->stage,
                          TRY_NEW(&memory, double, ikb_rig_pose_size(rig))};
    feet_sample *samples = TRY_NEW(&memory, feet_sample, SAMPLES);
    ikb_status status = arena_status(&memory, error);
    if (status == IKB_OK) {
        survey(played, &real, &figure, samples, repeat);
        legs->pace = real.pace;
    }
    arena_free(memory);
    return status;
}
