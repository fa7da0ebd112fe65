/* The judge's arithmetic, against the library's kinematics and against finite differences. */
#include "tests/judge/workshop.h"

#include "bench/judge/descent.h"
#include "solvers/core/random.h"

enum { MOST_FREEDOMS = 32 };

static vec3 random_vector(random_stream *stream) {
    double values[3];
    for (int i = 0; i < 3; i++) {
        values[i] = random_between(stream, -1, 1);
    }
    return vec3_read(values);
}

static ikb_joint *add_oblique(workshop *w, ikb_joint_kind kind, random_stream *stream) {
    vec3 origin = random_vector(stream);
    ikb_joint *joint = add_joint(w, kind, origin, random_vector(stream));
    quat_write(joint->origin.rotation, quat_exp(random_vector(stream)));
    quat_write(joint->centre, quat_exp(random_vector(stream)));
    return joint;
}

/* A tree with every kind of joint and goal, and mimic joints that cross its branches. */
static workshop *everything(uint64_t seed) {
    random_stream stream = random_start(seed, 0);
    workshop *w = begin();
    add_oblique(w, IKB_FLOATING, &stream);
    limit(add_oblique(w, IKB_HINGE, &stream), -2, 1);
    limit(add_oblique(w, IKB_BALL, &stream), -0.5, 1)->swing = 1.2;
    limit(add_oblique(w, IKB_SLIDER, &stream), -0.3, 0.6);
    add_goal(w, X, IKB_MATCH_POSE)->position_weight = 2;
    add_oblique(w, IKB_BALL, &stream)->parent = 1;
    ikb_joint *follower = add_oblique(w, IKB_HINGE, &stream);
    follower->leader = 3;
    follower->multiplier = -1.5;
    follower->offset = 0.2;
    vec3_write(add_goal(w, Y, IKB_MATCH_AIM)->forward, random_vector(&stream));
    add_oblique(w, IKB_HINGE, &stream)->stiffness = 1;
    add_oblique(w, IKB_BALL, &stream)->swing = 2.5;
    add_goal(w, Z, IKB_MATCH_POSITION);
    add_oblique(w, IKB_SLIDER, &stream)->parent = 2;
    w->joints[w->count - 1].leader = 1;
    limit(add_oblique(w, IKB_BALL, &stream), -PI, 0.5);
    add_goal(w, Z, IKB_MATCH_ORIENTATION)->rotation_weight = 0.5;
    finish(w);
    ikb_pose_random(w->pose, w->rig, seed, 1);
    vec3_write(w->pose, random_vector(&stream));
    target_the_pose(w);
    return w;
}

TEST(the_judge_agrees_with_the_library_on_where_every_kind_of_joint_goes) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        workshop *w = everything(seed);
        measurement measured = measure(w);
        assert_true(measured.solved);
        assert_near(measured.position_error, 0, 1e-13);
        assert_near(measured.rotation_error, 0, 1e-13);
        double angle = 1e-9 + 0.0317 * (double)seed;
        quat turn = quat_about(vec3_unit((vec3){1, 2, (double)seed - 50}), angle);
        quat_write(w->targets->rotation, quat_mul(turn, quat_read(w->targets->rotation)));
        w->targets[2].position[1] += 0.25;
        assert_near(measure(w).rotation_error, angle, 1e-13);
        assert_near(measure(w).position_error, 0.25, 1e-13);
        end(w);
    }
}

TEST(ball_limits_are_a_cone_and_a_twist_about_their_centre) {
    random_stream stream = random_start(3, 0);
    workshop *w = begin();
    limit(add_oblique(w, IKB_BALL, &stream), -0.4, 0.9)->swing = 0.7;
    add_goal(w, Z, IKB_MATCH_POSITION);
    finish(w);
    const ikb_joint *ball = ikb_rig_joint(w->rig, 0);
    vec3 axis = vec3_read(ball->axis);
    for (int i = 0; i < 500; i++) {
        double swing = random_between(&stream, 0, 1.2);
        double twist = random_between(&stream, -1, 1.5);
        vec3 side = vec3_unit(vec3_cross(axis, random_vector(&stream)));
        quat relative = quat_mul(quat_about(side, swing), quat_about(axis, twist));
        quat_write(w->pose, quat_mul(quat_read(ball->centre), relative));
        for (int k = 0; k < 4; k++) {
            w->pose[k] *= i % 2 ? -1.001 : 1; /* neither sign nor length matters */
        }
        assert_int_equal(measure(w).valid, swing <= 0.7 && twist >= -0.4 && twist <= 0.9);
        ikb_pose_clamp(w->pose, w->rig);
        assert_true(measure(w).valid);
    }
    memset(w->pose, 0, 4 * sizeof(double));
    assert_outcome(w, "invalid");
    end(w);
}

typedef struct probe {
    workshop *w;
    arena memory;
    model model;
    descent descent;
} probe;

static void probe_begin(probe *self, uint64_t seed, bool at_solution) {
    *self = (probe){everything(seed)};
    if (!at_solution) {
        ikb_pose_random(self->w->pose, self->w->rig, seed, 2);
    }
    assert_true(model_init(&self->model, self->w->task, &self->memory));
    assert_true(descent_init(&self->descent, &self->model, &self->memory));
    assert_true(posture_read(&self->descent.here, self->w->pose));
    posture_evaluate(&self->descent.here, self->w->targets);
    posture_linearise(&self->descent.here);
}

static const posture *probe_move(probe *self, const double *steps, double factor) {
    posture_step(&self->descent.trial, &self->descent.here, steps, factor, PASS_LIMITS);
    posture_evaluate(&self->descent.trial, self->w->targets);
    posture_linearise(&self->descent.trial);
    return &self->descent.trial;
}

static void probe_end(probe *self) {
    arena_free(self->memory);
    end(self->w);
}

TEST(the_slopes_match_finite_differences_of_the_merit) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        probe p;
        probe_begin(&p, seed, false);
        for (int i = 0; i < p.model.freedom_count; i++) {
            double steps[MOST_FREEDOMS] = {0};
            steps[i] = 1;
            double ahead = probe_move(&p, steps, 1e-6)->merit;
            double behind = probe_move(&p, steps, -1e-6)->merit;
            double slope = p.descent.here.slopes[i];
            assert_near(slope, (ahead - behind) / 2e-6, 1e-6 * (1 + fabs(slope)));
        }
        probe_end(&p);
    }
}

/* At a solution the Hessian is J'WJ, so differences of the slopes multiply by that matrix. */
TEST(the_recursion_solves_the_normal_equations_with_mimic_and_prescribed_steps) {
    const double damping = 0.01;
    for (uint64_t seed = 0; seed < 30; seed++) {
        probe p;
        probe_begin(&p, seed, true);
        int count = p.model.freedom_count;
        int held = (int)(seed % 11);
        double forces[MOST_FREEDOMS] = {0};
        double steps[MOST_FREEDOMS] = {0};
        double left_side[MOST_FREEDOMS] = {0};
        for (int i = 0; i < count; i++) {
            forces[i] = p.model.freedoms[i].driver == i ? 0.01 * cos(3.0 * i) : 0;
        }
        p.descent.equations.held[held] = true;
        steps[held] = 0.02;
        equations_factor(&p.descent.equations, &p.descent.here, 0, damping);
        equations_solve(&p.descent.equations, steps, forces, 1);
        assert_near(steps[held], 0.02, 0);
        for (int side = -1; side <= 1; side += 2) {
            const double *slopes = probe_move(&p, steps, side * 1e-5)->slopes;
            for (int i = 0; i < count; i++) {
                const freedom *each = &p.model.freedoms[i];
                left_side[i] += side * slopes[i] / 2e-5;
                left_side[each->driver] += damping * each->ratio * steps[i] / 2;
            }
        }
        for (int i = 0; i < count; i++) {
            assert_near(i == held ? forces[i] : left_side[i], forces[i], 1e-7);
        }
        probe_end(&p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_judge_agrees_with_the_library_on_where_every_kind_of_joint_goes),
        cmocka_unit_test(ball_limits_are_a_cone_and_a_twist_about_their_centre),
        cmocka_unit_test(the_slopes_match_finite_differences_of_the_merit),
        cmocka_unit_test(the_recursion_solves_the_normal_equations_with_mimic_and_prescribed_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
