#include "solvers/algorithms/arms/hinge_newton.h"

#include "solvers/lanes/rows.h"
#include "solvers/linear/cholesky.h"

/* The bold steps are all but undamped. The rest settle on the nearest pose to a target that is
 * just out of reach, where Newton's method would never stop. */
enum { HOPEFUL_STEPS = 8, BOLD_STEPS = 24, MOST_STEPS = 40 };

#define LONGEST_STEP 0.5
#define HOPELESS_ERROR 1e-2 /* after the hopeful steps */

typedef struct linearised {
    wvec origins[HINGES], axes[HINGES];
    wvec tip, position_error, rotation_error;
} linearised;

static void linearise(linearised *out, const hinge_problem *problem, const wide *angles) {
    wframe at = {wvec_zero(), wquat_identity()};
    for (int i = 0; i < HINGES; i++) {
        out->origins[i] = at.position;
        out->axes[i] = wquat_z_axis(at.rotation);
        at.rotation = wquat_turn_z(at.rotation, half_sincos(angles[i]));
        at = wframe_mul(at, problem->links[i]);
    }
    wquat turn = wquat_shortest(wquat_mul(problem->target.rotation, wquat_inverse(at.rotation)));
    out->tip = at.position;
    out->position_error = wvec_sub(problem->target.position, at.position);
    out->rotation_error = wvec_scale(wquat_vector(turn), splat(2));
}

static void take_step(wide *angles, const linearised *at, wide damping) {
    wvec levers[HINGES];
    wide normal[TRIANGLE(HINGES)];
    wide steps[HINGES];
    for (int i = 0; i < HINGES; i++) {
        levers[i] = wvec_cross(at->axes[i], wvec_sub(at->tip, at->origins[i]));
        steps[i] =
            wvec_dot(levers[i], at->position_error) + wvec_dot(at->axes[i], at->rotation_error);
        for (int k = 0; k <= i; k++) {
            normal[LOWER(i, k)] =
                wvec_dot(levers[i], levers[k]) + wvec_dot(at->axes[i], at->axes[k]);
        }
        normal[LOWER(i, i)] += damping;
    }
    cholesky_factor(normal, HINGES);
    cholesky_solve(normal, steps, HINGES);
    wide longest = splat(LONGEST_STEP);
    for (int i = 0; i < HINGES; i++) {
        longest = wmax(wabs(steps[i]), longest);
    }
    wide share = LONGEST_STEP / longest;
    for (int i = 0; i < HINGES; i++) {
        angles[i] = madd(steps[i], share, angles[i]);
    }
}

void hinge_polish(hinge_pose *pose, const hinge_problem *problem, mask lanes) {
    wide angles[HINGES];
    pose->distance = pose->angle = splat(REAL_INFINITY);
    for (int step = 0; step < MOST_STEPS; step++) {
        if (step == 0 || step == BOLD_STEPS) {
            rows_copy(angles, pose->angles, HINGES);
        }
        linearised at;
        linearise(&at, problem, angles);
        wide distance = wvec_length(at.position_error);
        wide chord = wvec_length(at.rotation_error);
        wide angle = madd(chord * chord, chord * 0.15, chord); /* no less than the arc */
        wide error = distance + angle;
        mask better = lanes & less(error, pose->distance + pose->angle);
        rows_take(pose->angles, angles, HINGES, better);
        pose->distance = pick(better, distance, pose->distance);
        pose->angle = pick(better, angle, pose->angle);
        lanes &= less(splat(EXACT_ERROR / 16), error);
        if (step >= HOPEFUL_STEPS) {
            wide least = pose->distance + pose->angle;
            lanes &= less(least, splat(HOPELESS_ERROR)) & less(splat(EXACT_ERROR), least);
        }
        if (!any(lanes)) {
            return;
        }
        take_step(angles, &at, step < BOLD_STEPS ? madd(error, error, splat(1e-15)) : error * 0.5);
    }
}
