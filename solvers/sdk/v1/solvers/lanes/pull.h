#include "solvers/linear/pull.h"

#include "renamed.h"
