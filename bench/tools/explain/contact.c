/* The pair that sets the clearance of a replayed answer. */
#include <stdio.h>

#include "bench/tools/explain/rerun.h"
#include "scenarios/loader/problem_scenes.h"

void rerun_find_contact(rerun *self) {
    clearance_probe *probe = judge_probe(self->judge);
    if (isfinite(self->verdict.clearance)) {
        self->contact.pair = clearance_closest(probe);
        clearance_points(self->contact.points, probe, &self->contact.pair);
        closest_pair_names(self->contact.names, self->from->task,
                           scene_of_problem(self->from, self->problem.id), &self->contact.pair);
    }
}

void rerun_print_contact(const rerun *self) {
    const rerun_contact *found = &self->contact;
    if (!found->names[0]) {
        return;
    }
    printf("clearance   %.3g, between '%s' and '%s'\n", self->verdict.clearance, found->names[0],
           found->names[1]);
    for (int i = 0; i < 2; i++) {
        const double *at = found->points[i];
        printf("%-11s %.4g, %.4g, %.4g on '%s'\n", i == 0 ? "at" : "", at[0], at[1], at[2],
               found->names[i]);
    }
}
