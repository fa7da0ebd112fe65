#include "scenarios/characters/recording.h"

#include <stdlib.h>
#include <unistd.h>

#include "scenarios/characters/retarget.h"
#include "scenarios/characters/stepping.h"
#include "scenarios/characters/t_pose.h"
#include "solvers/core/error.h"

#define SHORTEST_CLIP 0.25 /* seconds; anything shorter is a pose */
#define DEEPEST_CROUCH 0.7
#define GOLDEN_RATIO 0.6180339887498949

enum { SURVEY_SAMPLES = 48 };

ikb_status recording_choose(recording *self, const asset *from, const char *name,
                            ikb_error *error) {
    *self = (recording){0};
    int chosen = 0;
    for (int i = 1; i < from->clip_count; i++) {
        chosen = from->clips[i].duration > from->clips[chosen].duration ? i : chosen;
    }
    if (name && asset_find_clip(&chosen, from, name, error) != IKB_OK) {
        error_append(error, "%s",
                     access(name, F_OK) == 0 ? "; to follow another file, give it with --retarget"
                                             : "");
        return IKB_BAD_INPUT;
    }
    if (from->clip_count > 0 && from->clips[chosen].duration >= SHORTEST_CLIP) {
        /* Windows leave the first frame out, since many files keep a T-pose there. */
        const clip *found = &from->clips[chosen];
        *self = (recording){{from, from->rig, chosen, -1},
                            fmin(found->frame_time, found->duration / 4),
                            found->duration};
    } else if (name) {
        return FAIL(error, IKB_BAD_INPUT, "the clip '%s' is too short to follow: it needs %g s",
                    name, SHORTEST_CLIP);
    }
    return IKB_OK;
}

static double lowest_sole(const pose_editor *figure) {
    double lowest = HUGE_VAL;
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        const body_foot *foot = &figure->body->feet[side];
        frame sole = editor_sole(figure, side);
        lowest =
            fmin(lowest, fmin(frame_apply(sole, foot->heel).y, frame_apply(sole, foot->ball).y));
    }
    return lowest;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sample_evenly(const pose_editor *figure, const recording *self, int i) {
    walk_cycle_sample(figure, self, mix(self->begin, self->end, (i + 0.5) / SURVEY_SAMPLES));
}

static bool is_axis(vec3 direction) {
    return fmax(fabs(direction.x), fmax(fabs(direction.y), fabs(direction.z))) > 1 - 1e-12;
}

/* A clip may stand along another axis than the rest pose does. */
static quat find_tilt(const recording *self, const pose_editor *figure) {
    vec3 up = {0, 0, 0};
    for (int i = 0; i < SURVEY_SAMPLES; i++) {
        sample_evenly(figure, self, i);
        quat turn = editor_turn_of(figure, figure->body->roles[ROLE_HIPS]);
        up = vec3_add(up, quat_rotate(turn, STAGE_UP));
    }
    /* The axes that count are the world's, which a rest pose that leans does not share. */
    quat axes = figure->stage.world.rotation;
    axes = is_axis(quat_rotate(axes, STAGE_UP)) ? QUAT_IDENTITY : axes;
    up = snap_to_axis(quat_rotate(axes, vec3_unit(up)));
    return is_axis(up) ? quat_between(STAGE_UP, quat_rotate(quat_inverse(axes), up))
                       : QUAT_IDENTITY;
}

/* A straight rest pose does not show the axis of an elbow or knee, but a clip that bends it does.
 */
static void learn_bend_axis(body_limb *limb, const recording *self, const pose_editor *figure) {
    vec3 sum = {0, 0, 0};
    for (int i = 0; i < SURVEY_SAMPLES; i++) {
        sample_evenly(figure, self, i);
        frame to_middle = frame_inverse(editor_link(figure, limb->middle));
        vec3 root = frame_apply(to_middle, editor_link(figure, limb->root).position);
        vec3 end = frame_apply(to_middle, editor_link(figure, limb->end).position);
        sum = vec3_add(sum, vec3_cross(vec3_unit(end), vec3_unit(root)));
    }
    if (vec3_length(sum) > SURVEY_SAMPLES * sin(15 * DEGREE)) {
        limb->bend_axis = vec3_unit(sum);
    }
}

/* As a headset is calibrated: by the figure's height, from the moments at which the head is
 * highest. A figure that would then be a little under the world's own floor never stands up. */
static double floor_under_head(const double *sorted_heights, const humanoid *body) {
    double height = sorted_heights[SURVEY_SAMPLES * 9 / 10] - stepping_head_height(body);
    return height < 0 && height > -DEEPEST_CROUCH ? 0 : height;
}

static void survey(recording *self, pose_editor figure) {
    double heights[SURVEY_SAMPLES];
    double leads[SURVEY_SAMPLES];
    vec3 first = {0, 0, 0};
    self->travel = 0;
    figure.stage.world.rotation = quat_mul(figure.stage.world.rotation, find_tilt(self, &figure));
    for (int i = 0; i < SURVEY_SAMPLES; i++) {
        sample_evenly(&figure, self, i);
        frame place = editor_standing_place(&figure);
        vec3 apart = vec3_sub(editor_sole(&figure, SIDE_LEFT).position,
                              editor_sole(&figure, SIDE_RIGHT).position);
        heights[i] = self->hides_legs
                         ? editor_link(&figure, figure.body->roles[ROLE_HEAD]).position.y
                         : lowest_sole(&figure);
        leads[i] = vec3_dot(apart, quat_rotate(place.rotation, STAGE_FORWARD));
        first = i == 0 ? place.position : first;
        self->travel = fmax(self->travel, vec3_distance(first, place.position));
    }
    qsort(heights, SURVEY_SAMPLES, sizeof *heights, compare_numbers);
    qsort(leads, SURVEY_SAMPLES, sizeof *leads, compare_numbers);
    self->step = (leads[SURVEY_SAMPLES - 2] - leads[1]) / 2;
    double height =
        self->hides_legs ? floor_under_head(heights, figure.body) : heights[SURVEY_SAMPLES / 4];
    self->stage = figure.stage;
    self->stage.world = stage_to_world(&figure.stage, frame_shift((vec3){0, height, 0}));
}

ikb_status recording_survey(recording *self, humanoid *body, ikb_error *error) {
    if (!recording_exists(self)) {
        return IKB_OK;
    }
    double *pose = calloc((size_t)ikb_rig_pose_size(self->player.rig), sizeof *pose);
    if (!pose) {
        return FAIL_MEMORY(error);
    }
    pose_editor figure = {self->player.rig, body, body->stage, pose};
    for (int i = 0; i < (self->hides_legs ? LIMB_LEG : LIMB_COUNT); i++) {
        if (limb_exists(&body->limbs[i]) && !self->player.retargeting) {
            learn_bend_axis(&body->limbs[i], self, &figure);
        }
    }
    survey(self, figure);
    free(pose);
    return IKB_OK;
}

ikb_status recording_find_start(recording *self, const humanoid *body, ikb_error *error) {
    body = self->player.retargeting ? self->player.retargeting->from : body;
    bool has_t_pose = false;
    TRY(recording_exists(self) ? clip_opens_with_t_pose(&has_t_pose, self->player.from,
                                                        self->player.clip_index, body, error)
                               : IKB_OK);
    self->whole_begin = has_t_pose ? self->begin : 0;
    return IKB_OK;
}

/* Keys that are far apart are those of a curve, which is followed between them too. */
double recording_own_rate(const recording *self) {
    double span = self->end - self->whole_begin;
    double own = 1 / self->player.from->clips[self->player.clip_index].frame_time;
    double steps = fmax(round(span * own), 1);
    double rate = fabs(span * own - steps) < 1e-7 ? own : steps / span;
    return rate < 10 ? rate * ceil(30 / rate - 1e-3) : rate;
}

/* A quarter of a short clip is left over, so that windows can start at different times. */
int recording_window_frames(const recording *self, int wanted, double frame_time) {
    double begin = wanted > 0 ? self->begin : self->whole_begin;
    double available = fmin(floor((self->end - begin) / frame_time + 1e-6) + 1, 1e9);
    return (int)(wanted > 0 ? fmin(wanted, ceil(0.75 * available)) : available);
}

/* A table's times go on evenly beyond its ends. */
static double listed_time(clip_request wanted, int frame_index) {
    int nearest = (int)clamp_between(frame_index, 0, wanted.frames - 1);
    return wanted.times[nearest] + (frame_index - nearest) * wanted.frame_time;
}

void recording_play(clip_instance *into, const recording *self, clip_request wanted, int margin) {
    /* Steps of the golden ratio spread any number of windows evenly. */
    random_stream stream = random_start(wanted.seed, 0);
    double place = fmod(random_between(&stream, 0, 1) + GOLDEN_RATIO * (double)wanted.number, 1);
    double slack = self->end - self->begin - (wanted.frames - 1) * into->frame_time;
    double first = self->begin + (slack >= into->frame_time ? place * slack : 0);
    into->begin = wanted.times ? wanted.times[0] : first;
    for (int f = 0; f < into->frames; f++) {
        pose_editor figure = clip_instance_editor(into, f);
        walk_cycle_sample(&figure, self,
                          wanted.times ? listed_time(wanted, f - margin)
                                       : first + (f - margin) * into->frame_time);
    }
}
