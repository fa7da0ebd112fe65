#include "solvers/core/error.h"
