#include "bench/judge/lists.h"

#include "bench/judge/descent.h"
#include "solvers/core/error.h"

/* In radians and reaches: two exact solutions nearer than the first are one, and an isolated one is
 * returned to from the second. */
#define SAME_SOLUTION 1e-5
#define NUDGE 1e-3

#define EXACT_DESCENT ((descent_rules){LARGEST_STEP, 1e-5, 200, .goes_to_rounding = true})

enum { ROTATION_COORDINATES = 9 };

struct list_judge {
    arena memory;
    judge *judge;
    model model;
    descent descent;
    int most;
    size_t dimension;
    bool *is_angle; /* per coordinate */
    double *points; /* of a list's distinct entries */
    double *nudged;
};

static bool is_scalar(const body *joint) {
    return joint->kind == BODY_HINGE || joint->kind == BODY_SLIDER;
}

/* A mimic joint has a coordinate too, and so tells apart the turns of a leader that it is geared
 * to. */
static size_t coordinate_count(const body *joint) {
    if (joint->freedom_count == 0) {
        return 0;
    }
    return is_scalar(joint) ? 1 : ROTATION_COORDINATES + 3;
}

static bool take_memory(list_judge *self, const ikb_task *task) {
    arena *memory = &self->memory;
    if (!model_init(&self->model, task, memory) ||
        !descent_init(&self->descent, &self->model, memory)) {
        return false;
    }
    const body *bodies = self->model.bodies;
    for (int b = 0; b < self->model.body_count; b++) {
        self->dimension += coordinate_count(&bodies[b]);
    }
    self->is_angle = TRY_NEW(memory, bool, self->dimension + 1);
    self->points = TRY_NEW(memory, double, (size_t)self->most * self->dimension + 1);
    self->nudged = TRY_NEW(memory, double, self->dimension + 1);
    size_t place = 0;
    for (int b = 0; !memory->failed && b < self->model.body_count; b++) {
        self->is_angle[place] = bodies[b].kind == BODY_HINGE;
        place += coordinate_count(&bodies[b]);
    }
    return !memory->failed;
}

ikb_status list_judge_create(list_judge **out, const ikb_task *task, int most, ikb_error *error) {
    arena memory = {0};
    list_judge *self = TRY_NEW(&memory, list_judge, 1);
    *out = self;
    if (!self) {
        return FAIL_MEMORY(error);
    }
    self->memory = memory;
    self->most = most;
    ikb_status status =
        take_memory(self, task) ? judge_create(&self->judge, task, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        list_judge_destroy(self);
        *out = NULL;
    }
    return status;
}

void list_judge_destroy(list_judge *self) {
    if (self) {
        judge_destroy(self->judge);
        arena_free(self->memory);
    }
}

/* A small turn moves a rotation's matrix by the square root of two times its angle. */
static void write_point(double *point, const list_judge *self) {
    for (int b = 0; b < self->model.body_count; b++) {
        const body *joint = &self->model.bodies[b];
        const joint_state *state = &self->descent.here.joints[b];
        if (coordinate_count(joint) == 1) {
            *point = state->value / joint->unit;
        } else if (coordinate_count(joint) > 1) {
            const vector parts[] = {
                scaled(state->rotation.x, M_SQRT1_2), scaled(state->rotation.y, M_SQRT1_2),
                scaled(state->rotation.z, M_SQRT1_2), scaled(state->shift, 1 / self->model.reach)};
            memcpy(point, parts, sizeof parts);
        }
        point += coordinate_count(joint);
    }
}

static double distance_between(const list_judge *self, const double *one, const double *other) {
    double sum = 0;
    for (size_t i = 0; i < self->dimension; i++) {
        double apart = one[i] - other[i];
        apart = self->is_angle[i] && fabs(apart) > M_PI ? remainder(apart, 2 * M_PI) : apart;
        sum += apart * apart;
    }
    return sqrt(sum);
}

static bool is_among(const list_judge *self, const double *point, const double *points, int count) {
    for (int i = 0; i < count; i++) {
        if (distance_between(self, point, points + (size_t)i * self->dimension) < SAME_SOLUTION) {
            return true;
        }
    }
    return false;
}

/* Leaves the descent at the exact solution, and writes where that is. */
static void settle(double *point, list_judge *self, const problem_view *problem,
                   const double *pose) {
    descent *down = &self->descent;
    posture_read(&down->here, pose);
    down->targets = problem->targets;
    down->rules = EXACT_DESCENT;
    down->steps = 0;
    descent_minimise(down);
    write_point(point, self);
}

/* From where the descent has settled. */
static bool returns_from_nudge(list_judge *self, const double *point) {
    descent *down = &self->descent;
    double *steps = down->vectors[0];
    for (int i = 0; i < self->model.freedom_count; i++) {
        steps[i] = sin(1 + (double)i * i);
    }
    posture_step(&down->trial, &down->here, steps, NUDGE, STOP_AT_LIMITS);
    descent_accept_trial(down);
    down->steps = 0;
    descent_minimise(down);
    write_point(self->nudged, self);
    return is_among(self, self->nudged, point, 1);
}

bool solution_is_isolated(list_judge *self, const problem_view *problem, const double *pose) {
    settle(self->points, self, problem, pose);
    return returns_from_nudge(self, self->points);
}

list_reference list_reference_create(const list_judge *self, arena *memory) {
    size_t room = (size_t)self->most + 1;
    return (list_reference){TRY_NEW(memory, double, room * self->dimension + 1),
                            TRY_NEW(memory, bool, room)};
}

/* A pose at a limit may be within the tolerances while the solution beside it is beyond the limit.
 */
static bool is_held_back(const list_judge *self) {
    for (int i = 0; !descent_is_exact(&self->descent) && i < self->model.freedom_count; i++) {
        if (descent_pushes_on_limit(&self->descent, i)) {
            return true;
        }
    }
    return false;
}

void list_reference_add(list_reference *known, list_judge *self, const problem_view *problem,
                        const double *poses, int count) {
    for (int i = 0; i < count && known->count <= self->most; i++) {
        const double *pose = poses + (size_t)i * (size_t)self->model.pose_size;
        double *point = known->points + (size_t)known->count * self->dimension;
        if (!judge_measure_problem(self->judge, problem, pose).solved) {
            continue;
        }
        settle(point, self, problem, pose);
        if (!is_held_back(self) && !is_among(self, point, known->points, known->count)) {
            known->is_isolated[known->count++] = returns_from_nudge(self, point);
        }
    }
}

static float spread_of(const list_judge *self, int count) {
    double sum = 0;
    for (int i = 0; count > 1 && i < count; i++) {
        double nearest = INFINITY;
        for (int k = 0; k < count; k++) {
            double apart = distance_between(self, self->points + (size_t)i * self->dimension,
                                            self->points + (size_t)k * self->dimension);
            nearest = k == i ? nearest : lesser(nearest, apart);
        }
        sum += nearest / count;
    }
    return (float)sum;
}

/* Each isolated solution is needed, and any other for all those that are not. Where there are more
 * than a list can hold, or none is isolated, any distinct ones will do. */
static void count_found(list_score *score, const list_judge *self, const list_reference *known,
                        int distinct) {
    int isolated = 0;
    int matched = 0;
    for (int i = 0; i < known->count; i++) {
        const double *point = known->points + (size_t)i * self->dimension;
        isolated += known->is_isolated[i];
        matched += known->is_isolated[i] && is_among(self, point, self->points, distinct);
    }
    if (known->count > self->most || isolated == 0) {
        score->needed = (uint16_t)(known->count < self->most ? known->count : self->most);
        score->found = (uint16_t)(distinct < score->needed ? distinct : score->needed);
        return;
    }
    bool has_others = isolated < known->count;
    score->needed = (uint16_t)(isolated + has_others);
    score->found = (uint16_t)(matched + (has_others && distinct > matched));
    if (known->has_generating && known->is_isolated[0]) {
        score->generating =
            is_among(self, known->points, self->points, distinct) ? POSE_LISTED : POSE_MISSED;
    }
}

/* An empty list has no pose to be stuck at, so its errors are those of the start. */
static verdict verdict_on_nothing(list_judge *self, const problem_view *problem) {
    verdict given = judge_problem(self->judge, problem, problem->start);
    given.outcome = given.outcome == OUTCOME_UNREACHABLE ? given.outcome : OUTCOME_UNDETERMINED;
    given.trapped_count = 0;
    return given;
}

static void take_worst(verdict *worst, const verdict *next) {
    worst->position_error = greater(worst->position_error, next->position_error);
    worst->rotation_error = greater(worst->rotation_error, next->rotation_error);
    worst->clearance = fmin(worst->clearance, next->clearance);
}

list_score list_judge_score(verdict *given, list_judge *self, const problem_view *problem,
                            const list_reference *known, const double *poses, int count) {
    list_score score = {.entries = (uint16_t)count, .generating = POSE_NOT_REQUIRED};
    *given = count == 0 ? verdict_on_nothing(self, problem)
                        : (verdict){.outcome = OUTCOME_SOLVED, .clearance = NAN};
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        const double *pose = poses + (size_t)i * (size_t)self->model.pose_size;
        if (score.wrong > 0 && !judge_measure_problem(self->judge, problem, pose).solved) {
            score.wrong++;
            continue;
        }
        verdict own = judge_problem(self->judge, problem, pose);
        if (own.outcome != OUTCOME_SOLVED) {
            *given = own;
            score.wrong++;
            continue;
        }
        take_worst(given, &own);
        double *point = self->points + (size_t)distinct * self->dimension;
        settle(point, self, problem, pose);
        distinct += !is_among(self, point, self->points, distinct);
    }
    score.duplicates = (uint16_t)(count - score.wrong - distinct);
    score.spread = spread_of(self, distinct);
    count_found(&score, self, known, distinct);
    if (score.wrong == 0 && score.found < score.needed) {
        given->outcome = OUTCOME_INCOMPLETE;
    }
    return score;
}
