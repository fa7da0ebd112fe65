#include "solvers/core/sampling.h"
