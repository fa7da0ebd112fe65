#include "solvers/core/joint.h"
