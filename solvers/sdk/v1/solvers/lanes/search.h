#include "solvers/search/search.h"

#include "renamed.h"
