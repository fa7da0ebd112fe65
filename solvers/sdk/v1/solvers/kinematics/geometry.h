#include "solvers/core/geometry.h"
