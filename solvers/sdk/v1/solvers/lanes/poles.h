#include "solvers/kinematics/poles.h"

#include "renamed.h"
