#include "solvers/core/sized.h"
