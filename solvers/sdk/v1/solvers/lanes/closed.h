#include "solvers/search/closed.h"

#include "renamed.h"
