#include "solvers/kinematics/wave.h"

#include "renamed.h"
