/* Each contact k, with depth d and a row a that gives how fast a step dq opens it, costs
 *
 *     w max(0, d - a'dq)^2 / damping.
 *
 * A lane keeps its few deepest contacts, and the step is a low-rank update of the one for the goals
 * alone. With H the matrix of that system, s its solution and N = H^-1 A',
 *
 *     dq = s + N f,   where f >= 0 solves (A N + damping / w) f >= d - A s.
 *
 * A column of N is the push of one contact, less whatever of it would disturb the goals. It costs
 * one more solve of the same system, whichever back end that has and whatever links the contact
 * joins. Contacts that are near but open have a negative depth, and stop a step from closing them.
 */
#include "solvers/search/collision_term.h"

#include "solvers/collision/collider.h"
#include "solvers/core/collisions.h"
#include "solvers/search/schedule.h"

enum { CONTACTS = 4, SWEEPS = 8 };

#define OVERSHOOT REAL(0.1) /* the share of a depth by which a step aims beyond the surface */
#define RANGE REAL(0.02)    /* in mean radii of a part */
#define NEAR REAL(3e-4)     /* a merit, for a robot whose reach is up to ten such radii */

/* The nodes below one, itself included, are a range of the numbers of a depth-first walk. */
typedef struct subtree {
    real first, end;
} subtree;

/* The rows of a contact. Each of its two sides is a subtree; an obstacle's is the whole rig. */
enum { DEPTH, NORMAL, POINT = NORMAL + 3, SIDES = POINT + 3, CONTACT_ROWS = SIDES + 4 };

typedef struct collision_term {
    collider collider;
    subtree *subtrees; /* per node; [-1] is the base */
    real range;        /* within which an open contact counts */
    real weight;       /* of a squared depth */
    real daylight;     /* by which a step aims to clear a contact */
    real near;         /* the merit below which the term comes in */

    mask engaged;
    wide contacts[CONTACTS][CONTACT_ROWS]; /* deepest first; an empty one has depth -range */
    int count;                             /* in the lane that has most */
    wide *rows, *pushes;                   /* A and N: a run of freedoms for each contact */
    wide *plain_step;
} collision_term;

/* ---- Measuring ---- */

static void keep_contact(void *context, const contact *found, mask lanes, int first_node,
                         int second_node) {
    collision_term *self = context;
    subtree first = self->subtrees[first_node];
    subtree second = self->subtrees[second_node];
    wide moving[CONTACT_ROWS] = {[DEPTH] = -found->distance,
                                 [SIDES] = splat(first.first),
                                 splat(first.end),
                                 splat(second.first),
                                 splat(second.end)};
    wvec_write(moving + NORMAL, found->normal);
    wvec_write(moving + POINT, found->point);
    for (int k = 0; k < CONTACTS; k++) {
        wide *kept = self->contacts[k];
        mask swaps = lanes & less(kept[DEPTH], moving[DEPTH]);
        if (!any(swaps)) {
            continue;
        }
        self->count = k < self->count ? self->count : k + 1;
        UNROLLED
        for (int row = 0; row < CONTACT_ROWS; row++) {
            wide displaced = kept[row];
            kept[row] = pick(swaps, moving[row], displaced);
            moving[row] = pick(swaps, displaced, moving[row]);
        }
    }
}

static void load_obstacles(collision_term *self, const search *base) {
    const schedule *plan = base->schedule;
    const ikb_shape *obstacles[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        size_t ticket = ticket_of(&plan->tally[TICKET], lane); /* stale in an empty lane */
        obstacles[lane] = batch_obstacles(&plan->batch, base->wave.model.task,
                                          ticket < plan->batch.count ? ticket : 0);
    }
    collider_load(&self->collider, obstacles);
}

LANE_INLINE mask side_holds(const wide *side, wide number) {
    return less_equal(side[0], number) & less(number, side[1]);
}

/* A contact is the fault of the goals below either side, unless that side carries the other too.
 * Their limbs are then damped the more, and are the ones to start again. */
static mask blames(const wide *contact_rows, real goal_number) {
    const wide *first = contact_rows + SIDES;
    const wide *second = first + 2;
    return (side_holds(first, splat(goal_number)) & unless(side_holds(first, second[0]))) |
           (side_holds(second, splat(goal_number)) & unless(side_holds(second, first[0])));
}

static void charge_goals(const collision_term *self, wave *w, const wide *contact_rows) {
    mask collides = less_equal(splat(0), contact_rows[DEPTH]);
    wide cost = pick(collides, self->weight * contact_rows[DEPTH] * contact_rows[DEPTH], splat(0));
    w->merit += cost;
    mask is_nobodys = collides;
    for (int g = 0; g < w->model.goal_count; g++) {
        is_nobodys &= unless(blames(contact_rows, self->subtrees[w->model.goals[g].node].first));
    }
    for (int g = 0; g < w->model.goal_count; g++) {
        mask blamed =
            is_nobodys | blames(contact_rows, self->subtrees[w->model.goals[g].node].first);
        w->errors[g].merit += pick(blamed, cost, splat(0));
        w->errors[g].solved &= unless(blamed & collides);
    }
}

/* The term waits until a search has all but met its goals. Sooner, it would trap the robot behind
 * obstacles that it could have passed through. From then on progress is counted afresh. */
static mask engage(collision_term *self, search *base) {
    const wave *w = &base->wave;
    self->engaged &= less(splat(0), base->iteration);
    mask joins = (w->solved | less(w->merit, splat(self->near))) & unless(self->engaged);
    base->previous_merit = pick(joins, splat(REAL_INFINITY), base->previous_merit);
    base->schedule->milestone = pick(joins, splat(REAL_INFINITY), base->schedule->milestone);
    self->engaged |= joins;
    return self->engaged;
}

static void measure(search *base) {
    collision_term *self = base->term.state;
    wave *w = &base->wave;
    if (self->collider.own_count > 0 && any(base->schedule->unmeasured)) {
        load_obstacles(self, base);
    }
    memset(self->contacts, 0, sizeof self->contacts);
    for (int k = 0; k < CONTACTS; k++) {
        self->contacts[k][DEPTH] = splat(-self->range);
    }
    self->count = 0;
    mask lanes = base->schedule->occupied & engage(self, base);
    if (any(lanes)) {
        w->solved &= unless(collider_check(&self->collider, lanes));
    }
    for (int k = 0; k < self->count; k++) {
        charge_goals(self, w, self->contacts[k]);
    }
}

/* ---- Stepping ---- */

static wide dot(const wide *a, const wide *b, int count) {
    wide sum = splat(0);
    for (int i = 0; i < count; i++) {
        sum = madd(a[i], b[i], sum);
    }
    return sum;
}

/* A joint opens a contact if it moves the first side, and closes it if it moves the second. */
static void fill_row(wide *row, const collision_term *self, const jacobian *j,
                     const wide *contact_rows) {
    const model *m = &j->wave->model;
    wvec normal = wvec_read(contact_rows + NORMAL);
    screw load = {normal, wvec_cross(wvec_sub(wvec_read(contact_rows + POINT), j->origin), normal)};
    memset(row, 0, (size_t)m->freedom_count * sizeof *row);
    for (int i = 0; i < m->node_count; i++) {
        const node *n = &m->nodes[i];
        wide moved[] = {splat(self->subtrees[i].first), splat(self->subtrees[i].end)};
        wide sign = pick(side_holds(moved, contact_rows[SIDES]), splat(1), splat(0)) -
                    pick(side_holds(moved, contact_rows[SIDES + 2]), splat(1), splat(0));
        for (int k = 0; n->column >= 0 && k < node_freedoms(n); k++) {
            row[n->freedom + k] =
                madd(screw_dot(j->columns[n->column + k], load), sign, row[n->freedom + k]);
        }
    }
}

/* H^-1 a is G a, with G the inverse weights, plus the step that undoes what G a does to the goals.
 */
static void fill_push(wide *push, damped *system, const wide *row) {
    jacobian *j = &system->jacobian;
    const model *m = &j->wave->model;
    for (int f = 0; f < m->freedom_count; f++) {
        push[f] = row[f] * j->inverse_weight[f];
    }
    jacobian_apply(j, system->motions, push);
    for (int g = 0; g < m->goal_count; g++) {
        j->wave->errors[g].position = system->motions[g].linear;
        j->wave->errors[g].rotation = system->motions[g].angular;
    }
    system->solve(system);
    for (int f = 0; f < m->freedom_count; f++) {
        push[f] -= j->step[f];
    }
}

/* By projected Gauss-Seidel. */
static void find_forces(wide *forces, const collision_term *self, int freedoms, wide softness) {
    wide coupling[CONTACTS][CONTACTS];
    wide wanted[CONTACTS];
    wide yield[CONTACTS];
    for (int k = 0; k < self->count; k++) {
        const wide *row = self->rows + k * freedoms;
        for (int other = 0; other < self->count; other++) {
            coupling[k][other] = dot(row, self->pushes + other * freedoms, freedoms);
        }
        coupling[k][k] = wmax(splat(0), coupling[k][k]) + softness;
        wide depth = self->contacts[k][DEPTH];
        yield[k] = pick(less(splat(-self->range), depth), 1 / coupling[k][k], splat(0));
        wanted[k] = madd(wabs(depth), splat(OVERSHOOT), depth + self->daylight) -
                    dot(row, self->plain_step, freedoms);
        forces[k] = splat(0);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int k = 0; k < self->count; k++) {
            wide shortfall = wanted[k] - dot(coupling[k], forces, self->count);
            forces[k] = wmax(madd(shortfall, yield[k], forces[k]), splat(0));
        }
    }
}

void collision_term_push(search *base, damped *system) {
    collision_term *self = base->term.state;
    jacobian *j = &system->jacobian;
    const model *m = &base->wave.model;
    int freedoms = m->freedom_count;
    if (self->count == 0) {
        return;
    }
    rows_copy(self->plain_step, j->step, freedoms);
    for (int k = 0; k < self->count; k++) {
        fill_row(self->rows + k * freedoms, self, j, self->contacts[k]);
        fill_push(self->pushes + k * freedoms, system, self->rows + k * freedoms);
    }
    wide damping = system->damping[0];
    for (int g = 1; g < m->goal_count; g++) {
        damping = wmax(damping, system->damping[g]);
    }
    wide forces[CONTACTS];
    find_forces(forces, self, freedoms, damping / self->weight);
    for (int f = 0; f < freedoms; f++) {
        j->step[f] = self->plain_step[f];
        for (int k = 0; k < self->count; k++) {
            j->step[f] =
                pick(less(splat(0), forces[k]),
                     madd(self->pushes[k * freedoms + f], forces[k], j->step[f]), j->step[f]);
        }
    }
}

/* ---- Setting up ---- */

static void number_subtrees(subtree *subtrees, const model *m) {
    for (int i = m->node_count - 1; i >= 0; i--) { /* `end` is at first a count of those below */
        subtrees[m->nodes[i].parent].end += subtrees[i].end + 1;
    }
    subtrees[-1] = (subtree){-1, 0};
    for (int i = 0; i < m->node_count; i++) { /* and then the next number for a child */
        real *next = &subtrees[m->nodes[i].parent].end;
        real size = subtrees[i].end + 1;
        subtrees[i] = (subtree){*next, *next + 1};
        *next += size;
    }
}

/* Long sliders make the reach no measure of the robot's size, so its parts give that. A depth
 * weighs as a position error does. */
static void choose_scales(collision_term *self, const model *m) {
    const hierarchy *robot = &self->collider.robot;
    real radius = 0;
    for (int i = 0; i < robot->part_count; i++) {
        radius += robot->parts[i].bound.radius / (real)robot->part_count;
    }
    real size = (real)fmin(10 * radius / m->reach, 1);
    self->near = NEAR * size * size;
    self->range = (real)fmax(RANGE * radius, REAL_EPSILON * m->reach);
    self->daylight = (real)fmin(m->position_tolerance / 2, self->range);
    self->weight = m->goals[0].position_weight / (real)ikb_task_goal(m->task, 0)->position_weight;
}

void collision_term_add(search *base) {
    wave *w = &base->wave;
    const model *m = &w->model;
    if (!ikb_task_settings(m->task)->collisions) {
        return;
    }
    collision_term *self = ARENA_NEW(&w->memory, collision_term, 1);
    subtree *subtrees = ARENA_NEW(&w->memory, subtree, m->node_count + 1);
    if (!self || !subtrees) {
        return;
    }
    collider_init(&self->collider, w);
    self->subtrees = subtrees + 1;
    number_subtrees(self->subtrees, m);
    self->rows = ARENA_NEW(&w->memory, wide, CONTACTS * m->freedom_count);
    self->pushes = ARENA_NEW(&w->memory, wide, CONTACTS * m->freedom_count);
    self->plain_step = ARENA_NEW(&w->memory, wide, m->freedom_count);
    choose_scales(self, m);
    collider_listen(&self->collider, self->range, keep_contact, self);
    base->term = (search_term){measure, self};
}
