#include "bench/judge/rounding.h"

#include <float.h>

#include "base/warnings.h"
#include "bench/judge/model.h"

/* An angle near pi is held to 1 epsilon, and several such errors add up at the tip. */
#define LEAST_EPSILONS 4

/* The judge works in the base's frame, where a chain that is mounted far away has coarser places.
 */
static double extent_of(const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    double extent = ikb_task_reach(task);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        extent = greater(norm(vector_at(ikb_rig_joint(rig, i)->origin.position)), extent);
    }
    return extent;
}

static bool warn_if_below(const scenario *of, ikb_precision precision, const char *kind,
                          double tolerance, double least) {
    double energy = ikb_task_settings(of->task)->energy_tolerance;
    bool is_below = (energy > 0 ? sqrt(2 * energy) : tolerance) < least;
    if (is_below) {
        warn_user("%s: the %s tolerance, %g, is below what rounding in %s allows (about %.1g), so "
                  "answers will meet it only by chance",
                  of->name, energy > 0 ? "energy" : kind, energy > 0 ? energy : tolerance,
                  precision == IKB_F32 ? "f32" : "f64", energy > 0 ? least * least / 2 : least);
    }
    return is_below;
}

bool warn_of_rounding(const scenario *of, ikb_precision precision) {
    const ikb_task_config *settings = ikb_task_settings(of->task);
    double epsilon = precision == IKB_F32 ? (double)FLT_EPSILON : DBL_EPSILON;
    double position = 0;
    double rotation = 0;
    double position_tolerance = settings->position_tolerance;
    double rotation_tolerance = settings->rotation_tolerance;
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        position = wants_position(goal) ? epsilon * ikb_task_reach(of->task) : position;
        rotation = wants_rotation(goal) ? epsilon : rotation;
        position_tolerance = lesser(goal_position_tolerance(of->task, goal), position_tolerance);
        rotation_tolerance = lesser(goal_rotation_tolerance(of->task, goal), rotation_tolerance);
    }
    position = position > 0 ? greater(position, DBL_EPSILON * extent_of(of->task)) : 0;
    return warn_if_below(of, precision, "position", position_tolerance,
                         LEAST_EPSILONS * position) ||
           warn_if_below(of, precision, "rotation", rotation_tolerance, LEAST_EPSILONS * rotation);
}

bool rounding_spares_f32(const scenario *of) {
    const ikb_task_config *settings = ikb_task_settings(of->task);
    double least = 10 * LEAST_EPSILONS * (double)FLT_EPSILON;
    bool is_loose = settings->energy_tolerance == 0 && settings->rotation_tolerance >= least &&
                    settings->position_tolerance >= least * ikb_task_reach(of->task);
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(of->task, g);
        is_loose = is_loose && goal->position_tolerance == 0 && goal->rotation_tolerance == 0;
    }
    return is_loose;
}
