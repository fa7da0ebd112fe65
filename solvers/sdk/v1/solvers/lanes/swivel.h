#include "solvers/kinematics/swivel.h"

#include "renamed.h"
