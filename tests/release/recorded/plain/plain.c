/* plain: an ikbench solver. As it stands, it is damped least squares on a finite-difference
 * Jacobian, which takes any rig. Put your own method in step().
 *
 * This file runs one search on one problem. ikbench adds batches, threads, restarts and budgets. */
#include <stdio.h>
#include <stdlib.h>

#include <ikbench/plugin.h>

/* Help, validation, sweeps and tuning all come from this list. */
static const ikb_option options[] = {{.name = "damping",
                                      .kind = IKB_OPTION_NUMBER,
                                      .initial = 0.1,
                                      .least = 0,
                                      .most = 1000,
                                      .help = "damping per unit of squared error",
                                      .tune_least = 0.001,
                                      .tune_most = 10},
                                     {0}};

/* One per thread. Everything is allocated in create(), so that solving never allocates. */
typedef struct solver {
    const ikb_task *task;
    const ikb_rig *rig;
    int values, rows; /* of a pose; of the errors, at six for each goal */
    double damping;
    ikb_transform *frames;
    double *errors, *jacobian, *system;
} solver;

/* The rotation vector that takes one orientation to another. */
static void turn_between(double *turn, const double *from, const double *to) {
    double w = to[3] * from[3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        turn[i] = to[i] * from[3] - to[3] * from[i] - to[j] * from[k] + to[k] * from[j];
        w += to[i] * from[i];
    }
    double sine = sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    for (int i = 0; i < 3 && sine > 0; i++) {
        turn[i] *= copysign(2 * atan2(sine, fabs(w)), w) / sine;
    }
}

/* Writes what each goal lacks, in reaches and radians, and says whether the problem is solved. */
static bool measure(solver *self, double *errors, const double *pose, const ikb_target *targets) {
    const ikb_task_config *wanted = ikb_task_settings(self->task);
    ikb_forward_kinematics(self->frames, self->rig, pose);
    bool within = true;
    double energy = 0;
    for (int g = 0; g < wanted->goal_count; g++, errors += 6) {
        const ikb_goal *goal = ikb_task_goal(self->task, g);
        const ikb_transform *tip = &self->frames[goal->tip];
        memset(errors, 0, 6 * sizeof *errors);
        for (int i = 0; i < 3 && goal->match != IKB_MATCH_ORIENTATION; i++) {
            errors[i] = (targets[g].position[i] - tip->position[i]) / ikb_task_reach(self->task);
        }
        if (goal->match != IKB_MATCH_POSITION) {
            turn_between(errors + 3, tip->rotation, targets[g].rotation);
        }
        double distance =
            hypot(hypot(errors[0], errors[1]), errors[2]) * ikb_task_reach(self->task);
        double angle = hypot(hypot(errors[3], errors[4]), errors[5]);
        within &= distance <= wanted->position_tolerance && angle <= wanted->rotation_tolerance;
        energy += (distance * distance + angle * angle) / 2;
    }
    return wanted->energy_tolerance > 0 ? energy < wanted->energy_tolerance : within;
}

/* A column for each value of the pose. Those of joints that may not move stay zero. */
static void differentiate(solver *self, double *pose, const ikb_target *targets) {
    static const int value_counts[] = {
        [IKB_HINGE] = 1, [IKB_SLIDER] = 1, [IKB_BALL] = 4, [IKB_FLOATING] = 7};
    const double nudge = 1e-7;
    for (int joint = 0; joint < ikb_rig_joint_count(self->rig); joint++) {
        int first = ikb_rig_pose_offset(self->rig, joint);
        if (first < 0 || !ikb_task_joint_moves(self->task, joint)) {
            continue;
        }
        for (int v = first; v < first + value_counts[ikb_rig_joint(self->rig, joint)->kind]; v++) {
            double *column = self->jacobian + v * self->rows;
            double kept = pose[v];
            pose[v] += nudge;
            measure(self, column, pose, targets);
            pose[v] = kept;
            for (int row = 0; row < self->rows; row++) {
                column[row] = (self->errors[row] - column[row]) / nudge;
            }
        }
    }
}

/* Gauss-Jordan elimination of a positive-definite system. The solution replaces `side`. */
static void solve_system(double *matrix, double *side, int size) {
    for (int k = 0; k < size; k++) {
        for (int row = 0; row < size; row++) {
            double factor = row == k ? 0 : matrix[row * size + k] / matrix[k * size + k];
            for (int column = k; column < size; column++) {
                matrix[row * size + column] -= factor * matrix[k * size + column];
            }
            side[row] -= factor * side[k];
        }
    }
    for (int k = 0; k < size; k++) {
        side[k] /= matrix[k * size + k];
    }
}

/* pose += J' (J J' + damping)^-1 errors */
static void step(solver *self, double *pose, const ikb_target *targets) {
    int rows = self->rows;
    const double *jacobian = self->jacobian;
    differentiate(self, pose, targets);
    double damping = 1e-9;
    for (int row = 0; row < rows; row++) {
        damping += self->damping * self->errors[row] * self->errors[row];
    }
    for (int a = 0; a < rows; a++) {
        for (int b = 0; b < rows; b++) {
            double sum = a == b ? damping : 0;
            for (int v = 0; v < self->values; v++) {
                sum += jacobian[v * rows + a] * jacobian[v * rows + b];
            }
            self->system[a * rows + b] = sum;
        }
    }
    solve_system(self->system, self->errors, rows);
    for (int v = 0; v < self->values; v++) {
        for (int row = 0; row < rows; row++) {
            pose[v] += jacobian[v * rows + row] * self->errors[row];
        }
    }
    ikb_pose_clamp(pose, self->rig);
}

static void solve_one(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    solver *self = state;
    memcpy(answer, problem->start, (size_t)self->values * sizeof *answer);
    for (result->iterations = 0;; result->iterations++) {
        result->solved = measure(self, self->errors, answer, problem->targets);
        if (result->solved || result->iterations == problem->iterations) {
            return;
        }
        step(self, answer, problem->targets);
    }
}

static void destroy(void *state) {
    solver *self = state;
    free(self->frames);
    free(self->errors);
    free(self->jacobian);
    free(self->system);
    free(self);
}

static ikb_status refuse(ikb_error *error, ikb_status status, const char *reason) {
    snprintf(error->message, sizeof error->message, "%s", reason);
    return status;
}

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    (void)method;
    int goal_count = ikb_task_settings(task)->goal_count;
    for (int g = 0; g < goal_count; g++) {
        if (ikb_task_goal(task, g)->match == IKB_MATCH_AIM) {
            return refuse(error, IKB_UNSUPPORTED, "plain takes no aim goals");
        }
    }
    solver *self = *state = malloc(sizeof *self);
    if (!self) {
        return refuse(error, IKB_FAILED, "out of memory");
    }
    const ikb_rig *rig = ikb_task_rig(task);
    size_t rows = 6 * (size_t)goal_count;
    *self = (solver){.task = task,
                     .rig = rig,
                     .values = ikb_rig_pose_size(rig),
                     .rows = (int)rows,
                     .damping = ikb_option_value(given, "damping"),
                     .frames = calloc((size_t)ikb_rig_joint_count(rig), sizeof(ikb_transform)),
                     .errors = calloc(rows, sizeof(double)),
                     .jacobian = calloc(rows * (size_t)ikb_rig_pose_size(rig), sizeof(double)),
                     .system = calloc(rows * rows, sizeof(double))};
    if (!self->frames || !self->errors || !self->jacobian || !self->system) {
        destroy(self);
        return refuse(error, IKB_FAILED, "out of memory");
    }
    return IKB_OK;
}

static const ikb_method method = {.size = sizeof method,
                                  .name = "plain",
                                  .summary = "damped least squares on finite differences",
                                  .options = options,
                                  .flags = IKB_METHOD_ITERATIVE,
                                  .isa = IKB_ISA_SCALAR,
                                  .precision = IKB_F64,
                                  .create = create,
                                  .destroy = destroy,
                                  .solve_one = solve_one};

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method *const methods[] = {&method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    return &plugin;
}
