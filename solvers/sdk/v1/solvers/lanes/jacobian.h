#include "solvers/kinematics/jacobian.h"

#include "renamed.h"
