#include "solvers/core/miss.h"
