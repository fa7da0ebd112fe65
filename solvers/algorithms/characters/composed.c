/* A full body solved part by part, as a character rig is built.
 *
 * The pelvis, spine, neck and clavicles move first, to meet their own goals and to bring every limb
 * within comfortable reach of its target (trunk.h). The limbs follow in closed form (bones.h). That
 * is the first iteration, and usually the only one. If limits have left an error, the rest are
 * damped least-squares steps on the whole body. */
#include "solvers/algorithms/characters/anatomy.h"
#include "solvers/algorithms/characters/trunk.h"
#include "solvers/core/error.h"
#include "solvers/linear/damped.h"
#include "solvers/search/search.h"

#define POLISH_DAMPING REAL(0.05) /* per squared error */

typedef struct composed {
    search search;
    damped polish;
    trunk *trunk;
    limb_plan *limbs; /* one per goal; the root is -1 for a goal on the trunk */
    wide *kept_pose;
    int trunk_steps;
} composed;

static const ikb_option options[] = {
    {.name = "relax",
     .kind = IKB_OPTION_NUMBER,
     .initial = 0.1,
     .least = 0,
     .most = 1,
     .help = "share of the way to an upright, easy posture that the trunk goes first; 0 keeps the "
             "start"},
    {.name = "swivel",
     .kind = IKB_OPTION_NUMBER,
     .initial = 0.1,
     .least = 0,
     .most = 1,
     .help = "share of the way to its easiest swivel that a limb without a pole goes"},
    {.name = "comfort",
     .kind = IKB_OPTION_NUMBER,
     .initial = 0.92,
     .least = 0,
     .most = 1,
     .help = "share of a limb's length beyond which the trunk starts to help it"},
    {.name = "clavicles",
     .kind = IKB_OPTION_NUMBER,
     .initial = 2,
     .least = 0,
     .most = 100,
     .help = "how readily the joints between spine and limb follow the reach, against the spine's"},
    {.name = "trunk-steps",
     .kind = IKB_OPTION_INTEGER,
     .initial = 3,
     .least = 1,
     .most = 100,
     .help = "steps of the trunk before the limbs",
     .tune_least = 1,
     .tune_most = 6},
    {.name = "prefer",
     .kind = IKB_OPTION_NUMBER,
     .initial = 0,
     .least = 0,
     .most = 1,
     .help = "share of the way to its preferred value that a joint moves before the search"},
    LIMITS_OPTION(LIMITS_BOX),
    {0},
};

static void compose(composed *self) {
    wave *w = &self->search.wave;
    trunk_relax(self->trunk, w);
    for (int i = 0; i < self->trunk_steps; i++) {
        trunk_step(self->trunk, w, i == 0);
    }
    for (int g = 0; g < w->model.goal_count; g++) {
        if (self->limbs[g].joints.root >= 0) {
            limb_solve(w, &self->limbs[g]);
        }
    }
}

static void polish(composed *self) {
    wave *w = &self->search.wave;
    wide gain = POLISH_DAMPING / (w->trust * w->trust);
    for (int g = 0; g < w->model.goal_count; g++) {
        self->polish.damping[g] =
            madd(w->merit, gain, splat((real)damped_least_damping(&self->polish)));
    }
    damped_step(&self->polish, search_progress(&self->search));
    jacobian_advance(&self->polish.jacobian, 0);
}

static void step(search *base) {
    composed *self = (composed *)base;
    wave *w = &base->wave;
    int rows = w->model.pose_size;
    mask composing = base->stepping & less(base->iteration, splat(1));
    mask polishing = base->stepping & unless(composing);
    if (any(polishing)) {
        rows_copy(self->kept_pose, w->pose, rows);
        polish(self);
        rows_take(w->pose, self->kept_pose, rows, composing);
    }
    if (any(composing)) {
        mask solved = w->solved; /* a race reads it after the step */
        rows_copy(self->kept_pose, w->pose, rows);
        compose(self);
        w->solved = solved;
        rows_take(w->pose, self->kept_pose, rows, polishing);
    }
}

/* A start that meets the goals is composed all the same, since a pole may have moved. */
static void measure(search *base) {
    wave_claim(&base->wave);
    if (base->rules.iterations > 0) {
        base->wave.solved &= less(splat(0), base->iteration);
    }
}

static ikb_status plan_limbs(composed *self, real settle, ikb_error *error) {
    wave *w = &self->search.wave;
    const model *m = &w->model;
    self->limbs = ARENA_NEW(&w->memory, limb_plan, m->goal_count);
    if (!self->limbs) {
        return FAIL_MEMORY(error);
    }
    int count = 0;
    for (int g = 0; g < m->goal_count; g++) {
        limb found = self->limbs[g].joints = anatomy_limb(m, g);
        if (found.root >= 0) {
            limb_prepare(&self->limbs[g], w, g, found);
            self->limbs[g].settle = m->goals[g].has_pole ? 0 : settle;
            count++;
        }
    }
    return count > 0 ? IKB_OK
                     : FAIL(error, IKB_UNSUPPORTED,
                            "no goal ends a limb of its own: a ball and two bones, and for a pose "
                            "goal a ball after them");
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    composed *self = (composed *)base;
    wave *w = &base->wave;
    TRY(plan_limbs(self, (real)ikb_option_value(given, "swivel"), error));
    trunk_style style = {.relax = (real)ikb_option_value(given, "relax"),
                         .comfort = (real)ikb_option_value(given, "comfort"),
                         .clavicles = (real)ikb_option_value(given, "clavicles")};
    self->trunk = trunk_create(w, self->limbs, style);
    self->trunk_steps = (int)ikb_option_value(given, "trunk-steps");
    self->kept_pose = ARENA_NEW(&w->memory, wide, w->model.pose_size);
    base->own.measure = measure;
    return damped_init(&self->polish, w, given, error);
}

static const algorithm steps = {sizeof(composed), prepare, step};

const ikb_method METHOD(composed) = {
    ITERATIVE(&steps),
    .name = "composed",
    .takes = IKB_TAKES_V1 & ~IKB_TAKES_MIMIC_JOINTS,
    .form = IKB_FORM_OWN,
    .summary = "pelvis, spine and clavicles first, then the limbs in closed form",
    .source = "the layered rigs of games and VR",
    .options = options};
