/* Euler angles as FBX has them: degrees about X, Y and Z. An order such as "YXZ" starts with the
 * turn that is applied first. */
#ifndef IKBENCH_FORMATS_FBX_EULER_H
#define IKBENCH_FORMATS_FBX_EULER_H

#include "solvers/core/geometry.h"

quat quat_from_euler(const double *degrees, const char *order);
void euler_from_quat(double *degrees, quat rotation, const char *order);
/* Changes the angles as little as it can to be those of `rotation`, so that curves stay smooth. */
void euler_follow(double *degrees, quat rotation, const char *order);

#endif
