#include "solvers/kinematics/model.h"

#include "renamed.h"
