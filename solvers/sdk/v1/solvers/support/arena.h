#include "solvers/core/arena.h"
