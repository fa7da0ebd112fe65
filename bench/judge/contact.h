/* Collisions, at the links as the judge's own kinematics place them. */
#ifndef IKBENCH_JUDGE_CONTACT_H
#define IKBENCH_JUDGE_CONTACT_H

#include "bench/judge/posture.h"
#include "scenarios/distance/clearance.h"

/* Both take a posture that has been placed, and a NULL probe for a task without collisions. Its
 * clearance is NaN. */
double posture_clearance(const posture *self, clearance_probe *probe);
bool posture_collides(const posture *self, clearance_probe *probe);

#endif
