#include "bench/judge/weights.h"

/* A descent crawls if it starts with weights further apart. Rebalancing may part them later. */
#define LEAST_FIRST_WEIGHT 1e-4
#define MOST_CHANGE 100.0 /* of a weight, in one rebalancing */
#define ALIKE 4.0         /* weights within this factor lead the same way */

/* In reaches and radians, and within bounds that keep their squares finite. */
static goal_weights tolerances_of(const model *of, int goal) {
    return (goal_weights){clamped(of->goals[goal].position_tolerance / of->reach, 1e-30, 1e30),
                          clamped(of->goals[goal].rotation_tolerance, 1e-30, 1e30)};
}

static bool is_by_energy(const model *of) {
    return ikb_task_settings(of->task)->energy_tolerance > 0;
}

/* An error that its goal does not have gets no weight, and any other at least `least`. */
static void normalise(goal_weights *weights, const model *of, double least) {
    double largest = 0;
    for (int g = 0; g < of->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        largest = greater(wants_position(goal) ? weights[g].position : 0, largest);
        largest = greater(wants_rotation(goal) ? weights[g].rotation : 0, largest);
    }
    for (int g = 0; g < of->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        goal_weights *own = &weights[g];
        own->position = wants_position(goal) ? greater(own->position / largest, least) : 0;
        own->rotation = wants_rotation(goal) ? greater(own->rotation / largest, least) : 0;
    }
}

void weights_from_goals(goal_weights *weights, const model *of) {
    for (int g = 0; g < of->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        weights[g] = (goal_weights){goal->position_weight, goal->rotation_weight};
    }
    normalise(weights, of, LEAST_FIRST_WEIGHT);
}

static void weigh_by_tolerances(goal_weights *weights, const model *of, double least) {
    for (int g = 0; g < of->goal_count; g++) {
        goal_weights allowed = tolerances_of(of, g);
        weights[g] = (goal_weights){1 / (allowed.position * allowed.position),
                                    1 / (allowed.rotation * allowed.rotation)};
    }
    normalise(weights, of, least);
}

bool weights_from_tolerances(goal_weights *weights, const model *of) {
    weigh_by_tolerances(weights, of, LEAST_FIRST_WEIGHT);
    double least = HUGE_VAL;
    double most = 0;
    for (int g = 0; g < of->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        const double ratios[] = {weights[g].position / goal->position_weight,
                                 weights[g].rotation / goal->rotation_weight};
        for (int i = 0; i < 2; i++) {
            least = ratios[i] > 0 ? lesser(ratios[i], least) : least;
            most = greater(ratios[i], most);
        }
    }
    return most > ALIKE * least;
}

double weights_most_solved_merit(const goal_weights *weights, const model *of) {
    double sum = 0;
    double largest = 0;
    for (int g = 0; g < of->goal_count; g++) {
        goal_weights allowed = tolerances_of(of, g);
        double position = weights[g].position * allowed.position * allowed.position / 2;
        double rotation = weights[g].rotation * allowed.rotation * allowed.rotation / 2;
        sum += position + rotation;
        largest = greater(greater(position, rotation), largest);
    }
    /* An energy is shared, so at worst it all goes to one error. */
    return is_by_energy(of) ? largest : sum;
}

/* Lawson's rule for a least greatest error: each weight is multiplied by its own error. */
void weights_rebalance(goal_weights *weights, const posture *at) {
    const model *of = at->model;
    if (is_by_energy(of)) {
        weigh_by_tolerances(weights, of, 0);
        return;
    }
    for (int g = 0; g < of->goal_count; g++) {
        goal_weights allowed = tolerances_of(of, g);
        const goal_state *errors = &at->goals[g];
        weights[g].position *=
            clamped(errors->distance / allowed.position, 1 / MOST_CHANGE, MOST_CHANGE);
        weights[g].rotation *=
            clamped(errors->angle / allowed.rotation, 1 / MOST_CHANGE, MOST_CHANGE);
    }
    normalise(weights, of, 0);
}
