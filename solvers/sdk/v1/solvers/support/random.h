#include "solvers/core/random.h"
