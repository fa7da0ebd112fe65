/* Differential inverse kinematics as a quadratic programme, as in Pink and mink. With e the goals'
 * errors, W their weights and J the Jacobian at the pose q, a step solves
 *
 *     minimise |J dq - e|^2_W + mu |dq|^2
 *     subject to  q_min <= q + dq <= q_max  and  |q + dq - q_start| <= v_max dt,
 *
 * where dt is the problem's duration. Both constraints bound single joints, so they make one box.
 * Unlike clamping a free step, this lets the other joints make up for one that is held back.
 *
 * A controller takes one such step in each frame, with a constant mu. By default the step is
 * repeated within the same box until the goals are met, and mu grows with the error as in `lm`. */
#include "solvers/algorithms/numerical/step_options.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"
#include "solvers/kinematics/jacobian.h"
#include "solvers/linear/box_qp.h"
#include "solvers/linear/packed.h"

typedef struct qp {
    search search;
    jacobian jacobian;
    box_qp programme;
    int rows;
    wide *matrix, *residual;
    wide *least, *most; /* per node: where it can get to in the time; infinite if anywhere */
    real gain, floor;
} qp;

static double max_speed(const model *m, const node *n) {
    bool is_own_scalar = n->column >= 0 && !n->mimics && node_freedoms(n) == 1;
    return is_own_scalar ? ikb_rig_joint(ikb_task_rig(m->task), n->joint)->max_speed : HUGE_VAL;
}

/* The box is rounded inwards, so that no answer is too fast by a rounding. */
static void set_box(qp *self, int lane) {
    const model *m = &self->search.wave.model;
    size_t problem;
    const ikb_batch *batch = search_problem_in(&self->search, lane, &problem);
    double duration = batch->durations ? batch->durations[problem] : HUGE_VAL;
    for (int i = 0; i < m->node_count; i++) {
        const node *n = &m->nodes[i];
        double travel = max_speed(m, n) * duration;
        double least = -HUGE_VAL;
        double most = HUGE_VAL;
        if (isfinite(travel)) {
            double start = batch->starts[problem * (size_t)m->pose_size + (size_t)n->value];
            start = fmin(fmax(start, n->lower), n->upper);
            travel = fmax(travel - 4 * REAL_EPSILON * (fabs(start) + travel), 0);
            least = fmax(start - travel, n->lower);
            most = fmin(start + travel, n->upper);
        }
        lane_set(&self->least[i], lane, (real)least);
        lane_set(&self->most[i], lane, (real)most);
    }
}

/* Wherever the search has put the pose, it is brought into the box before it counts. */
static void measure_within_box(search *base) {
    qp *self = (qp *)base;
    wave *w = &base->wave;
    for (unsigned lanes = mask_bits(base->fresh); lanes; lanes &= lanes - 1) {
        set_box(self, __builtin_ctz(lanes));
    }
    for (int i = 0; i < w->model.node_count; i++) {
        wide *value = &w->pose[w->model.nodes[i].value];
        *value = wclamp(*value, self->least[i], self->most[i]);
    }
    wave_place(w, w->pose);
    wave_compare(w);
}

/* H = A'A + mu I and g = A'b, for the weighted Jacobian A and errors b. */
static void pose_objective(qp *self, wide damping) {
    box_qp *programme = &self->programme;
    jacobian_dense(&self->jacobian, self->matrix, self->residual);
    for (int f = 0; f < programme->size; f++) {
        const wide *column = self->matrix + (size_t)f * (size_t)self->rows;
        for (int k = 0; k <= f; k++) {
            programme->hessian[LOWER(f, k)] =
                dot_rows(column, self->matrix + (size_t)k * (size_t)self->rows, self->rows);
        }
        programme->hessian[LOWER(f, f)] += damping;
        programme->gradient[f] = dot_rows(column, self->residual, self->rows);
    }
}

/* The unknowns are the steps over the roots of their inverse weights. */
static void pose_bounds(qp *self) {
    const wave *w = &self->search.wave;
    const jacobian *at = &self->jacobian;
    for (int i = 0; i < w->model.node_count; i++) {
        const node *n = &w->model.nodes[i];
        for (int k = 0; n->column >= 0 && !n->mimics && k < node_freedoms(n); k++) {
            int f = n->column + k;
            wide scale = inverse_root(at->inverse_weight[f]);
            wide down = wmin(at->room_down[f], w->pose[n->value] - self->least[i]);
            wide up = wmin(at->room_up[f], self->most[i] - w->pose[n->value]);
            self->programme.lower[f] = -wmax(down, splat(0)) * scale;
            self->programme.upper[f] = wmax(up, splat(0)) * scale;
        }
    }
}

/* A hinge that wraps must not be rounded past its limit, and so come out a turn away. */
static void advance(qp *self) {
    wave *w = &self->search.wave;
    wide *steps = self->jacobian.step;
    for (int f = 0; f < self->programme.size; f++) {
        steps[f] = self->programme.x[f] * wsqrt(self->jacobian.inverse_weight[f]);
    }
    for (int i = 0; i < w->model.node_count; i++) {
        const node *n = &w->model.nodes[i];
        if (n->wraps && n->column >= 0 && !n->mimics) {
            wide *value = &w->pose[n->value];
            *value = wclamp(*value + steps[n->column], self->least[i], self->most[i]);
            steps[n->column] = splat(0);
        }
    }
    jacobian_advance(&self->jacobian, 0);
}

static void step(search *base) {
    qp *self = (qp *)base;
    wave *w = &base->wave;
    jacobian_build(&self->jacobian);
    /* mu = gain * merit + lambda^2; trust is 1 until a step raises the error */
    pose_objective(self, madd(w->merit, self->gain / (w->trust * w->trust), splat(self->floor)));
    pose_bounds(self);
    box_qp_solve(&self->programme, base->stepping);
    advance(self);
}

static const ikb_option options[] = {
    {.name = "lambda",
     .kind = IKB_OPTION_NUMBER,
     .initial = 1e-4,
     .least = 0,
     .most = 1e3,
     .help = "constant damping, in the unit of length; never below what the precision can resolve",
     .tune_least = 1e-5,
     .tune_most = 0.1},
    {.name = "gain",
     .kind = IKB_OPTION_NUMBER,
     .initial = 0.05,
     .least = 0,
     .most = 1e6,
     .help = "further damping per squared error",
     .tune_least = 0.003,
     .tune_most = 3},
    JACOBIAN_OPTIONS,
    {0},
};

static const ikb_textbook_value textbook[] = {{"lambda", 1e-3, IKB_TEXTBOOK_PARAMETER},
                                              {"iterations", 1, IKB_TEXTBOOK_PARAMETER},
                                              {"gain", 0},
                                              NO_DEPARTURES};

static ikb_status take_memory(qp *self, ikb_error *error) {
    const model *m = &self->search.wave.model;
    arena *memory = &self->search.wave.memory;
    jacobian_init(&self->jacobian, &self->search.wave);
    box_qp_init(&self->programme, m->freedom_count, memory);
    self->rows = jacobian_row_count(m);
    self->matrix = ARENA_NEW(memory, wide, self->rows * m->freedom_count);
    self->residual = ARENA_NEW(memory, wide, self->rows);
    self->least = ARENA_NEW(memory, wide, m->node_count);
    self->most = ARENA_NEW(memory, wide, m->node_count);
    if (memory->failed) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < m->node_count; i++) {
        self->least[i] = splat(-REAL_INFINITY);
        self->most[i] = splat(REAL_INFINITY);
    }
    return IKB_OK;
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    enum { MOST_FREEDOMS = 256 };
    TRY(departures_apply(base, given, error));
    qp *self = (qp *)base;
    const model *m = &base->wave.model;
    if (m->freedom_count > MOST_FREEDOMS) {
        return FAIL(error, IKB_UNSUPPORTED, "qp is dense, and takes at most %d degrees of freedom",
                    MOST_FREEDOMS);
    }
    for (const node *n = m->nodes; n < m->nodes + m->node_count; n++) {
        base->own.measure = isfinite(max_speed(m, n)) ? measure_within_box : base->own.measure;
    }
    if (base->own.measure && m->has_poles) {
        return FAIL(error, IKB_UNSUPPORTED,
                    "qp cannot swivel towards a pole within speed limits; add poles=ignore");
    }
    double lambda = ikb_option_value(given, "lambda");
    self->floor = (real)fmax(lambda * lambda, 16 * REAL_EPSILON);
    self->gain = (real)ikb_option_value(given, "gain") * model_depth_scale(m);
    return take_memory(self, error);
}

static const algorithm steps = {sizeof(qp), prepare, step};

const ikb_method METHOD(qp) = {
    ITERATIVE_WITH_FLAGS(&steps, IKB_METHOD_KEEPS_SPEEDS),
    .name = "qp",
    .takes = IKB_TAKES_V1 | EVERY_GOAL_FEATURE,
    .summary = "least-squares steps within the joints' ranges and speed limits, as a box QP",
    .source = "the differential IK of Pink and mink",
    .options = options,
    .title = "QP",
    .form = IKB_FORM_ENHANCED,
    .departures = "repeats the step within a frame, and damps by the error" SEARCH_DEPARTURES,
    .textbook = textbook};
