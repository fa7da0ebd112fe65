#include "bench/judge/motion/close_up.h"

#include "bench/judge/motion/drawing.h"

enum { HEADINGS = 12, SAMPLED_FRAMES = 40 };

/* A view from above must show this much more than one from the side. */
#define PLAN_HANDICAP 1.3

static int link_count(const replay *played) {
    return ikb_rig_joint_count(played->binding.whole);
}

static bool is_of_the_body(const replay *played, int link) {
    const humanoid *body = played->instance.body;
    for (int role = 0; body && role < ROLE_COUNT; role++) {
        if (body->roles[role] >= 0 &&
            joint_hangs_from(played->binding.whole, body->roles[role], link)) {
            return true;
        }
    }
    return false;
}

bool is_solved_detail(const replay *played, int link) {
    return replay_solves(played, link) && replay_has_bone(played, link) &&
           !is_of_the_body(played, link);
}

bool needs_close_up(const replay *played) {
    bool is_needed = true;
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(played->task, g);
        int tip = binding_goal_link(&played->binding, goal);
        /* One bone past the body, such as the top of the head, is no subject. */
        is_needed &= !is_of_the_body(played, joint_parent(played->binding.whole, tip));
    }
    return is_needed || !played->instance.body;
}

/* A hand is seen from its wrist, and a tail from its base. */
static int find_carrier(const replay *played) {
    int carrier = played->instance.body ? -1 : played->binding.base;
    for (int link = 0; played->instance.body && link < link_count(played); link++) {
        if (is_solved_detail(played, link)) {
            int parent = joint_parent(played->binding.whole, link);
            carrier =
                carrier < 0 ? parent : joints_meeting_point(played->binding.whole, carrier, parent);
        }
    }
    return carrier;
}

typedef struct extent {
    double least, most;
} extent;

/* Of the subject along a direction. With no source, that is all within reach of the base. */
static extent extent_along(const replay *played, int f, vec3 direction) {
    double base = vec3_dot(replay_base(played, f).position, direction);
    extent found = {HUGE_VAL, -HUGE_VAL};
    for (int link = 0; played->has_source && link < link_count(played); link++) {
        int ends[] = {link, joint_parent(played->binding.whole, link)};
        for (int i = 0; i < 2 && is_solved_detail(played, link); i++) {
            double at = vec3_dot(replay_position(played, &played->source, f, ends[i]), direction);
            found = (extent){fmin(found.least, at), fmax(found.most, at)};
        }
    }
    return found.least <= found.most ? found : (extent){base - 1, base + 1};
}

static vec3 carried(const close_up *self, int f, vec3 direction) {
    if (self->carrier < 0) {
        return direction;
    }
    const link_track *source = &self->played->source;
    quat now = replay_links(self->played, source, f)[self->carrier].rotation;
    quat first = replay_links(self->played, source, 0)[self->carrier].rotation;
    return quat_rotate(quat_mul(now, quat_inverse(first)), direction);
}

/* The subject's greatest length along a direction. */
static double span_along(const close_up *self, vec3 direction) {
    double span = 0;
    for (int i = 0; i < SAMPLED_FRAMES; i++) {
        int f = i * (self->played->frames - 1) / (SAMPLED_FRAMES - 1);
        extent found = extent_along(self->played, f, carried(self, f, direction));
        span = fmax(span, found.most - found.least);
    }
    return span;
}

/* The level direction along which the subject is longest. */
static quat longest_heading(const close_up *self, quat upright) {
    quat best = quat_inverse(upright);
    double longest = 0;
    for (int i = 0; i < HEADINGS; i++) {
        quat turn = quat_mul(quat_inverse(upright), quat_about(STAGE_UP, PI * i / HEADINGS));
        double span = span_along(self, quat_rotate(turn, STAGE_FORWARD));
        if (span > 1.03 * longest) {
            best = turn;
            longest = span;
        }
    }
    return best;
}

close_up close_up_choose(const replay *played, quat upright, double half_width,
                         double half_height) {
    close_up self = {played, find_carrier(played)};
    quat heading = longest_heading(&self, upright);
    vec3 side = quat_rotate(heading, STAGE_ACROSS);
    vec3 up = quat_rotate(heading, STAGE_UP);
    self.shows_ground = replay_has_ground(played) && self.carrier < 0;
    bool is_plan =
        !self.shows_ground && span_along(&self, side) > PLAN_HANDICAP * span_along(&self, up);
    self.view =
        (strip_view){.across = quat_rotate(heading, STAGE_FORWARD), .up = is_plan ? side : up};
    double wide = span_along(&self, self.view.across) / 2;
    double tall = span_along(&self, self.view.up) / 2;
    self.view.scale = 1 / fmax(fmax(wide / half_width, tall / half_height), 1e-9);
    self.half_height = self.view.scale * tall;
    return self;
}

strip_view close_up_view(const close_up *self, int frame_index) {
    strip_view view = {.across = carried(self, frame_index, self->view.across),
                       .up = carried(self, frame_index, self->view.up),
                       .scale = self->view.scale};
    const vec3 axes[] = {view.across, view.up, vec3_cross(view.across, view.up)};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        extent found = extent_along(self->played, frame_index, axes[i]);
        view.centre = vec3_add(view.centre, vec3_scale(axes[i], (found.least + found.most) / 2));
    }
    return view;
}
