#include "solvers/kinematics/joints.h"

#include "renamed.h"
